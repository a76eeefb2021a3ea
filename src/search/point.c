#include "search/point.h"

#include "search/pool.h"
#include "search/spell.h"

static void point_init(struct point *point, size_t inputs, size_t levels, size_t standard) {
  *point = (struct point){inputs, levels, standard, _fmpz_vec_init(levels * inputs + 1), 1, 0, 0};
}

void point_clear(struct point *point) {
  _fmpz_vec_clear(point->coordinates, point->levels * point->inputs + 1);
  fmpz_clear(&point->unit);
}

static void label_winners(struct point *point, const struct wta_problem *problem) {
  const size_t n = problem->n;
  int32_t ranks[MAX_GATES] = {0};
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j < n; j++) {
      int order = 0;
      for (size_t level = 0; level < point->levels && !order; level++)
        order = fmpz_cmp(&point->coordinates[level * n + i], &point->coordinates[level * n + j]);
      ranks[i] += order > 0;
    }
  uint8_t labels[MAX_GATES];
  if (!problem_ranked_winners(problem, ranks, labels)) return;
  for (size_t i = 0; i < n; i++) *(labels[i] ? &point->on : &point->off) |= bit(i);
}

static size_t triples_size(size_t inputs) { return 3 * inputs * (inputs - 1) / 2; }

/* Strict comparisons take a layer more, which only inputs near a tie can show. */
static bool needs_near_inputs(const struct question *question) {
  return question->problem->inputs.kind == WTA_REALS && question->in_layers &&
         question->problem->ties >= WTA_TIES_FIRST;
}

/* The levels are: i and j just below k-1 sure winners; each other input; i and j together; and the
 * difference between them. On the reals, all that is infinitely larger than the bias. */
static void load_limit_input(struct point *point, const struct wta_problem *problem,
                             uint32_t number) {
  const size_t n = problem->n;
  size_t i = number % triples_size(n) / 3, j = 1;
  for (; i >= j; j++) i -= j;
  const bool far = problem->inputs.kind == WTA_REALS && number < triples_size(n);
  point_init(point, n, n + 1 + far, far ? n + 1 : 0);
  point->unit = far ? 1 : 3;
  fmpz *top = point->coordinates, *level = top;
  top[i] = top[j] = 1;
  for (size_t r = 0, raised = 1; r < n; r++) {
    if (r == i || r == j) continue;
    top[r] = raised++ < problem->k ? 2 : 0;
    level += n;
    level[r] = 1;
  }
  level[n + i] = level[n + j] = 1;
  static const slong lead[] = {1, -1, 0};
  level[2 * n + i] = lead[number % 3];
  level[2 * n + j] = -lead[number % 3];
  label_winners(point, problem);
}

void point_load(struct point *point, const struct question *question, uint32_t number) {
  if (!question->pool) {
    load_limit_input(point, question->problem, number);
    return;
  }
  point_init(point, question->inputs, 1, 0);
  pool_scaled(question->pool, number, point->coordinates);
  for (size_t o = 0; o < question->outputs; o++) {
    const int label = pool_label(question->pool, number, bit(o));
    if (label) *(label > 0 ? &point->on : &point->off) |= bit(o);
  }
}

void point_from_vector(struct point *point, const struct question *question,
                       const struct wta_vector *vector) {
  point_init(point, vector->size, 1, 0);
  fmpq *values = vector_import(vector);
  _fmpq_vec_get_fmpz_vec_fmpz(point->coordinates, &point->unit, values, vector->size);
  _fmpq_vec_clear(values, vector->size);
  label_winners(point, question->problem);
}

size_t point_count(const struct question *question) {
  if (question->pool) return question->pool->size;
  return triples_size(question->inputs) * (needs_near_inputs(question) ? 2 : 1);
}

GArray *limit_twins(const struct question *question, const struct plan *plan) {
  const enum wta_ties ties = question->problem->ties;
  /* Where ties are specified, they can cost gates beyond those of Theorem 1. */
  const bool with_ties =
      ties == WTA_TIES_ALL || (!question->interchangeable && question->in_layers);
  GArray *list = g_array_new(false, false, sizeof(struct twins));
  for (uint32_t base = 0; base < point_count(question);)
    for (size_t j = 1; j < question->inputs; j++)
      for (size_t i = 0; i < j; i++, base += 3) {
        const struct twins apart = {{base, base + 1}};
        const struct twins j_drops = {{base, base + 2}}, i_drops = {{base + 1, base + 2}};
        const bool has_i = has(plan->placed, i), has_j = has(plan->placed, j);
        if (!has_i && !has_j) continue;
        if (!with_ties) g_array_append_val(list, apart);
        if (with_ties) g_array_append_val(list, j_drops);
        if (with_ties) g_array_append_val(list, i_drops);
      }
  return list;
}

void point_print(const struct point *point, const struct question *question, GString *text) {
  g_string_append(text, "point");
  g_auto(fmpq) x = RATIONAL(0);
  for (size_t level = 0; level < point->levels; level++) {
    if (point->levels > 1) g_string_append(text, level == point->standard ? " =" : " |");
    for (size_t j = 0; j < point->inputs; j++) {
      fmpq_set_fmpz_frac(&x, &point->coordinates[level * point->inputs + j], &point->unit);
      if (question->pool) {
        fmpq_div(&x, &x, &question->pool->scale[j]);
        fmpq_add(&x, &x, &question->pool->shift[j]);
      }
      put_rational(text, &x);
    }
  }
  g_string_append_c(text, '\n');
}
