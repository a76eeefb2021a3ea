/* A sum of ridge functions: piecewise linear profiles, each along a direction of its own.
 *
 * Cutting a profile where it crosses multiples of 1/k gives parallel half-spaces, and moves it by
 * at most 1/2k. So D ridges that keep `room` away from both walls of the corridor need only
 * k > D / (2 room). Points here lie in [-1, 1]^m, and so do their projections. */
#pragma once

#include "approx/design.h"

enum { MOST_RIDGES = 64, MOST_KNOTS = 257 };

struct ridge {
  double direction[WTA_MAX_VARIABLES]; /* the magnitudes add up to 1 */
  slong whole[WTA_MAX_VARIABLES];      /* a multiple of it, once the ridges are snapped */
  size_t knots;
  double places[MOST_KNOTS], values[MOST_KNOTS]; /* the places rise from -1 to 1 */
};

struct ridges {
  size_t size;
  bool snapped;
  struct ridge at[MOST_RIDGES];
};

/* Where a point falls on a profile: `share` of the way from a knot to the next. */
struct spot {
  size_t knot;
  double place, share;
};

static inline double project(const double *direction, const double *point) {
  double place = 0;
  for (size_t i = 0; i < WTA_MAX_VARIABLES; i++) place += direction[i] * point[i];
  return place;
}

static inline struct spot ridge_spot(const struct ridge *ridge, const double *point) {
  const double place = project(ridge->direction, point), *places = ridge->places;
  size_t knot = 0;
  for (size_t size = ridge->knots - 1; size > 1; size -= size / 2)
    knot += places[knot + size / 2] <= place ? size / 2 : 0;
  return (struct spot){knot, place, (place - places[knot]) / (places[knot + 1] - places[knot])};
}

static inline double ridge_value(const struct ridge *ridge, struct spot spot) {
  const double *value = &ridge->values[spot.knot];
  return value[0] + spot.share * (value[1] - value[0]);
}

void direction_normalise(double *direction);
void ridges_copy(struct ridges *to, const struct ridges *from);
double ridges_value(const struct ridges *ridges, const double *point);
size_t ridges_knots(const struct ridges *ridges);
/* The total variation of a profile. */
double ridge_variation(const struct ridge *ridge);
/* The sum of the middles between the two ends of each profile. */
double ridges_offset(const struct ridges *ridges);
/* The number of sums divided by 2k, for large k, were it not that there are at least 2k. */
double ridges_load(const struct ridges *ridges);

/* Turns each direction into the shortest whole one that is within `tolerance` of it. */
void ridges_snap(struct ridges *ridges, double tolerance);
/* Cuts snapped ridges. Each profile may be cut at any offset, as long as the offsets add up to a
 * level: this takes the one of a few random choices that needs the fewest sums. The design has no
 * `cuts` if there would be more than WTA_MAX_APPROX_SUMS. */
struct design ridges_cut(const struct ridges *ridges, size_t k, GRand *random);
/* Brings such a design one step nearer to the ridges around the point u of the unit cube, by moving
 * the nearest cut that can do so past it. False if none is near. */
bool ridges_nudge(const struct ridges *ridges, struct design *design, const double *u);
