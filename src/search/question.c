#include "search/question.h"

#include "search/pool.h"

static bool is_finite(const struct wta_problem *problem) {
  return problem->table || problem->inputs.kind == WTA_GRID;
}

static bool within_limits(const struct wta_problem *problem, struct wta_error *error) {
  if (problem_outputs(problem) > MAX_GATES)
    return REFUSE(error, "there are %zu outputs; the search takes at most %d",
                  problem_outputs(problem), MAX_GATES);
  if (problem_inputs(problem) > WTA_MAX_SEARCH_INPUTS)
    return REFUSE(error, "there are %zu inputs; the search takes at most %d",
                  problem_inputs(problem), WTA_MAX_SEARCH_INPUTS);
  if (problem->table || problem->inputs.kind != WTA_GRID) return true;
  uint64_t points = 1;
  for (size_t i = 0; i < problem->n; i++)
    if (__builtin_mul_overflow(points, problem->inputs.values, &points) ||
        points > WTA_MAX_SEARCH_POINTS)
      return REFUSE(error,
                    "grid:%" G_GUINT64_FORMAT " on %zu inputs is too large to list: the search "
                    "takes at most %ld points; try a smaller grid, or the box",
                    problem->inputs.values, problem->n, WTA_MAX_SEARCH_POINTS);
  return true;
}

static void relate_table_outputs(struct question *question) {
  const struct wta_table *table = question->problem->table;
  output_set serves[MAX_GATES]; /* the outputs that agree with each one wherever it is specified */
  for (size_t o = 0; o < table->outputs; o++) serves[o] = question->wanted & ~bit(o);
  for (size_t r = 0; r < table->rows->len; r++) {
    output_set with[3] = {0};
    const uint8_t *labels = table_row(table, r)->labels;
    for (size_t o = 0; o < table->outputs; o++) with[labels[o]] |= bit(o);
    question->total &= ~with[WTA_DONT_CARE];
    for (size_t o = 0; o < table->outputs; o++) {
      if (labels[o] == WTA_DONT_CARE) continue;
      question->conflicts[o] |= with[labels[o] == WTA_ON ? WTA_OFF : WTA_ON];
      serves[o] &= with[labels[o]];
    }
  }
  for (size_t o = table->outputs; o-- > 0;)
    if (serves[o] & question->wanted) question->wanted &= ~bit(o);
  for (size_t o = 0; o < table->outputs; o++)
    if (!has(question->wanted, o))
      question->stand_in[o] = (uint8_t)lowest(serves[o] & question->wanted);
}

struct question *question_new(const struct wta_problem *problem, struct wta_error *error) {
  if (!within_limits(problem, error)) return NULL;
  struct question *question = g_new0(struct question, 1);
  question->problem = problem;
  question->inputs = problem_inputs(problem);
  question->outputs = problem_outputs(problem);
  question->wanted = question->total = first(question->outputs);
  question->in_layers = problem->depth || problem->layered;
  for (size_t o = 0; o < question->outputs; o++) question->stand_in[o] = (uint8_t)o;

  if (problem->table) {
    relate_table_outputs(question);
  } else {
    for (size_t o = 0; o < question->outputs; o++) question->conflicts[o] = ~bit(o);
    question->interchangeable = problem->ties != WTA_TIES_FIRST && problem->ties != WTA_TIES_LAST;
    question->last_is_implied = problem->ties != WTA_TIES_ALL && !question->in_layers;
    question->decision_list = question->interchangeable && question->last_is_implied &&
                              is_finite(problem) && problem->k == 1 && problem->n > 2;
  }
  return question;
}

bool question_list_points(struct question *question, const struct wta_budget *budget) {
  return !is_finite(question->problem) || (question->pool = pool_new(question, budget));
}

void question_free(struct question *question) {
  if (question) pool_free(question->pool);
  g_free(question);
}
