#include "wta/verify.h"

#include "model/problem.h"
#include "verify/as_wta.h"
#include "verify/cases.h"
#include "verify/decide.h"
#include "verify/question.h"
#include "verify/rows.h"
#include "verify/translate.h"

void wta_verdict_free(struct wta_verdict *verdict) {
  if (!verdict) return;
  wta_vector_free(verdict->counterexample);
  wta_vector_free(verdict->wanted);
  wta_vector_free(verdict->got);
  g_free(verdict->dont_care);
  g_free(verdict);
}

const char *wta_verdict_name(enum wta_verdict_status status) {
  static const char *const names[] = {"correct", "wrong", "unknown"};
  return names[status];
}

static struct wta_verdict *verdict_new(enum wta_verdict_status status) {
  struct wta_verdict *verdict = g_new0(struct wta_verdict, 1);
  verdict->status = status;
  return verdict;
}

/* Both circuits go into one formula, so whatever they have in common cancels. */
static bool find_difference(const struct question *question, enum sat_answer *answer, fmpq *point,
                            struct wta_error *error) {
  const struct wta_budget *budget = question->budget;
  g_autoptr(owned_formula) formula = formula_new(question->circuit->inputs, &question->set, 0);
  g_autoptr(owned_translation) first = translate(formula, question->reference, NULL, budget, error);
  if (!first) return false;
  g_autoptr(owned_translation) second = translate(formula, question->circuit, NULL, budget, error);
  if (!second) return false;
  const literal differ = translations_differ(first, second);
  formula_require(formula, differ);
  if (differ == LITERAL_FALSE)
    *answer = SAT_UNSATISFIABLE;
  else if (question_guess(question, point))
    *answer = SAT_SATISFIABLE;
  else if (!compare_as_wta(question, answer, point))
    *answer = decide(formula, NULL, 0, budget, point);
  return true;
}

static bool check_listable(const struct question *question, struct wta_error *error) {
  uint64_t points = 1;
  for (size_t i = 0; i < question->circuit->inputs; i++)
    if (__builtin_mul_overflow(points, question->set.values, &points) ||
        points > WTA_MAX_LISTED_POINTS)
      return REFUSE(error,
                    "a softwta node is checked point by point, and this grid has more than the "
                    "limit of %d points",
                    WTA_MAX_LISTED_POINTS);
  return true;
}

static bool find_counterexample(const struct question *question, enum sat_answer *answer,
                                fmpq *point, struct wta_error *error) {
  const bool linear = circuit_is_linear(question->circuit, error) &&
                      (!question->reference || circuit_is_linear(question->reference, error));
  if (question->set.kind == WTA_POINTS) {
    if (!linear || !search_boolean_rows(question, answer, point))
      *answer = question_list(question, point);
    return true;
  }
  if (!linear) {
    if (question->set.kind != WTA_GRID || !check_listable(question, error)) return false;
    *answer = question_list(question, point);
    return true;
  }
  if (!(question->reference ? find_difference(question, answer, point, error)
                            : find_wta_error(question->circuit, question->problem, question->budget,
                                             answer, point, error)))
    return error->kind == WTA_ERROR_STOPPED;
  if (*answer == SAT_SATISFIABLE) question_shorten(question, point);
  return true;
}

static struct wta_verdict *answer_question(const struct question *question,
                                           struct wta_error *error) {
  const size_t size = question->circuit->inputs + 1;
  fmpq *point = _fmpq_vec_init(size);
  enum sat_answer answer = SAT_UNKNOWN;
  struct wta_verdict *verdict = NULL;
  struct wta_error failure;
  if (!find_counterexample(question, &answer, point, &failure)) {
    if (error) *error = failure;
  } else if (answer != SAT_SATISFIABLE) {
    verdict = verdict_new(answer == SAT_UNKNOWN ? WTA_VERDICT_UNKNOWN : WTA_VERDICT_CORRECT);
  } else {
    verdict = question_confirm(question, point);
    if (!verdict)
      error_set(error, WTA_ERROR_INTERNAL, "evaluation does not confirm a counterexample");
  }
  _fmpq_vec_clear(point, size);
  return verdict;
}

static bool check_count(const char *things, const char *one, size_t own, const char *other,
                        size_t wanted, struct wta_error *error) {
  return own == wanted || REFUSE(error, "the numbers of %s differ: %s has %zu, and %s has %zu",
                                 things, one, own, other, wanted);
}

struct wta_verdict *wta_verify(const struct wta_circuit *circuit, const struct wta_problem *problem,
                               const struct wta_budget *budget, struct wta_error *error) {
  const char *asker = problem->table ? "the table" : "winner-take-all";
  if (!wta_problem_check(problem, error) || !circuit_require_feedforward(circuit, error) ||
      !check_count("inputs", "the circuit", circuit->inputs, asker, problem_inputs(problem),
                   error) ||
      !check_count("outputs", "the circuit", circuit->output_count, asker, problem_outputs(problem),
                   error))
    return NULL;
  const bool too_deep = problem->depth && wta_circuit_depth(circuit) > problem->depth;
  const bool not_layered = problem->layered && !wta_circuit_is_layered(circuit);
  if (too_deep || not_layered) {
    struct wta_verdict *verdict = verdict_new(WTA_VERDICT_WRONG);
    verdict->too_deep = too_deep;
    verdict->not_layered = not_layered;
    return verdict;
  }
  const struct wta_input_set rows = {.kind = WTA_POINTS, .points = problem->table};
  return answer_question(
      &(struct question){circuit, NULL, problem, problem->table ? rows : problem->inputs, budget},
      error);
}

struct wta_verdict *wta_equal(const struct wta_circuit *first, const struct wta_circuit *second,
                              const struct wta_input_set *inputs, const struct wta_budget *budget,
                              struct wta_error *error) {
  const char *one = "the first circuit", *other = "the second";
  if (!circuit_require_feedforward(first, error) || !circuit_require_feedforward(second, error) ||
      !check_count("inputs", one, first->inputs, other, second->inputs, error) ||
      !check_count("outputs", one, first->output_count, other, second->output_count, error) ||
      (inputs->kind == WTA_POINTS &&
       !check_count("inputs", one, first->inputs, "each point", inputs->points->inputs, error)))
    return NULL;
  if (inputs->kind == WTA_GRID && !inputs->values) {
    error_set(error, WTA_ERROR_INPUT, "grid:0 has no points; use grid:1 or more");
    return NULL;
  }
  return answer_question(&(struct question){second, first, NULL, *inputs, budget}, error);
}
