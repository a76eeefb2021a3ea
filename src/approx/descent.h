/* Improves the profiles and directions of a given number of ridges.
 *
 * D ridges with a largest miss e need about D max(1, load) / (room - e) sums. The objective is a
 * smooth stand-in for the logarithm of that, with the p-norm of the misses in place of e. */
#pragma once

#include "approx/corridor.h"

/* Damped Gauss-Newton steps, for p a power of two. Snapped directions stay. Returns the objective.
 */
double descend(struct ridges *ridges, struct corridor *corridor, unsigned p);

/* Halves the pieces of the profiles where a new knot promises most. False if it adds none. */
bool add_knots(struct ridges *ridges, const struct corridor *corridor, unsigned p);
