#include "solver/separator.h"

#include "solver/lanes.h"

#include <math.h>

enum { NONE = -1 };

/* Past this determinant, products might be rounded, so the guide goes on with fractions. */
static const double largest_whole_det = 0x1p23;
/* Rows with larger entries are beyond the guide. */
static const flint_bitcnt_t guided_bits = 60;

struct separator {
  size_t columns, width; /* width is `columns` rounded up to whole lanes */
  size_t rows, capacity; /* the capacity is a multiple of LANES */
  const struct wta_budget *budget;

  fmpz *exact;            /* by rows */
  struct demand *demands; /* by row */
  int32_t *slot;          /* by row: its place in the basis, or NONE */
  double *blocks;         /* the same entries: LANES rows to a block, and a block by columns */
  /* A row's urgency is product * slope + offset, and it is violated if that is positive. */
  double *product, *slope, *offset;

  /* Basis row i, oriented, times column k of `edges` is det if i = k, and 0 otherwise. A row that
   * changes stays in the basis as it was, but as NONE, and is the first to leave. */
  int32_t *basis;
  double *edges, *w, *rates, *duals, det;
  bool whole;    /* the pivots are fraction-free */
  bool unguided; /* some entry is too large for doubles */
  bool adrift;   /* w came from cone_solve, not from the basis */
  bool suspect;  /* some row may be violated */
  uint64_t pivots, restarted_at;
  uint32_t noise;

  uint32_t *conflict_rows;
  fmpz *multipliers;
};

static double *entry(const struct separator *s, size_t row, size_t column) {
  return &s->blocks[(row / LANES * s->columns + column) * LANES + row % LANES];
}

static void restart(struct separator *s) {
  memset(s->edges, 0, s->columns * s->width * sizeof *s->edges);
  for (size_t j = 0; j < s->columns; j++) {
    if (s->basis[j] != NONE) s->slot[s->basis[j]] = NONE;
    s->basis[j] = NONE;
    s->edges[j * s->width + j] = 1;
    s->w[j] = 0;
  }
  s->det = 1;
  s->whole = true;
  s->adrift = false;
  s->restarted_at = s->pivots;
}

struct separator *separator_new(size_t columns, const struct wta_budget *budget) {
  struct separator *s = g_new0(struct separator, 1);
  s->columns = columns;
  s->width = (columns + LANES - 1) / LANES * LANES;
  s->budget = budget;
  s->basis = g_new(int32_t, columns);
  for (size_t j = 0; j < columns; j++) s->basis[j] = NONE;
  s->edges = g_aligned_alloc0(columns + 3, s->width * sizeof(double), sizeof(lanes));
  s->w = s->edges + columns * s->width;
  s->rates = s->w + s->width;
  s->duals = s->rates + s->width;
  s->conflict_rows = g_new(uint32_t, columns + 1);
  s->multipliers = _fmpz_vec_init(columns + 1);
  restart(s);
  return s;
}

void separator_free(struct separator *s) {
  if (!s) return;
  for (size_t i = 0; i < s->rows * s->columns; i++) fmpz_clear(&s->exact[i]);
  _fmpz_vec_clear(s->multipliers, s->columns + 1);
  void *const parts[] = {s->exact, s->demands, s->slot, s->basis, s->conflict_rows};
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) g_free(parts[i]);
  double *const aligned[] = {s->blocks, s->product, s->slope, s->offset, s->edges};
  for (size_t i = 0; i < G_N_ELEMENTS(aligned); i++) g_aligned_free(aligned[i]);
  g_free(s);
}

static void widen(double **array, size_t old_size, size_t new_size) {
  double *wider = g_aligned_alloc0(new_size, sizeof *wider, sizeof(lanes));
  if (old_size) memcpy(wider, *array, old_size * sizeof *wider);
  g_aligned_free(*array);
  *array = wider;
}

static void grow(struct separator *s) {
  const size_t capacity = MAX(4 * LANES, 2 * s->capacity);
  s->exact = g_renew(fmpz, s->exact, capacity * s->columns);
  s->demands = g_renew(struct demand, s->demands, capacity);
  s->slot = g_renew(int32_t, s->slot, capacity);
  widen(&s->blocks, s->capacity * s->columns, capacity * s->columns);
  widen(&s->product, s->capacity, capacity);
  widen(&s->slope, s->capacity, capacity);
  widen(&s->offset, s->capacity, capacity);
  s->capacity = capacity;
}

