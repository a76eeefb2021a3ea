#include "approx/descent.h"

#include <math.h>

enum { MOST_STEPS = 40, KNOTS_IN_ALL = 1200, MOST_ENTRIES = MOST_RIDGES * (2 + WTA_MAX_VARIABLES) };

/* The part of the room that a good fit leaves for the steps, which sets what a miss costs. */
static const double LEFT_OVER = 0.75;
/* What the load costs even where k alone decides the size, so that idle profiles stay flat. */
static const double LOAD_TAX = 0.01;

/* x^(p - 2), for p a power of two. */
static double weight_of(double x, unsigned p) {
  double weight = 1;
  for (; p > 2; p /= 2) weight = weight * weight * x * x;
  return weight;
}

/* The p-norm of the misses, kept a little above 0. Sets `misses` to them. */
static double norm_of(const struct ridges *ridges, const struct corridor *corridor, unsigned p,
                      double *misses) {
  const struct post *posts = (const struct post *)corridor->posts->data;
  const size_t count = corridor->posts->len;
  const double least = corridor->room / 1000;
  double largest = least, sum = 0;
  for (size_t s = 0; s < count; s++) {
    misses[s] = post_miss(&posts[s], ridges_value(ridges, posts[s].point));
    largest = MAX(largest, fabs(misses[s]));
  }
  for (size_t s = 0; s < count; s++) {
    const double x = misses[s] / largest;
    if (p <= 4 || fabs(x) > 0.1) sum += weight_of(x, p) * x * x;
  }
  return largest * pow(sum / (double)count + pow(least / largest, p), 1.0 / p);
}

static double objective(const struct ridges *ridges, struct corridor *corridor, unsigned p,
                        double *misses) {
  const double load = ridges_load(ridges);
  corridor->work += 10 * (double)ridges->size * corridor->posts->len;
  return norm_of(ridges, corridor, p, misses) / (LEFT_OVER * corridor->room) +
         log1p(pow(load, 16)) / 16 + LOAD_TAX * load;
}

/* The unknowns are, for each ridge, its values and then its direction. */
struct system {
  size_t size, turning; /* unknowns in all, and in one direction */
  size_t first[MOST_RIDGES];
  double *matrix, *factor; /* lower triangles, by rows */
  double *gradient, *scale, *step;
};

struct entries {
  size_t size;
  size_t index[MOST_ENTRIES]; /* rising */
  double value[MOST_ENTRIES];
};

static void system_init(struct system *system, const struct ridges *ridges, size_t variables) {
  *system = (struct system){.turning = ridges->snapped ? 0 : variables};
  for (size_t r = 0; r < ridges->size; r++) {
    system->first[r] = system->size;
    system->size += ridges->at[r].knots + system->turning;
  }
  const size_t n = system->size;
  system->matrix = g_new0(double, 2 * n * n + 3 * n + 1);
  system->gradient = system->matrix + n * n;
  system->scale = system->gradient + n;
  system->step = system->scale + n;
  system->factor = system->step + n;
}

static void push(struct entries *entries, size_t index, double value) {
  entries->index[entries->size] = index;
  entries->value[entries->size++] = value;
}

static void add_term(struct system *system, const struct entries *entries, double slope,
                     double curvature) {
  for (size_t a = 0; a < entries->size; a++) {
    system->gradient[entries->index[a]] += slope * entries->value[a];
    double *row = &system->matrix[entries->index[a] * system->size];
    const double factor = curvature * entries->value[a];
    for (size_t b = 0; factor != 0 && b <= a; b++)
      row[entries->index[b]] += factor * entries->value[b];
  }
}

/* How the sum of the ridges at a point changes with each unknown. */
static void differentiate(struct entries *entries, const struct system *system,
                          const struct ridges *ridges, const double *point) {
  entries->size = 0;
  for (size_t r = 0; r < ridges->size; r++) {
    const struct ridge *ridge = &ridges->at[r];
    const struct spot spot = ridge_spot(ridge, point);
    const size_t j = spot.knot;
    push(entries, system->first[r] + j, 1 - spot.share);
    push(entries, system->first[r] + j + 1, spot.share);
    const double slope =
        (ridge->values[j + 1] - ridge->values[j]) / (ridge->places[j + 1] - ridge->places[j]);
    for (size_t i = 0; i < system->turning; i++) {
      const double sign = (ridge->direction[i] > 0) - (ridge->direction[i] < 0);
      push(entries, system->first[r] + ridge->knots + i, slope * (point[i] - sign * spot.place));
    }
  }
}

