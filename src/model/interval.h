/* Interval arithmetic with rational ends. Arithmetic is exact while the numbers stay short, and Arb
 * rounds everything else outward. Exact ends are what shows that sqrt(z - 1/10) is defined on
 * [1/10, 1], or that 1/(3z - 1) is not at 1/3; a ball always sticks out a little. */
#pragma once

#include "model/expression.h"

struct interval {
  fmpq low, high;
};

struct interval *intervals_new(size_t size); /* all [0, 0] */
void intervals_free(struct interval *intervals, size_t size);

enum definedness {
  DEFINED,   /* at every point of the box */
  UNDEFINED, /* at every point of the box */
  DOUBTFUL,  /* neither was shown, or the values are too large to hold */
};

/* `box` has an interval for each variable. If the result is DEFINED, `range` holds every value on
 * the box; otherwise `culprit` is the step in question. */
enum definedness expression_range(const struct expression *expression, const struct interval *box,
                                  struct interval *range, const struct step **culprit);
