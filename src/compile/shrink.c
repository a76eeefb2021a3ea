#include "compile/shrink.h"

#include "compile/knapsack.h"
#include "wta/compile.h"

#include <flint/fmpz_mat.h>

/* A gate may list this many subsets, plus some for each sum that it would otherwise take. */
enum { LEAST_EFFORT = 300000, EFFORT_PER_SUM = 100, MOST_EFFORT = 20000000 };

struct shrinking {
  struct knapsack knapsack; /* its function is the best so far, and points at the next two */
  fmpz *weights, *threshold;
  slong size;
};

/* No weight need exceed the threshold, or what makes its bit indispensable. */
static void saturate(fmpz *weights, slong size, fmpz *threshold) {
  g_auto(fmpz) veto = 1, divisor = 0;
  for (slong j = 0; j < size; j++) {
    if (fmpz_cmp(&weights[j], threshold) > 0) fmpz_set(&weights[j], threshold);
    fmpz_add(&veto, &veto, &weights[j]);
  }
  fmpz_sub(&veto, &veto, threshold);
  for (slong j = 0; j < size; j++) {
    if (fmpz_cmp(&weights[j], &veto) <= 0) continue;
    fmpz_sub(threshold, threshold, &weights[j]);
    fmpz_add(threshold, threshold, &veto);
    fmpz_set(&weights[j], &veto);
  }
  _fmpz_vec_content(&divisor, weights, size);
  _fmpz_vec_scalar_divexact_fmpz(weights, weights, size, &divisor);
  fmpz_cdiv_q(threshold, threshold, &divisor);
}

static bool is_lighter(const struct shrinking *s, const fmpz *candidate) {
  g_auto(fmpz) total = 0, best = 0;
  _fmpz_vec_sum(&total, candidate, s->size);
  _fmpz_vec_sum(&best, s->weights, s->size);
  return fmpz_cmp(&total, &best) < 0;
}

static bool adopt_if_same(struct shrinking *s, const fmpz *candidate) {
  g_auto(owned_extremes) found = {0};
  if (!knapsack_extremes(&s->knapsack, candidate, &found) || fmpz_sgn(&found.margin) <= 0)
    return false;
  _fmpz_vec_set(s->weights, candidate, s->size);
  fmpz_set(s->threshold, &found.least_on);
  return true;
}

/* Tries rounded multiples of `direction`, whose largest entries go up from `top`. */
static void try_roundings(struct shrinking *s, const fmpz *direction, ulong top) {
  fmpz *candidate = _fmpz_vec_init(s->size);
  g_auto(fmpz) largest = 0, remainder = 0;
  _fmpz_vec_height(&largest, direction, s->size);
  for (; top <= WTA_MAX_COMPILED_SUMS && s->knapsack.effort > 0; top += 1 + top / 32) {
    for (slong j = 0; j < s->size; j++) {
      fmpz_mul_ui(&candidate[j], &direction[j], top);
      fmpz_ndiv_qr(&candidate[j], &remainder, &candidate[j], &largest);
    }
    if (!is_lighter(s, candidate) || adopt_if_same(s, candidate)) break;
  }
  _fmpz_vec_clear(candidate, s->size);
}

/* The linear program: the least total of w >= 0 with w.(on - off) >= 1 for all bits `on` and `off`
 * where the function is on and off. The dual simplex starts at w = 0, and the knapsack supplies
 * violated rows. The tableau's last row is the vertex, and its others are the edges that leave it,
 * all multiplied by `scale` to stay integers. */
struct program {
  fmpz_mat_t tableau;
  fmpz scale;
  slong size;
};

static fmpz *program_row(const struct program *lp, slong row) {
  return fmpz_mat_entry(lp->tableau, row, 0);
}

/* Of the edges along which the row rises, the one that adds least to the total for that rise. */
static slong cheapest_edge(const struct program *lp, const fmpz *rises) {
  g_auto(fmpz) cost = 0;
  g_auto(fmpq) ratio = RATIONAL(0), least = RATIONAL(0);
  slong best = -1;
  for (slong j = 0; j < lp->size; j++) {
    if (fmpz_sgn(&rises[j]) <= 0) continue;
    _fmpz_vec_sum(&cost, program_row(lp, j), lp->size);
    fmpq_set_fmpz_frac(&ratio, &cost, &rises[j]);
    if (best >= 0 && fmpq_cmp(&ratio, &least) >= 0) continue;
    fmpq_swap(&ratio, &least);
    best = j;
  }
  g_assert(best >= 0); /* the gate's own weights satisfy every row */
  return best;
}

