/* A smooth stand-in for "the weights fit", which can only guide a search.
 *
 * Let each gate be on with the probability 1 / (1 + e^-sum). The loss is the sum, over some sample
 * points, of -log of the probability that all outputs are right, plus a penalty on the size of the
 * weights. It tends to 0 with the penalty just if the samples can be fitted. Hidden gates stay
 * binary, as every combination of their values is summed over; so there can be only a few.
 *
 * Weights are laid out as in pool.h, but signals are centred: an input runs about 0, in units of
 * one step or an eighth of its range, and a gate's value is 1 or -1. */
#pragma once

#include "search/pool.h"

enum { MOST_BLURRED_GATES = 6, MOST_BLURRED_WEIGHTS = 400 };

struct blur {
  const struct pool *pool;
  const struct plan *plan;
  size_t width, size; /* how many weights one gate has, and all */
  bool *reads;        /* by weight: whether it may be other than 0 */
  size_t drawn;       /* how many samples there are to begin with */
  double penalty;
  uint64_t work; /* so far, in about the time of a pivot */

  /* Private. */
  size_t hidden, stressed, room;
  uint8_t order[MAX_GATES]; /* the hidden gates, then the outputs */
  float *centres, *units;   /* by input */
  float *blocks;            /* the samples, a few to a block: their signals, then their labels */
  float *scratch;
};

/* For a plan that annealing applies to: whether it is small enough. */
bool blur_applies(const struct question *question, const struct plan *plan);

/* Draws the samples from the pool's most telling points. */
struct blur *blur_new(const struct question *question, const struct plan *plan, GRand *random);
void blur_free(struct blur *blur);

/* Adds a sample, which may be one already. Only so many are kept, and the oldest goes. */
void blur_stress(struct blur *blur, uint32_t point);

double blur_loss(struct blur *blur, const double *weights, double *gradient);

/* Nearly the same gates, with integer weights on the pool's own signals. */
void blur_round(const struct blur *blur, const double *weights, fmpz_mat_t rounded);
/* The hidden gates whose planes pass further than `margin` from the point, whatever the others do.
 * Their values go to `on`. */
gate_set blur_sure_gates(const struct blur *blur, const double *weights, uint32_t point,
                         double margin, gate_set *on);
