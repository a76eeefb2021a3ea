#include "coverage/failure.h"

#include "model/problem.h"

/* The verdict "wrong" if the point has no ties and the circuit errs there; otherwise NULL. */
static struct wta_verdict *try_point(const struct wta_circuit *circuit,
                                     const struct wta_problem *problem, const fmpq *point) {
  const struct wta_problem tie_free = {.n = problem->n, .k = problem->k, .ties = WTA_TIES_IGNORE};
  g_autofree uint8_t *labels = g_new(uint8_t, problem->n);
  if (!problem_winners(&tie_free, point, labels)) return NULL;
  struct wta_verdict *verdict = g_new0(struct wta_verdict, 1);
  verdict->counterexample = vector_export(point, problem->n);
  verdict->got = wta_circuit_eval(circuit, verdict->counterexample, NULL);
  verdict->wanted = wta_vector_new(problem->n);
  verdict->dont_care = g_new0(bool, problem->n);
  for (size_t i = 0; i < problem->n; i++) {
    mpq_set_ui(verdict->wanted->at[i], labels[i] == WTA_ON, 1);
    if (!mpq_equal(verdict->wanted->at[i], verdict->got->at[i]))
      verdict->status = WTA_VERDICT_WRONG;
  }
  if (verdict->status == WTA_VERDICT_WRONG) return verdict;
  wta_verdict_free(verdict);
  return NULL;
}

/* The same order as `point`, in integers or, on the box, evenly spaced. */
static void set_ranks(fmpq *ranks, const fmpq *point, const struct wta_problem *problem) {
  for (size_t i = 0; i < problem->n; i++) {
    ulong below = 0;
    for (size_t j = 0; j < problem->n; j++) below += fmpq_cmp(&point[j], &point[i]) < 0;
    fmpq_set_ui(&ranks[i], below, problem->inputs.kind == WTA_BOX ? problem->n - 1 : 1);
  }
}

/* Rounds down to multiples of 1/scale wherever that is shorter. False if it is nowhere. */
static bool set_rounded(fmpq *rounded, const fmpq *point, size_t n, const fmpz *scale) {
  bool shorter = false;
  for (size_t i = 0; i < n; i++) {
    fmpq_set(&rounded[i], &point[i]);
    if (fmpz_cmp(scale, fmpq_denref(&point[i])) >= 0) continue;
    g_auto(fmpz) multiple = 0;
    fmpz_mul(&multiple, fmpq_numref(&point[i]), scale);
    fmpz_fdiv_q(&multiple, &multiple, fmpq_denref(&point[i]));
    fmpq_set_fmpz_frac(&rounded[i], &multiple, scale);
    shorter = true;
  }
  return shorter;
}

struct wta_verdict *failure_at(const struct wta_circuit *circuit, const struct wta_problem *problem,
                               const fmpq *point, struct wta_error *error) {
  fmpq *simpler = _fmpq_vec_init(problem->n);
  set_ranks(simpler, point, problem);
  struct wta_verdict *verdict = try_point(circuit, problem, simpler);
  g_auto(fmpz) scale = 10;
  for (; !verdict && set_rounded(simpler, point, problem->n, &scale);
       fmpz_mul(&scale, &scale, &scale))
    verdict = try_point(circuit, problem, simpler);
  _fmpq_vec_clear(simpler, problem->n);
  if (!verdict) verdict = try_point(circuit, problem, point);
  if (!verdict)
    error_set(error, WTA_ERROR_INTERNAL, "evaluation does not confirm the replay's failure");
  return verdict;
}

/* An integer, at least n, so large that this term outweighs the rest of its gate when its input is
 * that far from 0 and every other signal is within n. */
static void set_far(fmpq *far, const struct node *gate, const struct term *term, size_t n) {
  g_auto(fmpq) rest = RATIONAL(0), size = RATIONAL(0);
  fmpq_abs(&rest, &gate->constant);
  for (size_t t = 0; t < gate->size; t++) {
    fmpq_abs(&size, &gate->terms[t].weight);
    fmpq_addmul(&rest, &size, &RATIONAL((slong)n));
  }
  fmpq_abs(&size, &term->weight);
  fmpq_div(&rest, &rest, &size);
  fmpq_one(far);
  fmpz_cdiv_q(fmpq_numref(far), fmpq_numref(&rest), fmpq_denref(&rest));
}

/* Rank the output's own input last, or first if k = n-1. No one other input can then change whether
 * it wins, nor can a shift of all the inputs. Yet one of the two, taken far enough, decides the
 * gate against it. */
struct wta_verdict *failure_of_output(const struct wta_circuit *circuit,
                                      const struct wta_problem *problem, size_t output,
                                      struct wta_error *error) {
  const size_t n = problem->n;
  const bool wins = problem->k == n - 1;
  const struct node *gate = signal_node(circuit, circuit->outputs[output]);
  const struct term *term = gate->terms;
  if (term->signal == output && gate->size > 1 && term[1].signal < n) term++;

  g_auto(fmpq) far = RATIONAL(0);
  set_far(&far, gate, term, n);
  if (wins == (fmpq_sgn(&term->weight) > 0)) fmpq_neg(&far, &far);
  fmpq *point = _fmpq_vec_init(n);
  for (size_t i = 0; i < n; i++) {
    const slong places_behind = (slong)((i + n - output) % n);
    fmpq_set_si(&point[i], wins ? -places_behind : places_behind, 1);
    if (term->signal == output)
      fmpq_add(&point[i], &point[i], &far);
    else if (term->signal == i)
      fmpq_set(&point[i], &far);
  }
  struct wta_verdict *verdict = failure_at(circuit, problem, point, error);
  _fmpq_vec_clear(point, n);
  return verdict;
}
