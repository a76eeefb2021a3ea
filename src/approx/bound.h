/* Whether a staircase stays within eps of its target. This is the part of `approx` to be trusted:
 * it knows nothing of the fit, and floating point only chooses where to split. */
#pragma once

#include "approx/staircase.h"

struct effort {
  size_t boxes;      /* give up after so many */
  size_t tightening; /* how many may go into bringing the bound near the largest error */
  const struct wta_budget *budget;
  /* If not 0, leave a box once its bound is below eps (1 + 1/this). That seldom proves anything,
   * but it soon finds a point where the error is well above eps. */
  slong haste;
};

struct verdict {
  enum wta_approx_status status;
  fmpq bound;                /* if WITHIN: at least every error, and below eps */
  fmpq u[WTA_MAX_VARIABLES]; /* otherwise: a point with too large an error, or where it stopped */
  size_t boxes;              /* that it looked at */
};

#define NO_VERDICT                                                                                 \
  ((struct verdict){                                                                               \
      WTA_APPROX_UNDECIDED, RATIONAL(0), {RATIONAL(0), RATIONAL(0), RATIONAL(0), RATIONAL(0)}, 0})

void verdict_clear(struct verdict *verdict);

/* Needs 0 < eps <= 1. */
struct verdict bound_error(const struct staircase *staircase, const struct wta_target *target,
                           const fmpq *eps, struct effort effort);

typedef struct verdict verdict_t;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(verdict_t, verdict_clear)
