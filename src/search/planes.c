#include "search/planes.h"

#include "solver/lanes.h"

#include <math.h>

/* Inputs with a short range take longer steps, so that all count alike. */
static void choose_steps(struct planes *p) {
  const struct pool *pool = p->pool;
  for (size_t j = 0; j < p->width; j++) {
    const float range = j < pool->inputs ? pool_range(pool, j) : 16;
    p->steps[j] = pool->table ? MAX(1, floorf((float)pool->reach / range)) : 1;
  }
}

struct planes *planes_new(const struct question *question, const struct plan *plan, GRand *random) {
  const size_t n = question->inputs, width = n + 1 + plan->size, cells = plan->size * width;
  struct planes *p = g_new0(struct planes, 1);
  p->pool = question->pool;
  p->plan = plan;
  p->random = random;
  p->width = width;
  p->signals = g_malloc0(width * sizeof *p->signals);
  p->reads = plan_guessed_reads(question, plan);
  p->weights = g_new0(float, cells + 2 * width);
  p->steps = p->weights + cells;
  p->before = p->steps + width;
  choose_steps(p);
  return p;
}

void planes_free(struct planes *p) {
  if (!p) return;
  g_free(p->signals);
  g_free(p->reads);
  g_free(p->weights);
  g_free(p);
}

static float *values_of(const struct planes *p, size_t gate) {
  return p->signals[p->pool->inputs + 1 + gate];
}

static float sum_at(const struct planes *p, size_t gate, size_t sample) {
  float sum = 0;
  for (size_t j = 0; j <= p->pool->inputs + gate; j++)
    sum += p->weights[gate * p->width + j] * p->signals[j][sample];
  return sum;
}

void planes_add_sample(struct planes *p, uint32_t point) {
  const struct pool *pool = p->pool;
  const size_t s = p->samples++;
  p->points[s] = point;
  for (size_t j = 0; j < pool->inputs; j++)
    p->signals[j][s] = pool->columns[j * pool->stride + point];
  p->signals[pool->inputs][s] = 1;
  for (size_t g = 0; g < p->plan->size; g++) {
    const output_set outputs = p->plan->gates[g].outputs;
    values_of(p, g)[s] =
        (float)(outputs ? pool_label(pool, point, outputs) > 0 : sum_at(p, g, s) >= 0);
  }
}

/* Recomputes a hidden gate on all samples, and notes where it changes. */
VECTORIZED static void evaluate(struct planes *p, size_t gate) {
  const size_t samples = p->samples;
  float sums[MOST_SAMPLES], *values = values_of(p, gate);
  memset(sums, 0, samples * sizeof *sums);
  for (size_t j = 0; j < p->width; j++) {
    const float weight = p->weights[gate * p->width + j];
    if (weight == 0) continue;
    for (size_t s = 0; s < samples; s++) sums[s] += weight * p->signals[j][s];
  }
  uint8_t differs[MOST_SAMPLES + 1] = {0};
  for (size_t s = 0; s < samples; s++) differs[s] = (float)(sums[s] >= 0) != values[s];
  for (uint8_t *at = differs; (at = memchr(at, 1, differs + samples - at)); at++) {
    const size_t s = at - differs;
    if (!p->flips[s]) p->flipped[p->flip_count++] = (uint32_t)s;
    p->flips[s] |= bit(gate);
    values[s] = 1 - values[s];
  }
}

/* Changes one weight, and the bias so that the sum at the sample `about` stays as it is. */
static void turn(struct planes *p, size_t about, size_t j, float change) {
  const size_t n = p->pool->inputs;
  float *plane = &p->weights[p->moved * p->width];
  if (!p->reads[p->moved * p->width + j]) return;
  if (j < n && fabsf(plane[j] + change) > p->bound * p->steps[j]) return;
  plane[j] += change;
  if (j != n) plane[n] -= change * p->signals[j][about];
}

static void tilt(struct planes *p, size_t about, size_t j, bool up) {
  turn(p, about, j, up ? p->steps[j] : -p->steps[j]);
}

