/* A second way to find weights for a plan, which can never refute one.
 *
 * Random moves change the hidden gates (planes.h). The outputs are left to linear programming, and
 * the energy is the cost of the samples that they must give up (waivers.h). At energy zero, a point
 * on which the circuit fails joins the samples. */
#pragma once

#include "search/plan.h"

#include <flint/fmpz_mat.h>

struct annealer;

bool annealing_applies(const struct question *question, const struct plan *plan);

struct annealer *annealer_new(const struct question *question, const struct plan *plan,
                              unsigned seed, const struct wta_budget *budget);
void annealer_free(struct annealer *annealer);

/* Goes on for about `effort` pivots. Returns weights that fit the whole pool, or NULL. */
const fmpz_mat_struct *annealer_run(struct annealer *annealer, uint64_t effort);
