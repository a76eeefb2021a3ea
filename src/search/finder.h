/* A worker's heuristics: a team for each case that it has met, one for a whole circuit of the size
 * being decided, and in a sweep one for sizes above that, which brings the upper bound down
 * meanwhile. */
#pragma once

#include "search/tree.h"

struct finder;

struct finder *finder_new(const struct question *question, unsigned seed);
void finder_free(struct finder *finder);

/* Each returns weights that fit, or NULL. They are valid until the next call. */
const fmpz_mat_struct *finder_try_case(struct finder *finder, const struct case_node *node,
                                       uint64_t effort);
/* Tries complete plans of `least` to `most` gates in turn, and sets `plan` to the one that fits.
 * Calls with and without `above` go on separately. */
const fmpz_mat_struct *finder_try_sizes(struct finder *finder, size_t least, size_t most,
                                        bool above, uint64_t effort,
                                        const struct wta_budget *budget, struct plan *plan);