/* Moves to a vertex where the violated row w.(plus - minus) >= bound is tight. */
static void pivot(struct program *lp, uint64_t plus, uint64_t minus, slong bound) {
  const slong size = lp->size;
  fmpz *rises = _fmpz_vec_init(size + 1);
  for (slong j = 0; j <= size; j++)
    for (slong i = 0; i < size; i++)
      fmpz_addmul_si(&rises[j], &program_row(lp, j)[i],
                     (slong)(plus >> i & 1) - (slong)(minus >> i & 1));
  fmpz_submul_si(&rises[size], &lp->scale, bound);
  const slong edge = cheapest_edge(lp, rises);
  for (slong j = 0; j <= size; j++) {
    if (j == edge) continue;
    fmpz *row = program_row(lp, j);
    _fmpz_vec_scalar_mul_fmpz(row, row, size, &rises[edge]);
    _fmpz_vec_scalar_submul_fmpz(row, program_row(lp, edge), size, &rises[j]);
    _fmpz_vec_scalar_divexact_fmpz(row, row, size, &lp->scale);
  }
  fmpz_set(&lp->scale, &rises[edge]);
  _fmpz_vec_clear(rises, size + 1);
}

static bool solve(struct program *lp, struct knapsack *knapsack) {
  const fmpz *vertex = program_row(lp, lp->size);
  g_auto(owned_extremes) found = {0};
  while (knapsack->effort > 0) {
    knapsack->effort -= lp->size * lp->size;
    slong negative = 0;
    while (negative < lp->size && fmpz_sgn(&vertex[negative]) >= 0) negative++;
    if (negative < lp->size)
      pivot(lp, UINT64_C(1) << negative, 0, 0);
    else if (!knapsack_extremes(knapsack, vertex, &found))
      return false;
    else if (fmpz_cmp(&found.margin, &lp->scale) < 0)
      pivot(lp, found.on, found.off, 1);
    else
      return true;
  }
  return false;
}

/* Tries the optimum made integral, by scaling and by rounding. False if it was not reached. */
static bool try_optimum(struct shrinking *s) {
  struct program lp = {.scale = 1, .size = s->size};
  fmpz_mat_init(lp.tableau, s->size + 1, s->size);
  fmpz_mat_one(lp.tableau);
  g_auto(fmpz) top = 0, divisor = 0;
  const bool solved = solve(&lp, &s->knapsack);
  if (solved) {
    fmpz *vertex = program_row(&lp, s->size);
    _fmpz_vec_height(&top, vertex, s->size);
    fmpz_cdiv_q(&top, &top, &lp.scale);
    _fmpz_vec_content(&divisor, vertex, s->size);
    _fmpz_vec_scalar_divexact_fmpz(vertex, vertex, s->size, &divisor);
    if (is_lighter(s, vertex)) adopt_if_same(s, vertex);
    if (fmpz_abs_fits_ui(&top)) try_roundings(s, vertex, fmpz_get_ui(&top));
  }
  fmpz_mat_clear(lp.tableau);
  fmpz_clear(&lp.scale);
  return solved;
}

void shrink(fmpz *weights, size_t size, fmpz *threshold) {
  struct shrinking s = {{weights, size, threshold, 0}, weights, threshold, (slong)size};
  saturate(weights, s.size, threshold);
  g_auto(fmpz) total = 0;
  _fmpz_vec_sum(&total, weights, s.size);
  if (fmpz_cmp_ui(&total, size) <= 0) return;
  const int64_t effort = fmpz_cmp_ui(&total, MOST_EFFORT / EFFORT_PER_SUM) < 0
                             ? LEAST_EFFORT + EFFORT_PER_SUM * fmpz_get_si(&total)
                             : MOST_EFFORT;
  s.knapsack.effort = effort;
  if (size <= 64 && try_optimum(&s)) return;
  s.knapsack.effort = effort;
  try_roundings(&s, weights, 1);
}
