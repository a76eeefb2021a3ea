/* Affine arithmetic on Arb's balls.
 *
 * Write the points of a box as middle + t * radius, with each t_i in [-1, 1]. A form says that the
 * function's value at such a point lies in  centre + sum of slope_i * t_i,  wherever it is defined.
 * The radius of `centre` shrinks with the square of the box's size where the function is smooth. At
 * a kink or an infinite slope the form falls back to a plain interval. */
#pragma once

#include "model/expression.h"

#include <flint/arb.h>

enum { BALL_PRECISION = 64 };

struct form {
  arb_t centre; /* not finite if nothing is known */
  arb_struct slope[WTA_MAX_VARIABLES];
  double blame[WTA_MAX_VARIABLES]; /* a guess at how far each variable moves the value */
};

/* Scratch space for one expression, which must outlive it. */
struct affine;
struct affine *affine_new(const struct expression *expression);
void affine_free(struct affine *affine);

/* The form is good until the next call. */
const struct form *affine_eval(struct affine *affine, arb_srcptr middle, arb_srcptr radius);
/* Whether the last evaluation shows that the steps from `first` on have values on its whole box,
 * given that the earlier ones do. */
bool affine_shows_defined(struct affine *affine, const struct step *first);
/* Sets `range` to hold all the values of a form of this expression. */
void affine_range(arb_t range, const struct affine *affine, const struct form *form);

static inline double ball_middle(const arb_t ball) {
  return arf_get_d(arb_midref(ball), ARF_RND_DOWN);
}

typedef struct affine affine_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(affine_t, affine_free)
