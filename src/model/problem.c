#include "model/problem.h"

#include "wta/limits.h"

#include <inttypes.h>

const char *wta_ties_name(enum wta_ties ties) {
  static const char *const names[] = {"free", "ignore", "first", "last", "all"};
  return names[ties];
}

static bool check_input_set(const struct wta_problem *problem, struct wta_error *error) {
  const struct wta_input_set *set = &problem->inputs;
  if (set->kind == WTA_INTEGERS || set->kind == WTA_POINTS)
    return REFUSE(error, "winner-take-all is posed on reals, box or grid:M");
  if (set->kind != WTA_GRID) return true;
  if (set->values < 2)
    return REFUSE(error, "grid:%" PRIu64 " has no input with a winner; use grid:2 or more",
                  set->values);
  if (problem->ties == WTA_TIES_IGNORE && set->values < problem->n)
    return REFUSE(error,
                  "the input set is empty: ties 'ignore' needs %zu different values, and "
                  "grid:%" PRIu64 " has fewer",
                  problem->n, set->values);
  return true;
}

bool wta_problem_check(const struct wta_problem *problem, struct wta_error *error) {
  if (problem->table) return problem->table->outputs || REFUSE(error, "the table has no outputs");
  if (problem->n < 2) return REFUSE(error, "n is %zu; a competition needs 2 inputs", problem->n);
  if (problem->n > WTA_MAX_COMPETITORS)
    return REFUSE(error, "n is %zu; the limit is %d", problem->n, WTA_MAX_COMPETITORS);
  if (problem->k < 1 || problem->k >= problem->n)
    return REFUSE(error, "k is %zu; with %zu inputs it must be from 1 to %zu", problem->k,
                  problem->n, problem->n - 1);
  return check_input_set(problem, error);
}

static const char *plural(size_t count) { return count == 1 ? "" : "s"; }

char *wta_problem_describe(const struct wta_problem *problem) {
  GString *text = g_string_new(NULL);
  const struct wta_table *table = problem->table;
  if (table) {
    g_string_printf(text, "a table of %u row%s, %zu input%s and %zu output%s", table->rows->len,
                    plural(table->rows->len), table->inputs, plural(table->inputs), table->outputs,
                    plural(table->outputs));
  } else {
    if (problem->k > 1) g_string_printf(text, "%zu-", problem->k);
    g_string_append_printf(text, "WTA on %zu inputs from ", problem->n);
    if (problem->inputs.kind == WTA_GRID)
      g_string_append_printf(text, "grid:%" PRIu64, problem->inputs.values);
    else
      g_string_append(text, problem->inputs.kind == WTA_BOX ? "the box" : "the reals");
    g_string_append_printf(text, ", ties %s", wta_ties_name(problem->ties));
  }
  if (problem->layered) g_string_append(text, ", layered");
  if (problem->depth) g_string_append_printf(text, ", depth at most %zu", problem->depth);
  return g_string_free(text, false);
}

bool problem_ranked_winners(const struct wta_problem *problem, const int32_t *ranks,
                            uint8_t *labels) {
  const enum wta_ties ties = problem->ties;
  size_t winners = 0;
  for (size_t i = 0; i < problem->n; i++) {
    size_t ahead = 0, equal_before = 0, equal_after = 0;
    for (size_t j = 0; j < problem->n; j++) {
      ahead += ranks[j] > ranks[i];
      equal_before += ranks[j] == ranks[i] && j < i;
      equal_after += ranks[j] == ranks[i] && j > i;
    }
    if (ties == WTA_TIES_IGNORE && equal_before) return false;
    ahead += ties == WTA_TIES_FIRST ? equal_before : ties == WTA_TIES_LAST ? equal_after : 0;
    labels[i] = ahead < problem->k ? WTA_ON : WTA_OFF;
    winners += labels[i];
  }
  return winners == problem->k || ties == WTA_TIES_ALL;
}

bool problem_winners(const struct wta_problem *problem, const fmpq *point, uint8_t *labels) {
  g_autofree int32_t *ranks = g_new0(int32_t, problem->n);
  for (size_t i = 0; i < problem->n; i++)
    for (size_t j = 0; j < i; j++) {
      const int order = fmpq_cmp(&point[i], &point[j]);
      ranks[i] += order > 0;
      ranks[j] += order < 0;
    }
  return problem_ranked_winners(problem, ranks, labels);
}