static void add_misses(struct system *system, const struct ridges *ridges,
                       struct corridor *corridor, unsigned p, double *misses) {
  const double norm = norm_of(ridges, corridor, p, misses);
  const double unit = 1 / (norm * corridor->posts->len * LEFT_OVER * corridor->room);
  struct entries entries;
  for (guint s = 0; s < corridor->posts->len; s++) {
    if (s % 256 == 0 && wta_budget_spent(corridor->budget)) return;
    differentiate(&entries, system, ridges, g_array_index(corridor->posts, struct post, s).point);
    for (size_t e = 0; e < entries.size; e++)
      system->scale[entries.index[e]] += unit * entries.value[e] * entries.value[e];
    if (misses[s] == 0 || (p > 4 && fabs(misses[s]) < 0.1 * norm)) continue;
    const double weight = weight_of(misses[s] / norm, p);
    if (weight < 1e-3) continue;
    add_term(system, &entries, unit * weight * misses[s], unit * weight * (p - 1));
    corridor->work += (double)(entries.size * entries.size) / 2;
  }
  for (size_t i = 0; i < system->size; i++) system->scale[i] += unit;
}

/* Each magnitude in the load is replaced by a parabola that lies above it. */
static void add_load(struct system *system, const struct ridges *ridges, double room) {
  const double load = ridges_load(ridges), power = pow(load, 15);
  const double price = power / (1 + power * load) + LOAD_TAX, blunt = room / 100;
  struct entries ends = {0}, piece;
  for (size_t r = 0; r < ridges->size; r++) {
    const struct ridge *ridge = &ridges->at[r];
    push(&ends, system->first[r], 0.5);
    push(&ends, system->first[r] + ridge->knots - 1, 0.5);
    for (size_t j = 0; j + 1 < ridge->knots; j++) {
      piece.size = 0;
      push(&piece, system->first[r] + j, -1);
      push(&piece, system->first[r] + j + 1, 1);
      const double rise = ridge->values[j + 1] - ridge->values[j];
      const double curvature = price / 2 / hypot(rise, blunt);
      add_term(system, &piece, curvature * rise, curvature);
    }
  }
  const double offset = ridges_offset(ridges), curvature = price / hypot(offset, blunt);
  add_term(system, &ends, curvature * offset, curvature);
}

static double dot(const double *a, const double *b, size_t size) {
  double sums[4] = {0};
  size_t i = 0;
  for (; i + 4 <= size; i += 4)
    for (size_t lane = 0; lane < 4; lane++) sums[lane] += a[i + lane] * b[i + lane];
  for (; i < size; i++) sums[0] += a[i] * b[i];
  return sums[0] + sums[1] + sums[2] + sums[3];
}

/* (matrix + damping * scale) step = -gradient, by Cholesky's method. */
static bool solve(struct system *system, double damping, const struct wta_budget *budget) {
  const size_t n = system->size;
  double *factor = system->factor, *step = system->step;
  for (size_t i = 0; i < n; i++) {
    if (i % 64 == 63 && wta_budget_spent(budget)) return false;
    double *row = &factor[i * n];
    for (size_t j = 0; j < i; j++)
      row[j] = (system->matrix[i * n + j] - dot(row, &factor[j * n], j)) / factor[j * n + j];
    const double pivot = system->matrix[i * n + i] + damping * system->scale[i] - dot(row, row, i);
    if (!(pivot > 0)) return false;
    row[i] = sqrt(pivot);
    step[i] = (-system->gradient[i] - dot(row, step, i)) / row[i];
  }
  for (size_t i = n; i-- > 0;) {
    step[i] /= factor[i * n + i];
    for (size_t j = 0; j < i; j++) step[j] -= factor[i * n + j] * step[i];
  }
  return true;
}

static void move(struct ridges *to, const struct ridges *from, const struct system *system,
                 double length) {
  ridges_copy(to, from);
  for (size_t r = 0; r < to->size; r++) {
    struct ridge *ridge = &to->at[r];
    const double *step = &system->step[system->first[r]];
    for (size_t j = 0; j < ridge->knots; j++) ridge->values[j] += length * step[j];
    for (size_t i = 0; i < system->turning; i++)
      ridge->direction[i] += length * step[ridge->knots + i];
    direction_normalise(ridge->direction);
  }
}

