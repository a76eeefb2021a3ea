/* A fit, ready to become a circuit: half-spaces that each raise the gate's level by one.
 *
 * The output is g(level / k), and the level is rank - n/2, so it is a whole number for even n and a
 * half for odd n. Constant half-spaces shift it to where the fit wants it. With no half-space
 * holding the rank is at least 1, and with all of them at most n, so that
 *     n = max(2k, 2 - 2 * (lowest level), 2 * (highest level)),  rounded up to the right parity. */
#pragma once

#include "approx/target.h"
#include "model/circuit.h"

/* [direction . u >= t] if rising, and [direction . u <= t] if not, for any t from `from` to `to`.
 */
struct cut {
  slong direction[WTA_MAX_VARIABLES];
  double from, to;
  bool rising;
};

struct design {
  size_t k;
  slong lowest; /* twice the level where no cut holds */
  size_t size;  /* how many cuts there are */
  GArray *cuts; /* NULL if they are only being counted */
};

struct design design_new(size_t k, slong start, bool keep_cuts); /* `start` is twice a level */
void design_clear(struct design *design);
/* The level changes by one between `from` and `to`, going along `direction`. */
void design_step(struct design *design, const slong *direction, double from, double to,
                 bool rising);
size_t design_sums(const struct design *design);

/* Picks the simplest rational for each threshold. NULL if the budget runs out. */
struct wta_circuit *design_build(const struct design *design, const struct wta_target *target,
                                 struct warp *warp, const struct wta_budget *budget);

/* Where the line from (0, a) to (1, b) has this value, kept within [0, 1]. */
static inline double crossing(double a, double b, double value) {
  return a == b ? 0 : CLAMP((value - a) / (b - a), 0, 1);
}

typedef struct design design_t;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(design_t, design_clear)
