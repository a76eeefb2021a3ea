#include "verify/as_wta.h"

#include "verify/cases.h"

/* With fewer, the solver is quick, and other circuits may look like k-WTA by chance. */
enum { FEWEST_COMPETITORS = 8 };

/* Sets the k and the tie rule that two points suggest. False if it is plainly no k-WTA. */
static bool suggest_problem(const struct wta_circuit *circuit, struct wta_problem *problem) {
  const size_t n = problem->n;
  fmpq *values = _fmpq_vec_init(circuit->signals);
  circuit_eval(circuit, values);
  const bool first_wins = fmpq_is_one(&values[circuit->outputs[0]]);
  const bool last_wins = fmpq_is_one(&values[circuit->outputs[n - 1]]);
  problem->ties = !first_wins ? WTA_TIES_LAST : last_wins ? WTA_TIES_ALL : WTA_TIES_FIRST;
  for (size_t i = 0; i < n; i++)
    fmpq_set_ui(&values[i], n - 1 - i, problem->inputs.kind == WTA_BOX ? n : 1);
  circuit_eval(circuit, values);
  size_t o = 0;
  while (o < n && fmpq_is_one(&values[circuit->outputs[o]])) o++;
  problem->k = o;
  while (o < n && fmpq_is_zero(&values[circuit->outputs[o]])) o++;
  _fmpq_vec_clear(values, circuit->signals);
  return o == n && wta_problem_check(problem, NULL);
}

bool compare_as_wta(const struct question *question, enum sat_answer *answer, fmpq *point) {
  const struct wta_circuit *reference = question->reference;
  struct wta_problem problem = {.n = reference->inputs, .inputs = question->set};
  enum sat_answer errs = SAT_UNKNOWN;
  return problem.n >= FEWEST_COMPETITORS && reference->output_count == problem.n &&
         suggest_problem(reference, &problem) &&
         find_wta_error(reference, &problem, question->budget, &errs, point, NULL) &&
         errs == SAT_UNSATISFIABLE &&
         find_wta_error(question->circuit, &problem, question->budget, answer, point, NULL);
}
