/* Steps 1 to 3 of the proof, taken once for all pairs.
 *
 * An input's value goes with its rank. Ranks k-1 and k, counted from 0, hold the pair, at
 * h = floor(3p/4)/p. Each rank above has floor(9q/10)/q and each below floor(q/4)/q, for a prime q
 * of its own. In the scaled gates no q divides a weight on an input, and p divides no nonzero a_i
 * or a_i + a_j. So however the inputs are ranked, the inputs' part of a gate's sum is an integer
 * only if the gate contains no input, or just the pair, with a_i = -a_j. Any other gate, with m
 * inputs, is at least Q^-m from switching, where Q is the largest prime, and rho, delta and gamma
 * are powers of ten too small to cover that distance. */
#pragma once

#include "coverage/scaled.h"

struct steps {
  size_t n, k;
  fmpq *levels; /* by rank, descending; all lie strictly between 0 and 1 */
  fmpq radius;  /* serves as both rho and delta */
  fmpq gamma;
};

/* False if the budget ran out. Either way, steps_clear releases the steps. */
bool steps_choose(struct steps *steps, const struct scaled_gate *gates, size_t count, size_t n,
                  size_t k, const struct wta_budget *budget);
void steps_clear(struct steps *steps);
