/* The annealer's hidden gates: hyperplanes with small integer weights, their values on a few
 * points, and random changes to them. Signals are numbered as the columns of weights in pool.h. */
#pragma once

#include "search/pool.h"

enum { MOST_SAMPLES = 2048 };

struct planes {
  const struct pool *pool;
  const struct plan *plan;
  GRand *random;
  size_t width, samples;
  uint32_t points[MOST_SAMPLES];
  float (*signals)[MOST_SAMPLES]; /* by signal and sample */
  bool *reads;                    /* by gate and signal */
  float *weights;                 /* likewise; zero for outputs */
  float *steps;                   /* by signal: how far a move changes a weight */
  float bound;                    /* on the weights of inputs, in steps */

  /* The latest move. */
  size_t moved;
  float *before;
  gate_set flips[MOST_SAMPLES]; /* by sample: the gates whose values it changed */
  uint32_t flipped[MOST_SAMPLES], flip_count;
};

struct planes *planes_new(const struct question *question, const struct plan *plan, GRand *random);
void planes_free(struct planes *planes);

void planes_add_sample(struct planes *planes, uint32_t point);

/* Changes one hidden gate, mostly so as to flip it at `target`. Returns by how many steps the
 * weights on its inputs grew. */
float planes_move(struct planes *planes, size_t target);
/* Takes the move back, but leaves the list of its flips. */
void planes_undo(struct planes *planes);
