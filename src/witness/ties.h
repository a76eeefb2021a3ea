#pragma once

#include "wta/problem.h"

/* Whether one of two tied inputs must win and the other lose. */
static inline bool breaks_ties(const struct wta_problem *problem) {
  return problem->ties == WTA_TIES_FIRST || problem->ties == WTA_TIES_LAST;
}
