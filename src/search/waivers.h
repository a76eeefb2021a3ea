/* One output, for the annealer: the samples that must be waived for the rest to be separable.
 *
 * Each waiver keeps the infeasible set that called for it, and stands until a move touches that
 * set. A sample's cost rises while it stays waived, so that no point can be given up for good. */
#pragma once

#include "search/planes.h"
#include "solver/separator.h"

enum { MOST_WAIVERS = 64, MOST_WITNESSES = 29 };

struct waiver {
  uint16_t sample, size, witnesses[MOST_WITNESSES];
  bool doubtful; /* one of the witnesses has been waived since */
};

struct waivers {
  const struct planes *planes;
  size_t gate, columns;
  size_t *signal; /* of each column */
  struct separator *separator;
  int8_t labels[MOST_SAMPLES];
  float costs[MOST_SAMPLES];
  struct waiver now[MOST_WAIVERS], before[MOST_WAIVERS];
  size_t count, count_before;
  bool flips_entered;
};

void waivers_init(struct waivers *waivers, const struct planes *planes, size_t gate,
                  const struct wta_budget *budget);
void waivers_clear(struct waivers *waivers);

/* Takes in the planes' newest sample. */
void waivers_add_sample(struct waivers *waivers);

/* After a move: lifts the waivers that it touches. */
void waivers_lift(struct waivers *waivers);
/* Waives samples until the rest is separable, or until that has cost more than `allowance`.
 * Returns what is left of it, which is negative in the second case. */
double waivers_settle(struct waivers *waivers, double allowance);
/* After the move is undone: goes back to the waivers before it. */
void waivers_undo(struct waivers *waivers);

double waivers_cost(const struct waivers *waivers);
/* Raises the costs of the waived samples, and with `fade` first lowers all the others'. */
void waivers_press(struct waivers *waivers, bool fade);

/* With no waivers, writes the gate's row of the weights. */
void waivers_solve(struct waivers *waivers, fmpz *weights);