static void tilt_toward(struct planes *p, size_t about, size_t target) {
  const bool was_on = values_of(p, p->moved)[target] != 0;
  for (int tries = 0; tries < 4 && (sum_at(p, p->moved, target) >= 0) == was_on; tries++) {
    const size_t j = pick(p->random, p->pool->inputs + 1 + p->moved);
    const float gap = p->signals[j][target] - p->signals[j][about];
    if (gap != 0) tilt(p, about, j, (gap > 0) != was_on);
  }
}

/* Moves the plane just past the target: all of it, or its part on one side of an earlier gate. */
static void slide_past(struct planes *p, size_t target) {
  const size_t n = p->pool->inputs, j = n + pick(p->random, p->moved + 1);
  float *plane = &p->weights[p->moved * p->width];
  const float sum = sum_at(p, p->moved, target), change = sum >= 0 ? -sum - 1 : -sum;
  const bool whole = j == n || !p->reads[p->moved * p->width + j], on = p->signals[j][target] != 0;
  if (whole || !on) plane[n] += change;
  if (!whole) plane[j] += on ? change : -change;
}

/* Good circuits tend to treat several inputs alike, so these moves keep or make equal weights. */
static void move_alike(struct planes *p, size_t about) {
  const size_t n = p->pool->inputs, i = pick(p->random, n), j = pick(p->random, n);
  const size_t kind = pick(p->random, 3);
  const bool up = pick(p->random, 2);
  for (size_t k = 0; kind == 0 && k < n; k++)
    if (p->before[k] == p->before[i]) tilt(p, about, k, up);
  if (kind > 0) turn(p, about, i, (i == j ? 0 : p->before[j]) - p->before[i]);
  if (kind > 1) turn(p, about, j, p->before[i] - p->before[j]);
}

static size_t sample_near_plane(struct planes *p) {
  size_t nearest = 0;
  float distance = INFINITY;
  for (int tries = 0; tries < 6; tries++) {
    const size_t sample = pick(p->random, p->samples);
    const float away = fabsf(sum_at(p, p->moved, sample));
    if (away >= distance) continue;
    nearest = sample;
    distance = away;
  }
  return nearest;
}

float planes_move(struct planes *p, size_t target) {
  const size_t n = p->pool->inputs;
  while (p->flip_count) p->flips[p->flipped[--p->flip_count]] = 0;
  do p->moved = pick(p->random, p->plan->size);
  while (p->plan->gates[p->moved].outputs);
  float *plane = &p->weights[p->moved * p->width];
  memcpy(p->before, plane, p->width * sizeof *plane);

  const size_t about = sample_near_plane(p), percent = pick(p->random, 100);
  if (percent < 60)
    tilt_toward(p, about, target);
  else if (percent < 70)
    slide_past(p, target);
  else if (percent < 85)
    move_alike(p, about);
  else
    for (size_t tilts = 1 + pick(p->random, 2); tilts > 0; tilts--)
      tilt(p, about, pick(p->random, n + 1 + p->moved), pick(p->random, 2));
  if (pick(p->random, 8) == 0) plane[n] -= sum_at(p, p->moved, about) + (float)pick(p->random, 2);

  for (size_t g = p->moved; g < p->plan->size && (g == p->moved || p->flip_count); g++)
    if (!p->plan->gates[g].outputs) evaluate(p, g);
  float growth = 0;
  for (size_t j = 0; j < n; j++) growth += (fabsf(plane[j]) - fabsf(p->before[j])) / p->steps[j];
  return growth;
}

void planes_undo(struct planes *p) {
  memcpy(&p->weights[p->moved * p->width], p->before, p->width * sizeof *p->before);
  for (size_t f = 0; f < p->flip_count; f++)
    for (gate_set rest = p->flips[p->flipped[f]]; rest; rest &= rest - 1) {
      float *value = &values_of(p, lowest(rest))[p->flipped[f]];
      *value = 1 - *value;
    }
}