uint32_t separator_add_row(struct separator *s, const fmpz *entries) {
  if (s->rows == s->capacity) grow(s);
  const uint32_t row = (uint32_t)s->rows++;
  s->demands[row] = (struct demand){0};
  s->slot[row] = NONE;
  for (size_t j = 0; j < s->columns; j++) {
    fmpz_init(&s->exact[row * s->columns + j]);
    separator_set_entry(s, row, j, &entries[j]);
  }
  return row;
}

static double urgency(const struct separator *s, uint32_t row) {
  return s->product[row] * s->slope[row] + s->offset[row];
}

static void retire(struct separator *s, uint32_t row) {
  if (s->slot[row] != NONE) s->basis[s->slot[row]] = NONE;
  s->slot[row] = NONE;
}

void separator_set_entry(struct separator *s, uint32_t row, size_t column, const fmpz *value) {
  fmpz *exact = &s->exact[row * s->columns + column];
  double rough = (double)*value;
  if (COEFF_IS_MPZ(*value) || COEFF_IS_MPZ(*exact) || FLINT_ABS(*value) >> guided_bits) {
    s->unguided = true;
    rough = 0;
    fmpz_set(exact, value);
  } else {
    *exact = *value;
  }
  s->product[row] += (rough - *entry(s, row, column)) * s->w[column];
  *entry(s, row, column) = rough;
  retire(s, row);
  s->suspect |= urgency(s, row) > 0 || s->unguided;
}

void separator_demand(struct separator *s, uint32_t row, struct demand demand) {
  if (demand.sign != s->demands[row].sign || demand.strict != s->demands[row].strict)
    retire(s, row);
  s->demands[row] = demand;
  /* Whole products are integers; otherwise det is 1 and strict basis rows have the product 1. */
  const double margin = demand.strict ? 0.5 : -1e-7;
  s->slope[row] = -demand.sign * (double)demand.appeal;
  s->offset[row] = demand.sign ? margin * demand.appeal : 0;
  s->suspect |= urgency(s, row) > 0 || s->unguided;
}

/* Recomputes the products, and returns the most urgent violated row or NONE. */
VECTORIZED static int32_t price(struct separator *s) {
  typedef int64_t keys __attribute__((vector_size(sizeof(lanes))));
  /* Positive doubles are ordered like their bits, whose low end can carry the row's number. */
  const int64_t row_bits = 0xFFFFFF;
  keys best = {0}, numbers = {0, 1, 2, 3, 4, 5, 6, 7};
  const size_t columns = s->columns;
  const lanes *block = (const lanes *)s->blocks;
  for (size_t row = 0; row < s->rows; row += LANES, block += columns, numbers += LANES) {
    lanes product = block[0] * s->w[0];
    for (size_t j = 1; j < columns; j++) product += block[j] * s->w[j];
    *(lanes *)&s->product[row] = product;
    const lanes urgent = product * *(lanes *)&s->slope[row] + *(lanes *)&s->offset[row];
    const keys key = ((keys)urgent & ~row_bits) | numbers, better = key > best;
    best = (key & better) | (best & ~better);
  }
  int64_t top = 0;
  for (int lane = 0; lane < LANES; lane++) top = MAX(top, best[lane]);
  return top > row_bits ? (int32_t)(top & row_bits) : NONE;
}

/* The rates at which the entering row changes along the edges. */
VECTORIZED static void find_rates(struct separator *s, uint32_t row) {
  const double *entries = entry(s, row, 0), sign = s->demands[row].sign;
  for (size_t i = 0; i < s->width; i += LANES) {
    lanes rates = {0};
    for (size_t j = 0; j < s->columns; j++)
      rates += entries[j * LANES] * *(lanes *)&s->edges[j * s->width + i];
    *(lanes *)&s->rates[i] = sign * rates;
  }
  if (s->whole) return;
  for (size_t i = 0; i < s->columns; i++) { /* what is only rounding error becomes zero */
    double size = 0;
    for (size_t j = 0; j < s->columns; j++)
      size += fabs(entries[j * LANES] * s->edges[j * s->width + i]);
    if (fabs(s->rates[i]) <= 1e-10 * size) s->rates[i] = 0;
  }
}

