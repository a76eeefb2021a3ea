/* Evaluating weights on a whole pool. */
#include "search/pool.h"

#include "solver/lanes.h"

#include <math.h>

gate_set pool_evaluate(const struct pool *pool, const struct plan *plan, size_t point,
                       const fmpz_mat_t weights) {
  const size_t n = pool->inputs;
  fmpz *signals = _fmpz_vec_init(weights->c);
  pool_scaled(pool, point, signals);
  signals[n] = 1;
  g_auto(fmpz) sum = 0;
  gate_set values = 0;
  for (size_t g = 0; g < plan->size; g++) {
    _fmpz_vec_dot(&sum, fmpz_mat_entry(weights, g, 0), signals, n + 1 + g);
    if (g < plan->free) fmpz_set_si(&sum, pool_label(pool, point, plan->gates[g].outputs));
    signals[n + 1 + g] = fmpz_sgn(&sum) >= 0;
    values |= (gate_set)signals[n + 1 + g] << g;
  }
  _fmpz_vec_clear(signals, weights->c);
  return values;
}

/* Starts anywhere, and takes the best of the first few errors. */
static bool find_error_slowly(const struct pool *pool, const struct plan *plan,
                              const fmpz_mat_t weights, uint32_t noise, uint32_t *point) {
  size_t earliest = plan->size;
  for (size_t seen = 0; seen < pool->size && (earliest == plan->size || seen % POOL_CHUNK);
       seen++) {
    const size_t p = (seen + noise) % pool->size;
    const gate_set values = pool_evaluate(pool, plan, p, weights);
    for (size_t g = 0; g < earliest; g++) {
      if (pool_label(pool, p, plan->gates[g].outputs) != (has(values, g) ? -1 : 1)) continue;
      earliest = g;
      *point = (uint32_t)p;
    }
  }
  return earliest < plan->size;
}

struct error {
  size_t gate;
  float priority;
  double merit;
  uint32_t point;
};

struct scan {
  const struct pool *pool;
  const struct plan *plan;
  const double *weights;
  size_t width; /* of a row of weights */
  enum purpose purpose;
  uint32_t noise;
  float (*values)[POOL_CHUNK]; /* by gate */
  struct error best;
};

static void consider(struct scan *scan, size_t gate, size_t point, double sum) {
  const uint32_t tiebreak = ((uint32_t)point + scan->noise) * 2654435761U;
  const double violation = fabs(sum + 0.5) + tiebreak * 0x1p-33;
  const struct error error = {gate, scan->pool->priority[scan->purpose][point],
                              scan->purpose == TO_FIND ? violation : -violation, (uint32_t)point};
  const struct error *best = &scan->best;
  if (gate < best->gate || error.priority > best->priority ||
      (error.priority == best->priority && error.merit > best->merit))
    scan->best = error;
}

VECTORIZED static void scan_chunk(struct scan *scan, size_t start) {
  const struct pool *pool = scan->pool;
  const size_t n = pool->inputs;
  for (size_t g = 0; g < scan->plan->size && g <= scan->best.gate; g++) {
    const double *w = &scan->weights[g * scan->width];
    double sums[POOL_CHUNK];
    for (size_t p = 0; p < POOL_CHUNK; p++) sums[p] = w[n];
    for (size_t j = 0; j < n + 1 + g; j++) {
      if (j == n || w[j] == 0) continue;
      const float *signal =
          j < n ? &pool->columns[j * pool->stride + start] : scan->values[j - n - 1];
      for (size_t p = 0; p < POOL_CHUNK; p++) sums[p] += w[j] * signal[p];
    }
    for (size_t p = 0; g < scan->plan->free && p < POOL_CHUNK; p++)
      sums[p] = pool->labels[lowest(scan->plan->gates[g].outputs) * pool->stride + start + p];
    float *values = scan->values[g];
    for (size_t p = 0; p < POOL_CHUNK; p++) values[p] = (float)(sums[p] >= 0);

    for (output_set rest = scan->plan->gates[g].outputs; rest; rest &= rest - 1) {
      const int8_t *labels = &pool->labels[lowest(rest) * pool->stride + start];
      const float *priority = &pool->priority[scan->purpose][start];
      const float least = g < scan->best.gate ? 0 : scan->best.priority;
      int wrong[POOL_CHUNK], any = 0;
      for (size_t p = 0; p < POOL_CHUNK; p++)
        any |= wrong[p] = ((float)labels[p] == 1 - 2 * values[p]) & (priority[p] >= least);
      for (size_t p = 0; any && p < POOL_CHUNK; p++)
        if (wrong[p]) consider(scan, g, start + p, sums[p]);
    }
  }
}

bool pool_find_error(const struct pool *pool, const struct plan *plan, const fmpz_mat_t weights,
                     enum purpose purpose, uint32_t noise, uint32_t *point) {
  if (pool->smaller && pool_find_error(pool->smaller, plan, weights, purpose, noise, point)) {
    *point = pool->numbers_of_smaller[*point];
    return true;
  }
  /* Doubles serve only where every partial sum is an integer that they hold exactly. */
  const slong bits = FLINT_ABS(fmpz_mat_max_bits(weights));
  if (!pool->columns || bits > 52 ||
      ldexp((double)weights->c * (pool->reach + 1), (int)bits) > 0x1p52)
    return find_error_slowly(pool, plan, weights, noise, point);

  const size_t width = weights->c;
  g_autofree double *rough = g_new(double, plan->size *width);
  for (size_t g = 0; g < plan->size; g++)
    for (size_t j = 0; j < width; j++)
      rough[g * width + j] = (double)*fmpz_mat_entry(weights, g, j);
  g_autofree void *values = g_new(float, plan->size *POOL_CHUNK);
  struct scan scan = {pool, plan, rough, width, purpose, noise, values, {.gate = plan->size}};
  for (size_t start = 0; start < pool->size; start += POOL_CHUNK) scan_chunk(&scan, start);
  *point = scan.best.point;
  return scan.best.gate < plan->size;
}
