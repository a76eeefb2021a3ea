/* A finite input set, listed, and the search in it for a point on which weights fail.
 *
 * The points are numbered in the order of the table's rows, or on a grid with the first input
 * changing fastest and unspecified points left out. Checkpoints refer to these numbers.
 *
 * Each column is shifted to start at 0 and scaled to coprime integers. That changes neither what a
 * gate can compute nor any Farkas multiplier of a point.
 *
 * Weights are a matrix with a row for each gate of a plan: the inputs, the bias, then the gates.
 * A gate is on where its sum is at least 0. */
#pragma once

#include "search/plan.h"

#include <flint/fmpz_mat.h>

enum purpose { TO_REFUTE, TO_FIND };

struct pool {
  size_t size, inputs, outputs;
  fmpq *shift, *scale; /* scaled = (coordinate - shift) * scale */

  /* The arrays by column are padded to `stride` entries. */
  size_t stride;
  const struct wta_table *table;
  fmpz *scaled;       /* for a table, by point */
  float *columns;     /* the scaled coordinates, if floats hold them exactly; else NULL */
  double reach;       /* the largest of those */
  int8_t *labels;     /* by output: 1 on, -1 off, 0 free */
  float *priority[2]; /* by purpose: how telling a point is likely to be */

  /* A large grid holds one of half the width, and the numbers that it gives to that one's points.
   */
  struct pool *smaller;
  uint32_t *numbers_of_smaller;
};

enum { POOL_CHUNK = 256 };

/* NULL if the budget runs out. */
struct pool *pool_new(const struct question *question, const struct wta_budget *budget);
void pool_free(struct pool *pool);

void pool_scaled(const struct pool *pool, size_t point, fmpz *coordinates);
/* With `columns`: the greatest scaled value of an input, or 1 if it is constant. */
float pool_range(const struct pool *pool, size_t input);
/* The points that are won by the least margin; all of a table's. */
GArray *pool_close_races(const struct pool *pool);
/* What a gate that is all of `outputs` must give: 1 on, -1 off, 0 anything. */
int pool_label(const struct pool *pool, size_t point, output_set outputs);

/* The value of every gate at a point. */
gate_set pool_evaluate(const struct pool *pool, const struct plan *plan, size_t point,
                       const fmpz_mat_t weights);

/* What pool_find_error takes, in about the time of a pivot. */
static inline uint64_t pool_scan_work(const struct pool *pool) { return 50 + pool->size / 32; }

/* Exact. False if the weights fit everywhere; otherwise `point` is one where they do not: with the
 * earliest gate wrong, then of the highest priority, then the nearest to being right for a
 * refutation and the farthest for a find. `noise` breaks what ties remain.
 *
 * Before all that comes a point of a smaller grid. Most cases are refuted there, far more cheaply;
 * and if not, all that was learned there still holds. */
bool pool_find_error(const struct pool *pool, const struct plan *plan, const fmpz_mat_t weights,
                     enum purpose purpose, uint32_t noise, uint32_t *point);