/* Doubles or halves the step while that helps. Returns its length, or 0 if none lowers `value`. */
static double search_line(struct ridges *ridges, const struct system *system,
                          struct corridor *corridor, unsigned p, double *misses, double *value) {
  g_autofree struct ridges *trial = g_new(struct ridges, 1);
  double best = 0;
  for (int power = 0; power > -3 && power<5; power += best> 0 ? 1 : -1) {
    move(trial, ridges, system, ldexp(1, power));
    const double next = objective(trial, corridor, p, misses);
    if (!(next < *value) && best > 0) break;
    if (!(next < *value)) continue;
    *value = next;
    best = ldexp(1, power);
    if (power < 0) break;
  }
  if (best == 0) return 0;
  move(trial, ridges, system, best);
  ridges_copy(ridges, trial);
  return best;
}

double descend(struct ridges *ridges, struct corridor *corridor, unsigned p) {
  g_autofree double *misses = g_new(double, corridor->posts->len);
  struct system system;
  system_init(&system, ridges, corridor->target->variables);
  const size_t n = system.size;
  double value = objective(ridges, corridor, p, misses), damping = 0.01 * p;
  for (int step = 0, idle = 0; step < MOST_STEPS && idle < 3; step++) {
    memset(system.matrix, 0, (n * n + 2 * n) * sizeof(double));
    add_misses(&system, ridges, corridor, p, misses);
    if (wta_budget_spent(corridor->budget)) break;
    add_load(&system, ridges, corridor->room);
    corridor->work += (double)(n * n * n) / 12;
    const double before = value;
    const double length = solve(&system, damping, corridor->budget)
                              ? search_line(ridges, &system, corridor, p, misses, &value)
                              : 0;
    damping = fmax(damping * (length >= 1 ? 0.25 : length > 0 ? 3 : 20), 1e-7);
    idle = before - value < 0.0015 * value + 1e-4 ? idle + 1 : 0;
  }
  g_free(system.matrix);
  return value;
}

/* What a hat function on one piece could take off the weighted squares of the misses. */
struct hat {
  double along, square;
};

static double gain_of(struct hat hat) {
  return hat.square > 0 ? hat.along * hat.along / hat.square : 0;
}

static void halve_piece(struct ridge *ridge, size_t j) {
  double *lists[] = {ridge->places, ridge->values};
  for (size_t l = 0; l < G_N_ELEMENTS(lists); l++) {
    memmove(&lists[l][j + 1], &lists[l][j], (ridge->knots - j) * sizeof(double));
    lists[l][j + 1] = (lists[l][j] + lists[l][j + 2]) / 2;
  }
  ridge->knots++;
}

bool add_knots(struct ridges *ridges, const struct corridor *corridor, unsigned p) {
  g_autofree double *misses = g_new(double, corridor->posts->len);
  g_autofree struct hat *hats = g_new0(struct hat, ridges->size * MOST_KNOTS);
  const double norm = norm_of(ridges, corridor, p, misses);
  for (guint s = 0; s < corridor->posts->len; s++) {
    const double weight = weight_of(misses[s] / norm, p);
    for (size_t r = 0; r < ridges->size; r++) {
      const struct spot spot =
          ridge_spot(&ridges->at[r], g_array_index(corridor->posts, struct post, s).point);
      const double height =
          0.5 - fabs(2 * spot.share - 1); /* less its mean, which the knots give */
      hats[r * MOST_KNOTS + spot.knot].along += weight * height * misses[s];
      hats[r * MOST_KNOTS + spot.knot].square += weight * height * height;
    }
  }
  double best = 0;
  const size_t knots = ridges_knots(ridges);
  size_t added = 0;
  for (size_t h = 0; h < ridges->size * MOST_KNOTS; h++) best = fmax(best, gain_of(hats[h]));
  for (size_t r = 0; r < ridges->size; r++) {
    struct ridge *ridge = &ridges->at[r];
    for (size_t j = ridge->knots - 1; j-- > 0;) {
      if (gain_of(hats[r * MOST_KNOTS + j]) <= best / 20 || ridge->knots == MOST_KNOTS ||
          knots + added >= KNOTS_IN_ALL || ridge->places[j + 1] - ridge->places[j] < 0x1p-40)
        continue;
      halve_piece(ridge, j);
      added++;
    }
  }
  return added > 0;
}
