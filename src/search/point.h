/* The points on which the solver works: those of a pool, limit inputs, and counterexamples.
 *
 * A limit input is a list of vectors, its levels, each infinitely smaller than the one before. The
 * bias and the earlier gates join a sum at the `standard` level, and the sum has the sign of its
 * first level that is not zero. An ordinary point has one level.
 *
 * For each pair i < j of inputs there are three limit inputs, numbered 3t, 3t+1 and 3t+2 for the
 * t-th pair: i just beats j, j just beats i, and they tie. They differ in one level only. On
 * the reals they are far from the origin, and where near ones are needed too, those follow. */
#pragma once

#include "search/plan.h"

struct point {
  size_t inputs, levels, standard;
  fmpz *coordinates; /* by level; for a pool, scaled as it scales them */
  fmpz unit;         /* the coordinates' common denominator */
  output_set on, off;
};

void point_load(struct point *point, const struct question *question, uint32_t number);
/* An ordinary point of a k-WTA problem. */
void point_from_vector(struct point *point, const struct question *question,
                       const struct wta_vector *vector);
void point_clear(struct point *point);

/* How many points have a number. */
size_t point_count(const struct question *question);

/* Two limit inputs, one level apart, that the outputs must tell apart. */
struct twins {
  uint32_t points[2];
};

/* Those that matter to the outputs of the plan. */
GArray *limit_twins(const struct question *question, const struct plan *plan);

/* The line of a proof that declares the point. */
void point_print(const struct point *point, const struct question *question, GString *text);
