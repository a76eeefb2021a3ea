/* Small weights. Each gate takes the least sum of |w| under which it agrees with the given circuit
 * on a few points, and a point on which the new circuit is wrong joins those. For a table, they are
 * then rounded on its own inputs, since undoing the pool's scaling of decimals makes them large. */
#include "search/realize.h"

#include "search/pool.h"
#include "solver/cone.h"

/* For all the exact solutions together, which on a wide table could take far longer than the search
 * did. Past it, rounding alone must do. */
enum { MOST_WORK = 30000000 };

struct example {
  uint32_t point;
  gate_set values;
};

static bool fits(const void *context, const fmpz *weights) {
  const struct cone *cone = context;
  g_auto(fmpz) sum = 0;
  for (slong r = 0; r < cone->rows->r; r++) {
    _fmpz_vec_dot(&sum, fmpz_mat_entry(cone->rows, r, 0), weights, cone->rows->c);
    if (fmpz_sgn(&sum) < cone->strict[r]) return false;
  }
  return true;
}

/* Replaces the weights by the first of ever finer roundings that will do, if there is one. */
static void round_down(fmpz *weights, slong size,
                       bool (*will_do)(const void *context, const fmpz *weights),
                       const void *context, const struct wta_budget *budget) {
  fmpz *rounded = _fmpz_vec_init(size);
  g_auto(fmpz) largest = 0, target = 1, remainder = 0;
  _fmpz_vec_height(&largest, weights, size);
  for (; fmpz_cmp(&target, &largest) < 0 && !wta_budget_spent(budget);
       fmpz_add(&target, &target, &remainder)) {
    for (slong j = 0; j < size; j++) {
      fmpz_mul(&rounded[j], &weights[j], &target);
      fmpz_ndiv_qr(&rounded[j], &remainder, &rounded[j], &largest);
    }
    if (will_do(context, rounded)) {
      _fmpz_vec_set(weights, rounded, size);
      break;
    }
    fmpz_cdiv_q_2exp(&remainder, &target, 3);
  }
  _fmpz_vec_clear(rounded, size);
}

/* Roughly, in operations on words: a pivot for each row, on numbers as long as a determinant. */
static int64_t work_to_solve(const fmpz_mat_t rows) {
  const int64_t words = 1 + rows->c * FLINT_ABS(fmpz_mat_max_bits(rows)) / FLINT_BITS;
  return rows->r * rows->c * rows->c * words;
}

/* Weights that are zero in `reference` stay zero, and the others keep their signs. */
static bool refit(const struct question *question, const struct plan *plan, size_t g,
                  const GArray *examples, const fmpz *reference, fmpz *weights, int64_t *work,
                  const struct wta_budget *budget) {
  const size_t n = question->inputs, width = n + 1 + g;
  const gate_set open = plan_open(question, plan);
  g_autofree bool *strict = g_new0(bool, examples->len);
  g_autofree int *signs = g_new(int, width);
  for (size_t j = 0; j < width; j++) signs[j] = fmpz_sgn(&reference[j]) < 0 ? -1 : 1;
  fmpz_mat_t rows;
  fmpz_mat_init(rows, examples->len, width);
  for (size_t r = 0; r < examples->len; r++) {
    const struct example example = g_array_index(examples, struct example, r);
    if (!has(open, g) && !pool_label(question->pool, example.point, plan->gates[g].outputs))
      continue;
    fmpz *row = fmpz_mat_entry(rows, r, 0);
    pool_scaled(question->pool, example.point, row);
    row[n] = 1;
    for (size_t h = 0; h < g; h++) row[n + 1 + h] = has(example.values, h);
    for (size_t j = 0; j < width; j++)
      if (j != n && fmpz_is_zero(&reference[j])) fmpz_zero(&row[j]);
    strict[r] = !has(example.values, g);
    if (strict[r]) _fmpz_vec_neg(row, row, width);
  }
  const struct cone cone = {rows, strict, signs};
  bool solved = fits(&cone, weights);
  if (!solved) *work += work_to_solve(rows);
  if (!solved && *work <= MOST_WORK) {
    solved = cone_solve(&cone, budget, weights, NULL) == CONE_SOLVED;
    /* The least solution may be fractional, and then a rounded one is often far smaller. */
    if (solved) round_down(weights, rows->c, fits, &cone, budget);
  }
  fmpz_mat_clear(rows);
  return solved;
}

/* A circuit in which one gate is tried with other weights. */
struct trial {
  const struct question *question;
  const struct plan *plan;
  fmpz_mat_struct *weights;
  size_t gate;
  GArray *spoilers; /* points on which earlier trials failed: they save most scans of the pool */
};

static bool circuit_fits(const void *context, const fmpz *unscaled) {
  const struct trial *trial = context;
  const struct pool *pool = trial->question->pool;
  const struct plan *plan = trial->plan;
  convert_weights(trial->question, SCALED, unscaled, trial->weights->c,
                  fmpz_mat_entry(trial->weights, trial->gate, 0));
  uint32_t point = 0;
  for (size_t i = trial->spoilers->len; i-- > 0;) {
    point = g_array_index(trial->spoilers, uint32_t, i);
    const gate_set values = pool_evaluate(pool, plan, point, trial->weights);
    for (size_t g = 0; g < plan->size; g++)
      if (pool_label(pool, point, plan->gates[g].outputs) == (has(values, g) ? -1 : 1))
        return false;
  }
  if (!pool_find_error(pool, plan, trial->weights, TO_FIND, 0, &point)) return true;
  g_array_append_val(trial->spoilers, point);
  return false;
}

static void round_unscaled(const struct question *question, const struct plan *plan,
                           fmpz_mat_t weights, const struct wta_budget *budget) {
  g_autoptr(GArray) spoilers = g_array_new(false, false, sizeof(uint32_t));
  fmpz *unscaled = _fmpz_vec_init(weights->c);
  for (size_t g = plan->size; g-- > 0;) {
    fmpz *row = fmpz_mat_entry(weights, g, 0);
    convert_weights(question, UNSCALED, row, weights->c, unscaled);
    round_down(unscaled, weights->c, circuit_fits,
               &(struct trial){question, plan, weights, g, spoilers}, budget);
    convert_weights(question, SCALED, unscaled, weights->c, row);
  }
  _fmpz_vec_clear(unscaled, weights->c);
}

void shrink_weights(const struct question *question, const struct plan *plan, fmpz_mat_t weights,
                    const struct wta_budget *budget) {
  g_autoptr(GArray) examples = g_array_new(false, false, sizeof(struct example));
  fmpz_mat_t small;
  fmpz_mat_init(small, weights->r, weights->c);
  struct example example = {0};
  bool going = true;
  int64_t work = 0;
  while (going && pool_find_error(question->pool, plan, small, TO_FIND, 0, &example.point)) {
    example.values = pool_evaluate(question->pool, plan, example.point, weights);
    g_array_append_val(examples, example);
    for (size_t g = 0; going && g < plan->size; g++)
      going = refit(question, plan, g, examples, fmpz_mat_entry(weights, g, 0),
                    fmpz_mat_entry(small, g, 0), &work, budget);
  }
  if (going) fmpz_mat_set(weights, small);
  fmpz_mat_clear(small);
  if (question->problem->table) round_unscaled(question, plan, weights, budget);
}
