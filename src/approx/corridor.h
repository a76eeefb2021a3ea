/* What the ridges must add up to. The output g(x) is within eps of h just when x lies between the
 * walls g^-1(h - eps) and g^-1(h + eps); a wall is missing where h is within eps of 0 or 1.
 *
 * `room` is half the least width. A post marks the values that keep that far from both walls at one
 * point, so a fit whose largest miss is e keeps room - e from the walls everywhere. The fit is
 * trained on a few posts, and those of a larger pool join them when it misses them badly. */
#pragma once

#include "approx/ridges.h"

struct post {
  double point[WTA_MAX_VARIABLES]; /* in [-1, 1], and 0 where the target does not vary */
  double low, high;
};

struct corridor {
  const struct wta_target *target;
  const struct wta_budget *budget;
  double eps, room;
  GArray *posts, *pool;
  GRand *random;
  double work; /* roughly, the arithmetic operations spent so far; effort is measured by it */
  struct probe probe;
  double *warped; /* g at evenly spaced arguments */
};

struct corridor *corridor_new(const struct wta_target *target, const struct warp *warp, double eps,
                              const struct wta_budget *budget);
void corridor_free(struct corridor *corridor);

/* By how much `value` is above the post, or below it if negative. */
static inline double post_miss(const struct post *post, double value) {
  const double above = value - post->high, below = post->low - value;
  return above > below ? MAX(above, 0) : -MAX(below, 0);
}

/* Looks for the points where the fit is worst, and adds those that are worse than any post. Returns
 * the largest miss, and sets `known` to the largest at the posts that there were before. */
double corridor_challenge(struct corridor *corridor, const struct ridges *ridges, double *known);
/* Adds a post at the point u of the unit cube, if the target has a value there. */
void corridor_add(struct corridor *corridor, const double *u);

typedef struct corridor corridor_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(corridor_t, corridor_free)
