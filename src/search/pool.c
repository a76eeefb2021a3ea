#include "search/pool.h"

#include <float.h>

/* A closer race has this much more priority, which nothing else makes up for. */
enum { RACE_STEP = 256 };
/* From here on a grid holds a smaller one. */
enum { MANY_POINTS = 100000, MANY_VALUES = 8 };

static void allocate(struct pool *pool, size_t most, bool floats) {
  pool->stride = (most / POOL_CHUNK + 1) * POOL_CHUNK;
  pool->columns = floats ? g_new0(float, pool->stride * pool->inputs + 1) : NULL;
  pool->labels = g_new0(int8_t, pool->stride * pool->outputs);
  pool->priority[TO_REFUTE] = g_new0(float, 2 * pool->stride);
  pool->priority[TO_FIND] = pool->priority[TO_REFUTE] + pool->stride;
}

static int8_t signed_label(uint8_t label) {
  return (int8_t)((label == WTA_ON) - (label == WTA_OFF));
}

/* Close races tell the most. For a refutation, the best of them are at the top of the grid, with
 * the other inputs at 0: such points are midpoints of one another, which makes for short lemmas and
 * is worth orders of magnitude. A find is better guided by races with many runners. */
static void rate_race(struct pool *pool, const struct wta_problem *problem, const int32_t *x,
                      const uint8_t *labels) {
  const int32_t top = (int32_t)problem->inputs.values - 1;
  int32_t last_winner = top, first_loser = 0, zeros = 0, runners = 0;
  for (size_t i = 0; i < problem->n; i++) {
    last_winner = MIN(last_winner, labels[i] ? x[i] : top);
    first_loser = MAX(first_loser, labels[i] ? 0 : x[i]);
  }
  for (size_t i = 0; i < problem->n; i++) {
    zeros += x[i] == 0;
    runners += x[i] && (x[i] == top || x[i] == last_winner || x[i] == last_winner - 1);
  }
  const int32_t race = RACE_STEP * (top - MAX(1, last_winner - first_loser)) + 4 * runners;
  pool->priority[TO_REFUTE][pool->size] =
      (float)(race + 9 * zeros) + 6 * (float)last_winner / (float)top;
  pool->priority[TO_FIND][pool->size] = (float)(race + 2 * zeros);
}

static bool list_grid(struct pool *pool, const struct question *question,
                      const struct wta_budget *budget) {
  const struct wta_problem *problem = question->problem;
  const size_t n = problem->n;
  size_t points = 1;
  for (size_t i = 0; i < n; i++) points *= problem->inputs.values;
  allocate(pool, points, true);
  pool->reach = (double)problem->inputs.values - 1;
  int32_t x[MAX_GATES + 1] = {0};
  for (size_t index = 0; index < points; index++) {
    if (index % 4096 == 0 && wta_budget_spent(budget)) return false;
    uint8_t labels[MAX_GATES];
    if (problem_ranked_winners(problem, x, labels)) {
      bool won = false;
      for (size_t i = 0; i < n; i++) {
        pool->columns[i * pool->stride + pool->size] = (float)x[i];
        pool->labels[i * pool->stride + pool->size] = (int8_t)(won ? 0 : signed_label(labels[i]));
        won |= question->decision_list && labels[i];
      }
      rate_race(pool, problem, x, labels);
      pool->size++;
    }
    for (size_t i = 0; (uint64_t)++x[i] == problem->inputs.values; i++) x[i] = 0;
  }
  return true;
}

static void scale_column(struct pool *pool, size_t j) {
  fmpq *shift = &pool->shift[j];
  g_auto(fmpq) offset = RATIONAL(0), unit = RATIONAL(0);
  for (size_t r = 0; r < pool->size; r++) {
    const fmpq *x = &table_row(pool->table, r)->point[j];
    if (r == 0 || fmpq_cmp(x, shift) < 0) fmpq_set(shift, x);
  }
  for (size_t r = 0; r < pool->size; r++) {
    fmpq_sub(&offset, &table_row(pool->table, r)->point[j], shift);
    fmpq_gcd(&unit, &unit, &offset);
  }
  if (!fmpq_is_zero(&unit)) fmpq_inv(&pool->scale[j], &unit);
  for (size_t r = 0; r < pool->size; r++) {
    fmpq_sub(&offset, &table_row(pool->table, r)->point[j], shift);
    fmpq_mul(&offset, &offset, &pool->scale[j]);
    fmpz_set(&pool->scaled[r * pool->inputs + j], &offset.num);
  }
}