static int32_t leaving_slot(const struct separator *s) {
  int32_t retired = NONE, best = NONE;
  double steepest = 0, best_rate = 0, best_dual = 1;
  for (int32_t i = 0; i < (int32_t)s->columns; i++) {
    const double rate = s->rates[i];
    if (s->basis[i] == NONE) {
      if (fabs(rate) > steepest) steepest = fabs(rate), retired = i;
    } else if (rate > 0 && rate * best_dual >= best_rate * s->duals[i]) {
      best = i, best_rate = rate, best_dual = s->duals[i];
    }
  }
  return retired != NONE ? retired : best;
}

/* Uneven duals keep the ratio test from ties, and so from cycling. */
static double fresh_dual(struct separator *s) {
  s->noise = s->noise * 1664525 + 1013904223;
  return 1 + s->noise * 0x1p-34;
}

VECTORIZED static void pivot_on(struct separator *s, int32_t out, uint32_t row) {
  const double flip = s->rates[out] < 0 ? -1 : 1, pivot = flip * s->rates[out];
  const double reach = s->demands[row].sign * s->product[row], target = s->demands[row].strict;
  s->whole &= pivot <= largest_whole_det;
  /* Adding and subtracting `rounder` takes a quotient to the integer that it should be. */
  const double shrink = s->whole ? 1 : 1 / pivot, scale = shrink / s->det;
  const double rounder = s->whole ? 0x1.8p52 : 0;
  /* With this rate, the leaving row's edge comes through the common formula unchanged. */
  s->rates[out] -= s->det;
  for (size_t j = 0; j < s->columns; j++) {
    double *edges = &s->edges[j * s->width];
    const double lead = flip * edges[out];
    for (size_t i = 0; i < s->width; i += LANES) {
      lanes *part = (lanes *)&edges[i];
      *part = ((pivot * *part - lead * *(lanes *)&s->rates[i]) * scale + rounder) - rounder;
    }
    s->w[j] = ((pivot * s->w[j] - (reach - target * s->det) * lead) * scale + rounder) - rounder;
  }

  const bool retired = s->basis[out] == NONE;
  const double step = retired ? 0 : s->duals[out] / pivot;
  for (size_t i = 0; i < s->columns; i++) s->duals[i] -= step * s->rates[i];
  s->duals[out] = retired ? fresh_dual(s) : step * s->det;
  if (!retired) s->slot[s->basis[out]] = NONE;
  s->basis[out] = (int32_t)row;
  s->slot[row] = out;
  s->det = s->whole ? pivot : 1;
  s->pivots++;
}

enum proposal { PROPOSE_FEASIBLE, PROPOSE_CONFLICT, PROPOSE_NOTHING };

/* With PROPOSE_CONFLICT, `size` rows are in conflict_rows, and if they are whole the multipliers.
 */
static enum proposal guide(struct separator *s, size_t *size) {
  const uint64_t drift_limit = 20 * s->columns + 500;
  if (s->adrift || (!s->whole && s->pivots - s->restarted_at > drift_limit)) restart(s);
  for (size_t i = 0; i < s->columns; i++) s->duals[i] = fresh_dual(s);
  for (size_t step = 0; step < 100 * s->columns + s->rows; step++) {
    const int32_t row = price(s);
    if (row == NONE) return PROPOSE_FEASIBLE;
    /* Rounding has led it astray, or an overflow has made even the padding look violated. */
    if ((size_t)row >= s->rows || s->slot[row] != NONE || !s->demands[row].sign) break;
    find_rates(s, row);
    const int32_t out = leaving_slot(s);
    if (out != NONE) {
      pivot_on(s, out, row);
      continue;
    }
    *size = 0;
    for (size_t i = 0; i <= s->columns; i++) {
      const double multiplier = i < s->columns ? -s->rates[i] : s->det;
      if (!(multiplier > 0)) continue;
      fmpz_set_si(&s->multipliers[*size], multiplier < 0x1p53 ? (slong)multiplier : 0);
      s->conflict_rows[(*size)++] = i < s->columns ? s->basis[i] : row;
    }
    return PROPOSE_CONFLICT;
  }
  return PROPOSE_NOTHING;
}

/* Entries are below 2^60 and multipliers below 2^53, so 128 bits hold these sums. */
static bool multipliers_cancel(const struct separator *s, size_t size) {
  bool strict = false;
  for (size_t k = 0; k < size; k++) {
    if (s->multipliers[k] <= 0) return false;
    strict |= s->demands[s->conflict_rows[k]].strict;
  }
  for (size_t j = 0; j < s->columns; j++) {
    int128 sum = 0;
    for (size_t k = 0; k < size; k++) {
      const uint32_t row = s->conflict_rows[k];
      sum += (int128)(s->demands[row].sign * s->multipliers[k]) * s->exact[row * s->columns + j];
    }
    if (sum != 0) return false;
  }
  return strict;
}

