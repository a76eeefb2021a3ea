/* The fit for a function of one variable.
 *
 * For a given k, walk along the function and change level only when forced to. No staircase on
 * those levels has fewer steps up, or fewer down, so the fewest sums are found by trying each k. */
#pragma once

#include "approx/design.h"

struct line;

/* The target may depend on `axis` alone. */
struct line *line_new(const struct wta_target *target, size_t axis, const struct warp *warp,
                      double eps, const struct wta_budget *budget);
void line_free(struct line *line);

/* The design with the fewest sums, and among those the least error. False if there is none within
 * WTA_MAX_APPROX_SUMS, or the budget runs out. */
bool line_design(struct line *line, struct design *design);
/* Takes account of a point where the last design was not shown to be good. */
void line_learn(struct line *line, double u);

typedef struct line line_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(line_t, line_free)
