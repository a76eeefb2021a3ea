#include "problem_options.h"
#include "roles.h"
#include "verdict.h"

#include <wta/certify.h>

typedef struct wta_certificate wta_certificate;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wta_certificate, wta_certificate_free)

static gboolean list_pairs;

static const GOptionEntry options[] = {
    {"pairs", 0, 0, G_OPTION_ARG_NONE, &list_pairs, "List each pair's gate, a line a pair", NULL},
    G_OPTION_ENTRY_NULL,
};

static void print_bound(const struct wta_certificate *certificate,
                        const struct wta_problem *problem) {
  const struct wta_bound *lower = &certificate->lower;
  const size_t best = certificate->witness_gates;
  if (lower->gates)
    printf("Lower bound: %s = %zu, since %s.\n", lower->formula, lower->gates, lower->reason);
  if (certificate->status == WTA_CERTIFIED_OPTIMAL) return;
  if (best && best < certificate->gates)
    printf("It is not optimal: 'wta witness' builds a circuit of %zu gates.\n", best);
  if (problem->table)
    puts("No lower bound is known for a table: 'wta search' finds the minimum.");
  else if (best != lower->gates)
    puts("No better bound is known on a grid: 'wta search' finds the minimum.");
}

static void print_report(const struct wta_certificate *certificate,
                         const struct wta_circuit *circuit, const struct wta_problem *problem) {
  if (certificate->verdict->status == WTA_VERDICT_CORRECT) {
    g_autofree char *task = wta_problem_describe(problem);
    printf("%s: the circuit computes %s, with %zu gate%s\n",
           certificate->status == WTA_CERTIFIED_OPTIMAL ? "correct and optimal" : "correct", task,
           certificate->gates, certificate->gates == 1 ? "" : "s");
    print_bound(certificate, problem);
  } else {
    print_verification(certificate->verdict, circuit, problem);
  }
  if (certificate->coverage) {
    putchar('\n');
    print_roles(certificate->coverage, list_pairs);
  }
}

static json_t *count_or_null(size_t count) {
  return count ? json_integer((json_int_t)count) : json_null();
}

static void print_json_report(const struct wta_certificate *certificate,
                              const struct wta_circuit *circuit) {
  json_t *object = verification_to_json(certificate->verdict);
  json_object_update_new(object, json_pack("{ss sI so ss? so}", "status",
                                           wta_certificate_name(certificate->status), "gates",
                                           (json_int_t)certificate->gates, "lower",
                                           count_or_null(certificate->lower.gates), "reason",
                                           certificate->lower.reason, "witness_gates",
                                           count_or_null(certificate->witness_gates)));
  print_json_with_roles(object, circuit, certificate->coverage);
}

static enum exit_code run(const struct invocation *invocation) {
  g_autoptr(wta_circuit) circuit = NULL;
  struct wta_problem problem;
  g_autoptr(wta_table) table = NULL;
  const enum exit_code posed = load_circuit_and_problem(invocation, &circuit, &problem, &table);
  if (posed != EXIT_YES) return posed;

  struct wta_error error;
  g_autoptr(wta_certificate) certificate =
      wta_certify(circuit, &problem, invocation->budget, &error);
  if (!certificate) return report_error(&error);
  if (invocation->json)
    print_json_report(certificate, circuit);
  else
    print_report(certificate, circuit, &problem);
  return certificate->status == WTA_CERTIFIED_CORRECT ? EXIT_NO
                                                      : verdict_exit_code(certificate->verdict);
}

const struct command certify_command = {
    .name = "certify",
    .usage = "FILE",
    .summary = "Verify a circuit, and compare its size with the proved lower bound",
    .details =
        "Ends in 'correct and optimal' (exit 0), 'correct' (exit 1), or 'wrong' with an\n"
        "input that shows it (exit 1). On the reals and the box it gives each gate's role.\n\n"
        "Examples:\n"
        "  wta witness --n 5 | wta certify -\n"
        "  wta certify net.tc --k 2 --inputs box --depth 2\n"
        "  wta certify net.tc --table parity.csv\n",
    .files = 1,
    .takes = TAKES_WTA | TAKES_TABLE | TAKES_TIMEOUT | TAKES_JSON,
    .options = options,
    .unread_json = "{\"gates\": null, \"lower\": null, \"pairs\": null, \"counterexample\": null}",
    .run = run,
};
