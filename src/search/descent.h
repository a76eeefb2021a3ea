/* Goes down the blurred loss by the BFGS method, a step at a time. */
#pragma once

#include "search/blur.h"

struct descent {
  struct blur *blur;
  double weights[MOST_BLURRED_WEIGHTS], loss;

  /* Private. */
  double gradient[MOST_BLURRED_WEIGHTS], earlier_loss;
  size_t steps;
  size_t free[MOST_BLURRED_WEIGHTS], free_count; /* the weights that may move */
  double *inverse;                               /* of the Hessian in those, as far as known */
};

void descent_init(struct descent *descent, struct blur *blur);
void descent_clear(struct descent *descent);

/* Sets out from `weights`, at the blur's present penalty. What is known of the curvature may be
 * kept if the weights have not been changed from outside. */
void descent_start(struct descent *descent, bool keep_curvature);
/* False once the loss has all but stopped falling. */
bool descent_step(struct descent *descent);
