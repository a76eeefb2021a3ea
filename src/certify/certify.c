/* The replay goes first: it is polynomial, and where it fails the verifier has nothing to add. */
#include "wta/certify.h"

#include "model/circuit.h"

const char *wta_certificate_name(enum wta_certificate_status status) {
  static const char *const names[] = {"optimal", "correct", "wrong", "unknown"};
  return names[status];
}

void wta_certificate_free(struct wta_certificate *certificate) {
  if (!certificate) return;
  wta_verdict_free(certificate->verdict);
  wta_coverage_free(certificate->coverage);
  g_free(certificate);
}

static bool find_verdict(struct wta_certificate *certificate, const struct wta_circuit *circuit,
                         const struct wta_problem *problem, const struct wta_budget *budget,
                         struct wta_error *error) {
  if (!problem->table && problem->inputs.kind != WTA_GRID) {
    struct wta_error cause;
    certificate->coverage =
        wta_coverage_replay(circuit, problem, WTA_STOP_AT_FAILURE, budget, &cause);
    if (!certificate->coverage && cause.kind != WTA_ERROR_STOPPED) {
      error_set(error, cause.kind, "%s", cause.message);
      return false;
    }
  }
  if (certificate->coverage && certificate->coverage->failure) {
    certificate->verdict = g_steal_pointer(&certificate->coverage->failure);
    g_clear_pointer(&certificate->coverage, wta_coverage_free);
    return true;
  }
  certificate->verdict = wta_verify(circuit, problem, budget, error);
  return certificate->verdict;
}

static bool judge(struct wta_certificate *certificate, struct wta_error *error) {
  const size_t gates = certificate->gates, lower = certificate->lower.gates;
  switch (certificate->verdict->status) {
  case WTA_VERDICT_WRONG: certificate->status = WTA_CERTIFIED_WRONG; break;
  case WTA_VERDICT_UNKNOWN: certificate->status = WTA_CERTIFIED_UNKNOWN; break;
  case WTA_VERDICT_CORRECT:
    if (gates < lower)
      return FAULT(error, "a circuit of %zu gates was verified, below the bound of %zu", gates,
                   lower);
    certificate->status = gates == lower ? WTA_CERTIFIED_OPTIMAL : WTA_CERTIFIED_CORRECT;
    break;
  }
  return true;
}

struct wta_certificate *wta_certify(const struct wta_circuit *circuit,
                                    const struct wta_problem *problem,
                                    const struct wta_budget *budget, struct wta_error *error) {
  if (!wta_problem_check(problem, error) || !circuit_require_threshold(circuit, error)) return NULL;
  struct wta_certificate *certificate = g_new(struct wta_certificate, 1);
  *certificate = (struct wta_certificate){.gates = wta_circuit_gates(circuit),
                                          .lower = wta_lower_bound(problem),
                                          .witness_gates = wta_witness_gates(problem)};
  if (find_verdict(certificate, circuit, problem, budget, error) && judge(certificate, error))
    return certificate;
  wta_certificate_free(certificate);
  return NULL;
}
