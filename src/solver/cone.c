#include "solver/cone.h"

/* A basis row is a row of the problem, a sign bound (numbered below FREE), or a unit vector that
 * binds nothing. */
enum { FREE = -1 };

/* Basis row i times edges[k] is `det` if i = k, and 0 otherwise. The current solution is w / det.
 * The objective, times det, is the sum of the basis rows weighted by `duals`, none negative. */
struct tableau {
  slong size;
  slong *basis;
  fmpz_mat_t edges;
  fmpz *w, *duals, *rates; /* rates[i] is the entering row times edges[i] */
  fmpz det;
};

void make_primitive(fmpz *entries, size_t size) {
  g_auto(fmpz) divisor = 0;
  _fmpz_vec_content(&divisor, entries, size);
  if (!fmpz_is_zero(&divisor)) _fmpz_vec_scalar_divexact_fmpz(entries, entries, size, &divisor);
}

static fmpz *edge(const struct tableau *tableau, slong i) {
  return fmpz_mat_entry(tableau->edges, i, 0);
}

/* The most violated row, or with `first` the first one; -1 if there is none. */
static slong entering_row(const struct cone *cone, const struct tableau *tableau, bool first,
                          fmpz *shortfall) {
  slong worst = -1;
  g_auto(fmpz) gap = 0;
  fmpz_zero(shortfall);
  for (slong r = 0; r < cone->rows->r && !(first && worst >= 0); r++) {
    _fmpz_vec_dot(&gap, fmpz_mat_entry(cone->rows, r, 0), tableau->w, tableau->size);
    fmpz_neg(&gap, &gap);
    if (cone->strict[r]) fmpz_add(&gap, &gap, &tableau->det);
    if (fmpz_cmp(&gap, shortfall) <= 0) continue;
    fmpz_set(shortfall, &gap);
    worst = r;
  }
  return worst;
}

/* A sign bound that w breaks, or -1. */
static slong broken_sign(const struct cone *cone, const struct tableau *tableau) {
  for (slong j = 0; cone->signs && j < tableau->size; j++)
    if (fmpz_sgn(&tableau->w[j]) == -cone->signs[j]) return j;
  return -1;
}

/* The ratio test, with ties going to the lowest row; -1 if no basis row can leave. */
static slong leaving_slot(const struct tableau *tableau) {
  slong best = -1;
  g_auto(fmpz) cross = 0;
  for (slong i = 0; i < tableau->size; i++) {
    const fmpz *rate = &tableau->rates[i];
    if (tableau->basis[i] == FREE && !fmpz_is_zero(rate)) return i;
    if (fmpz_sgn(rate) <= 0) continue;
    if (best >= 0) {
      fmpz_fmms(&cross, &tableau->duals[i], &tableau->rates[best], &tableau->duals[best], rate);
      const int order = fmpz_sgn(&cross);
      if (order > 0 || (order == 0 && tableau->basis[i] > tableau->basis[best])) continue;
    }
    best = i;
  }
  return best;
}

/* target = (pivot * target - rate * lead) / det, which is exact. */
static void eliminate(fmpz *target, const fmpz *lead, slong size, const fmpz *pivot,
                      const fmpz *rate, const fmpz *det) {
  for (slong j = 0; j < size; j++) {
    fmpz_fmms(&target[j], pivot, &target[j], rate, &lead[j]);
    fmpz_divexact(&target[j], &target[j], det);
  }
}

/* Moves w along the leaving row's edge until the entering row holds with equality. */
static void pivot_on(struct tableau *tableau, slong out, slong row, fmpz *shortfall) {
  const slong size = tableau->size;
  fmpz *pivot = &tableau->rates[out], *lead = edge(tableau, out);
  if (fmpz_sgn(pivot) < 0) {
    fmpz_neg(pivot, pivot);
    _fmpz_vec_neg(lead, lead, size);
  }
  fmpz_neg(shortfall, shortfall);
  eliminate(tableau->w, lead, size, pivot, shortfall, &tableau->det);
  for (slong i = 0; i < size; i++) {
    if (i == out) continue;
    eliminate(edge(tableau, i), lead, size, pivot, &tableau->rates[i], &tableau->det);
    eliminate(&tableau->duals[i], &tableau->duals[out], 1, pivot, &tableau->rates[i],
              &tableau->det);
  }
  fmpz_set(&tableau->det, pivot);
  /* Any objective will do without signs; one with positive duals avoids stalling. */
  if (tableau->basis[out] == FREE) fmpz_set(&tableau->duals[out], pivot);
  tableau->basis[out] = row;
}

static enum cone_answer iterate(const struct cone *cone, struct tableau *tableau,
                                const struct wta_budget *budget, fmpz *multipliers) {
  const slong size = tableau->size, rows = cone->rows->r;
  g_auto(fmpz) shortfall = 0;
  for (slong step = 0; !wta_budget_spent(budget); step++) {
    /* Bland's rule, which cannot cycle, takes over from the greedy one. It puts the sign bounds
     * before the rows. */
    const slong sign = broken_sign(cone, tableau);
    const slong row =
        sign >= 0 ? FREE - size + sign : entering_row(cone, tableau, step > 20 * size, &shortfall);
    if (sign < 0 && row < 0) return CONE_SOLVED;
    if (sign >= 0) fmpz_abs(&shortfall, &tableau->w[sign]);
    for (slong i = 0; i < size; i++)
      if (sign >= 0)
        fmpz_mul_si(&tableau->rates[i], &edge(tableau, i)[sign], cone->signs[sign]);
      else
        _fmpz_vec_dot(&tableau->rates[i], fmpz_mat_entry(cone->rows, row, 0), edge(tableau, i),
                      size);

    const slong out = leaving_slot(tableau);
    if (out >= 0) {
      pivot_on(tableau, out, row, &shortfall);
      continue;
    }
    if (cone->signs) return CONE_EMPTY;
    _fmpz_vec_zero(multipliers, rows);
    fmpz_set(&multipliers[row], &tableau->det);
    for (slong i = 0; i < size; i++)
      if (tableau->basis[i] >= 0) fmpz_neg(&multipliers[tableau->basis[i]], &tableau->rates[i]);
    make_primitive(multipliers, rows);
    return CONE_EMPTY;
  }
  return CONE_STOPPED;
}

enum cone_answer cone_solve(const struct cone *cone, const struct wta_budget *budget,
                            fmpz *solution, fmpz *multipliers) {
  const slong size = cone->rows->c;
  g_autofree slong *basis = g_new(slong, size);
  struct tableau tableau = {.size = size, .basis = basis, .w = solution, .det = 1};
  tableau.duals = _fmpz_vec_init(2 * size);
  tableau.rates = tableau.duals + size;
  fmpz_mat_init(tableau.edges, size, size);
  _fmpz_vec_zero(solution, size);
  for (slong j = 0; j < size; j++) {
    basis[j] = cone->signs ? FREE - size + j : FREE;
    fmpz_set_si(&edge(&tableau, j)[j], cone->signs ? cone->signs[j] : 1);
    fmpz_set_si(&tableau.duals[j], cone->signs != NULL);
  }
  const enum cone_answer answer = iterate(cone, &tableau, budget, multipliers);
  make_primitive(solution, size);
  fmpz_mat_clear(tableau.edges);
  _fmpz_vec_clear(tableau.duals, 2 * size);
  fmpz_clear(&tableau.det);
  return answer;
}
