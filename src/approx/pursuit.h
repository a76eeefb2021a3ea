/* The fit for a function of several variables, by projection pursuit: add the direction that
 * explains most of what is left, improve all the ridges together, and stop when one more direction
 * costs more sums than it saves. */
#pragma once

#include "approx/corridor.h"

struct fit {
  struct ridges ridges; /* snapped */
  double miss;          /* the largest that was found; the fit is of use if it is below the room */
};

/* The fit that promises the fewest sums, or else the closest. The caller frees it with g_free. */
struct fit *pursue(struct corridor *corridor);
/* Brings down the largest miss, with the ridges that there are. */
void polish(struct fit *fit, struct corridor *corridor);
