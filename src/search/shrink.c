/* Small weights. Each gate takes the least sum of |w| under which it agrees with the given circuit
 * on a few points, and a point on which the new circuit is wrong joins those. */
#include "search/realize.h"

#include "search/pool.h"
#include "solver/cone.h"

struct example {
  uint32_t point;
  gate_set values;
};

static bool fits(const struct cone *cone, const fmpz *weights) {
  g_auto(fmpz) sum = 0;
  for (slong r = 0; r < cone->rows->r; r++) {
    _fmpz_vec_dot(&sum, fmpz_mat_entry(cone->rows, r, 0), weights, cone->rows->c);
    if (fmpz_sgn(&sum) < cone->strict[r]) return false;
  }
  return true;
}

/* The least solution may be fractional, and then a rounded one is often far smaller. */
static void round_down(const struct cone *cone, fmpz *weights) {
  const slong size = cone->rows->c;
  fmpz *rounded = _fmpz_vec_init(size);
  g_auto(fmpz) largest = 0, target = 1, remainder = 0;
  _fmpz_vec_height(&largest, weights, size);
  for (; fmpz_cmp(&target, &largest) < 0; fmpz_add(&target, &target, &remainder)) {
    for (slong j = 0; j < size; j++) {
      fmpz_mul(&rounded[j], &weights[j], &target);
      fmpz_ndiv_qr(&rounded[j], &remainder, &rounded[j], &largest);
    }
    if (fits(cone, rounded)) {
      _fmpz_vec_set(weights, rounded, size);
      break;
    }
    fmpz_cdiv_q_2exp(&remainder, &target, 3);
  }
  _fmpz_vec_clear(rounded, size);
}

/* Weights that are zero in `reference` stay zero, and the others keep their signs. */
static bool refit(const struct question *question, const struct plan *plan, size_t g,
                  const GArray *examples, const fmpz *reference, fmpz *weights,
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
  if (!solved) {
    solved = cone_solve(&cone, budget, weights, NULL) == CONE_SOLVED;
    if (solved) round_down(&cone, weights);
  }
  fmpz_mat_clear(rows);
  return solved;
}

void shrink_weights(const struct question *question, const struct plan *plan, fmpz_mat_t weights,
                    const struct wta_budget *budget) {
  g_autoptr(GArray) examples = g_array_new(false, false, sizeof(struct example));
  fmpz_mat_t small;
  fmpz_mat_init(small, weights->r, weights->c);
  struct example example = {0};
  bool going = true;
  while (going && pool_find_error(question->pool, plan, small, TO_FIND, 0, &example.point)) {
    example.values = pool_evaluate(question->pool, plan, example.point, weights);
    g_array_append_val(examples, example);
    for (size_t g = 0; going && g < plan->size; g++)
      going = refit(question, plan, g, examples, fmpz_mat_entry(weights, g, 0),
                    fmpz_mat_entry(small, g, 0), budget);
  }
  if (going) fmpz_mat_set(weights, small);
  fmpz_mat_clear(small);
}