/* Hands `count` rows to cone_solve. `rows` may be conflict_rows itself. */
static bool solve_exactly(struct separator *s, const uint32_t *rows, size_t count, fmpz *solution,
                          struct farkas *conflict) {
  fmpz_mat_t matrix;
  fmpz_mat_init(matrix, count, s->columns);
  g_autofree bool *strict = g_new(bool, count + 1);
  for (size_t k = 0; k < count; k++) {
    strict[k] = s->demands[rows[k]].strict;
    _fmpz_vec_scalar_mul_si(fmpz_mat_entry(matrix, k, 0), &s->exact[rows[k] * s->columns],
                            s->columns, s->demands[rows[k]].sign);
  }
  fmpz *multipliers = _fmpz_vec_init(count + 1);
  const struct cone cone = {.rows = matrix, .strict = strict};
  const bool empty = cone_solve(&cone, s->budget, solution, multipliers) == CONE_EMPTY;
  *conflict = (struct farkas){0, s->conflict_rows, s->multipliers};
  for (size_t k = 0; empty && k < count; k++) {
    if (fmpz_is_zero(&multipliers[k])) continue;
    fmpz_set(&s->multipliers[conflict->size], &multipliers[k]);
    s->conflict_rows[conflict->size++] = rows[k];
  }
  _fmpz_vec_clear(multipliers, count + 1);
  fmpz_mat_clear(matrix);
  s->pivots += 20 * s->columns;
  return !empty;
}

static bool solve_all_exactly(struct separator *s, fmpz *solution, struct farkas *conflict) {
  g_autofree uint32_t *active = g_new(uint32_t, s->rows + 1);
  size_t count = 0;
  for (uint32_t row = 0; row < s->rows; row++)
    if (s->demands[row].sign) active[count++] = row;
  s->adrift = true;
  s->suspect = !solve_exactly(s, active, count, solution, conflict);
  if (s->suspect) return false;
  for (size_t j = 0; j < s->columns; j++) s->w[j] = s->unguided ? 0 : fmpz_get_d(&solution[j]);
  price(s);
  return true;
}

bool separator_check(struct separator *s, struct farkas *conflict) {
  if (!s->suspect) return true;
  size_t size = 0;
  const enum proposal proposal = s->unguided ? PROPOSE_NOTHING : guide(s, &size);
  if (proposal == PROPOSE_FEASIBLE) {
    s->suspect = false;
    return true;
  }
  if (proposal == PROPOSE_CONFLICT && s->whole && multipliers_cancel(s, size)) {
    *conflict = (struct farkas){size, s->conflict_rows, s->multipliers};
    return false;
  }
  fmpz *solution = _fmpz_vec_init(s->columns);
  const bool feasible = (proposal != PROPOSE_CONFLICT ||
                         solve_exactly(s, s->conflict_rows, size, solution, conflict)) &&
                        solve_all_exactly(s, solution, conflict);
  _fmpz_vec_clear(solution, s->columns);
  return feasible;
}

static bool satisfies_all(const struct separator *s, const fmpz *solution) {
  g_auto(fmpz) product = 0;
  for (size_t row = 0; row < s->rows; row++) {
    if (!s->demands[row].sign) continue;
    _fmpz_vec_dot(&product, &s->exact[row * s->columns], solution, s->columns);
    if (fmpz_sgn(&product) * s->demands[row].sign < s->demands[row].strict) return false;
  }
  return true;
}

bool separator_solve(struct separator *s, fmpz *solution, struct farkas *conflict) {
  if (!separator_check(s, conflict)) return false;
  const double scale = s->whole ? 1 : 0x1p40;
  for (size_t j = 0; j < s->columns; j++)
    fmpz_set_d(&solution[j], isfinite(s->w[j] * scale) ? s->w[j] * scale : 0);
  return satisfies_all(s, solution) || solve_all_exactly(s, solution, conflict);
}

double separator_weight(const struct separator *s, size_t column) { return s->w[column]; }

double separator_product(const struct separator *s, uint32_t row) { return s->product[row]; }

uint64_t separator_pivots(const struct separator *s) { return s->pivots; }
