#include "approx/ridges.h"

#include <math.h>

void direction_normalise(double *direction) {
  double norm = 0;
  for (size_t i = 0; i < WTA_MAX_VARIABLES; i++) norm += fabs(direction[i]);
  for (size_t i = 0; i < WTA_MAX_VARIABLES; i++) direction[i] /= norm;
}

void ridges_copy(struct ridges *to, const struct ridges *from) {
  memcpy(to, from, offsetof(struct ridges, at) + from->size * sizeof(struct ridge));
}

double ridges_value(const struct ridges *ridges, const double *point) {
  double value = 0;
  for (const struct ridge *ridge = ridges->at; ridge < ridges->at + ridges->size; ridge++)
    value += ridge_value(ridge, ridge_spot(ridge, point));
  return value;
}

size_t ridges_knots(const struct ridges *ridges) {
  size_t knots = 0;
  for (size_t r = 0; r < ridges->size; r++) knots += ridges->at[r].knots;
  return knots;
}

double ridge_variation(const struct ridge *ridge) {
  double variation = 0;
  for (size_t j = 1; j < ridge->knots; j++)
    variation += fabs(ridge->values[j] - ridge->values[j - 1]);
  return variation;
}

double ridges_offset(const struct ridges *ridges) {
  double offset = 0;
  for (const struct ridge *ridge = ridges->at; ridge < ridges->at + ridges->size; ridge++)
    offset += (ridge->values[0] + ridge->values[ridge->knots - 1]) / 2;
  return offset;
}

double ridges_load(const struct ridges *ridges) {
  double load = fabs(ridges_offset(ridges));
  for (size_t r = 0; r < ridges->size; r++) load += ridge_variation(&ridges->at[r]) / 2;
  return load;
}

static void snap(struct ridge *ridge, double tolerance) {
  double largest = 0, distance = INFINITY;
  for (size_t i = 0; i < WTA_MAX_VARIABLES; i++) largest = fmax(largest, fabs(ridge->direction[i]));
  for (int scale = 1; distance > tolerance; scale++) {
    distance = 0;
    for (size_t i = 0; i < WTA_MAX_VARIABLES; i++) {
      const double wanted = ridge->direction[i] / largest * scale;
      ridge->whole[i] = lround(wanted);
      distance = fmax(distance, fabs(wanted - round(wanted)) / scale);
    }
  }
  for (size_t i = 0; i < WTA_MAX_VARIABLES; i++) ridge->direction[i] = (double)ridge->whole[i];
  direction_normalise(ridge->direction);
}

void ridges_snap(struct ridges *ridges, double tolerance) {
  for (size_t r = 0; r < ridges->size; r++) snap(&ridges->at[r], tolerance);
  ridges->snapped = true;
}

/* Rounds k * profile - offset to the nearest whole number. */
static void cut_ridge(struct design *design, const struct ridge *ridge, double offset) {
  const double k = (double)design->k, slack = 1.0 / 1024; /* of a step */
  double norm = 0, sum = 0;
  for (size_t i = 0; i < WTA_MAX_VARIABLES; i++) {
    norm += fabs((double)ridge->whole[i]);
    sum += (double)ridge->whole[i];
  }
  slong level = lround(k * ridge->values[0] - offset);
  design->lowest += 2 * level;
  for (size_t j = 1; j < ridge->knots; j++) {
    const double a = k * ridge->values[j - 1] - offset, b = k * ridge->values[j] - offset;
    const double start = (ridge->places[j - 1] * norm + sum) / 2;
    const double length = (ridge->places[j] - ridge->places[j - 1]) * norm / 2;
    const slong last = lround(b), step = last > level ? 1 : -1;
    for (; level != last && design->size <= WTA_MAX_APPROX_SUMS; level += step) {
      const double edge = (double)level + (double)step / 2;
      design_step(design, ridge->whole, start + length * crossing(a, b, edge - slack),
                  start + length * crossing(a, b, edge + slack), step > 0);
    }
  }
}

static struct design cut_with(const struct ridges *ridges, size_t k, guint32 seed, bool keep) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  struct design design = design_new(k, g_rand_boolean(random), keep);
  double left = (double)design.lowest / 2;
  for (size_t r = 0; r < ridges->size; r++) {
    const double offset = r + 1 < ridges->size ? g_rand_double(random) : left;
    cut_ridge(&design, &ridges->at[r], offset);
    left -= offset;
  }
  return design;
}

struct design ridges_cut(const struct ridges *ridges, size_t k, GRand *random) {
  guint32 best = 0;
  size_t fewest = SIZE_MAX;
  for (int choice = 0; choice < 12; choice++) {
    const guint32 seed = g_rand_int(random);
    const struct design count = cut_with(ridges, k, seed, false);
    if (design_sums(&count) < fewest) fewest = design_sums(&count), best = seed;
  }
  return cut_with(ridges, k, best, fewest <= WTA_MAX_APPROX_SUMS);
}

/* How far u is inside a cut's half-space. */
static double depth_in(const struct cut *cut, const double *u) {
  double place = -(cut->from + cut->to) / 2;
  for (size_t i = 0; i < WTA_MAX_VARIABLES; i++) place += (double)cut->direction[i] * u[i];
  return cut->rising ? place : -place;
}

/* The distance to the nearer parallel cut, or 1 if there is none. */
static double spacing_at(const struct design *design, size_t c) {
  const struct cut *cuts = (const struct cut *)design->cuts->data;
  double spacing = 1;
  for (size_t other = c ? c - 1 : 1; other <= c + 1 && other < design->size; other += 2)
    if (memcmp(cuts[other].direction, cuts[c].direction, sizeof cuts->direction) == 0)
      spacing = fmin(spacing, fabs(cuts[other].from - cuts[c].from));
  return spacing;
}

bool ridges_nudge(const struct ridges *ridges, struct design *design, const double *u) {
  struct cut *cuts = (struct cut *)design->cuts->data, *nearest = NULL;
  double point[WTA_MAX_VARIABLES], level = (double)design->lowest / 2, least = 0.25, shift = 0;
  for (size_t i = 0; i < WTA_MAX_VARIABLES; i++) point[i] = 2 * u[i] - 1;
  for (size_t c = 0; c < design->size; c++) level += depth_in(&cuts[c], u) >= 0;
  const double excess = level > (double)design->k * ridges_value(ridges, point) ? 1 : -1;
  for (size_t c = 0; c < design->size; c++) {
    const double depth = excess * depth_in(&cuts[c], u), spacing = spacing_at(design, c);
    if (depth < 0 || depth >= least * spacing) continue;
    least = depth / spacing;
    nearest = &cuts[c];
    shift = (cuts[c].rising ? excess : -excess) * (2 * depth + spacing / 25);
  }
  if (!nearest) return false;
  nearest->from += shift;
  nearest->to += shift;
  return true;
}