static bool list_table(struct pool *pool, const struct wta_budget *budget) {
  const size_t n = pool->inputs, cells = pool->table->rows->len * n;
  pool->size = pool->table->rows->len;
  pool->scaled = _fmpz_vec_init(cells + 1);
  for (size_t j = 0; j < n; j++) {
    if (wta_budget_spent(budget)) return false;
    scale_column(pool, j);
  }
  allocate(pool, pool->size, _fmpz_vec_max_bits(pool->scaled, cells) <= FLT_MANT_DIG);
  for (size_t r = 0; r < pool->size; r++) {
    for (size_t j = 0; pool->columns && j < n; j++) {
      pool->columns[j * pool->stride + r] = (float)pool->scaled[r * n + j];
      pool->reach = MAX(pool->reach, (double)pool->scaled[r * n + j]);
    }
    for (size_t o = 0; o < pool->outputs; o++)
      pool->labels[o * pool->stride + r] = signed_label(table_row(pool->table, r)->labels[o]);
  }
  return true;
}

/* Both grids list their points in the same order. */
static bool list_smaller(struct pool *pool, const struct question *question,
                         const struct wta_budget *budget) {
  struct wta_problem problem = *question->problem;
  if (pool->size < MANY_POINTS || problem.inputs.values < MANY_VALUES) return true;
  problem.inputs.values -= problem.inputs.values / 2;
  struct question smaller = *question;
  smaller.problem = &problem;
  pool->smaller = pool_new(&smaller, budget);
  if (!pool->smaller) return false;
  pool->numbers_of_smaller = g_new(uint32_t, pool->smaller->size);
  for (uint32_t point = 0, count = 0; count < pool->smaller->size; point++) {
    size_t j = 0;
    while (j < pool->inputs && pool->columns[j * pool->stride + point] <= pool->smaller->reach) j++;
    if (j == pool->inputs) pool->numbers_of_smaller[count++] = point;
  }
  return true;
}

struct pool *pool_new(const struct question *question, const struct wta_budget *budget) {
  struct pool *pool = g_new0(struct pool, 1);
  pool->inputs = question->inputs;
  pool->outputs = question->outputs;
  pool->table = question->problem->table;
  pool->shift = _fmpq_vec_init(pool->inputs + 1);
  pool->scale = _fmpq_vec_init(pool->inputs + 1);
  for (size_t j = 0; j < pool->inputs; j++) fmpq_one(&pool->scale[j]);
  if (pool->table ? list_table(pool, budget)
                  : list_grid(pool, question, budget) && list_smaller(pool, question, budget))
    return pool;
  pool_free(pool);
  return NULL;
}

void pool_free(struct pool *pool) {
  if (!pool) return;
  _fmpq_vec_clear(pool->shift, pool->inputs + 1);
  _fmpq_vec_clear(pool->scale, pool->inputs + 1);
  if (pool->scaled) _fmpz_vec_clear(pool->scaled, pool->size * pool->inputs + 1);
  pool_free(pool->smaller);
  g_free(pool->numbers_of_smaller);
  g_free(pool->columns);
  g_free(pool->labels);
  g_free(pool->priority[TO_REFUTE]);
  g_free(pool);
}

void pool_scaled(const struct pool *pool, size_t point, fmpz *coordinates) {
  for (size_t j = 0; j < pool->inputs; j++)
    if (pool->table)
      fmpz_set(&coordinates[j], &pool->scaled[point * pool->inputs + j]);
    else
      fmpz_set_si(&coordinates[j], (slong)pool->columns[j * pool->stride + point]);
}

float pool_range(const struct pool *pool, size_t input) {
  float range = pool->table ? 1 : (float)pool->reach;
  for (size_t point = 0; pool->table && point < pool->size; point++)
    range = MAX(range, pool->columns[input * pool->stride + point]);
  return range;
}

GArray *pool_close_races(const struct pool *pool) {
  GArray *points = g_array_new(false, false, sizeof(uint32_t));
  const float least = pool->table ? 0 : (float)(RACE_STEP * (pool->reach - 1));
  for (uint32_t point = 0; point < pool->size; point++)
    if (pool->priority[TO_FIND][point] >= least) g_array_append_val(points, point);
  return points;
}

int pool_label(const struct pool *pool, size_t point, output_set outputs) {
  for (; outputs; outputs &= outputs - 1) {
    const int8_t label = pool->labels[lowest(outputs) * pool->stride + point];
    if (label) return label;
  }
  return 0;
}
