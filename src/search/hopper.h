/* A third way to find weights for a plan, which can never refute one.
 *
 * It hops between the local minima of the blurred loss (blur.h), each time with one hidden gate
 * drawn anew. Near the best of them an engine looks for an exact fit: the hidden gates keep their
 * values on the points far from their planes, which leaves it little to decide. */
#pragma once

#include "search/plan.h"

#include <flint/fmpz_mat.h>

struct hopper;

/* For a plan that annealing applies to. NULL if it is too large. */
struct hopper *hopper_new(const struct question *question, const struct plan *plan, unsigned seed,
                          const struct wta_budget *budget);
void hopper_free(struct hopper *hopper);

/* Goes on for about the time of `effort` pivots. Returns weights that fit the whole pool, or NULL.
 */
const fmpz_mat_struct *hopper_run(struct hopper *hopper, uint64_t effort);
