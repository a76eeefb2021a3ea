#include "search/blur.h"

#include "solver/lanes.h"

#include <math.h>

enum { BLOCK = 16, MOST_DRAWN = 4096, MOST_COMBINATIONS = 1 << MOST_BLURRED_GATES };

typedef float floats __attribute__((vector_size(BLOCK * sizeof(float))));
typedef uint32_t words __attribute__((vector_size(sizeof(floats))));

/* Biases and weights on gates must be several times as large as those on inputs. */
static const double share_of_penalty_on_shifts = 0.1;

bool blur_applies(const struct question *question, const struct plan *plan) {
  const size_t hidden = count_of(plan_hidden(plan));
  return hidden <= MOST_BLURRED_GATES &&
         plan->size * (question->inputs + 1 + plan->size) <= MOST_BLURRED_WEIGHTS;
}

static float input_at(const struct blur *b, size_t j, uint32_t point) {
  return (b->pool->columns[j * b->pool->stride + point] - b->centres[j]) / b->units[j];
}

/* An output that is read counts as its label; a hidden gate is 0 here. */
static float signal_at(const struct blur *b, size_t j, uint32_t point) {
  const size_t n = b->pool->inputs;
  if (j <= n) return j < n ? input_at(b, j, point) : 1;
  return (float)pool_label(b->pool, point, b->plan->gates[j - n - 1].outputs);
}

static void put_sample(struct blur *b, size_t place, uint32_t point) {
  for (size_t j = 0; j < b->width; j++)
    b->blocks[(place / BLOCK * b->width + j) * BLOCK + place % BLOCK] = signal_at(b, j, point);
}

/* A place with no sample has no labels, and so no loss. */
static void draw_samples(struct blur *b, GRand *random) {
  g_autoptr(GArray) points = pool_close_races(b->pool);
  b->drawn = MIN(points->len, MOST_DRAWN);
  b->room = b->drawn / 2 + 1;
  b->blocks = g_aligned_alloc0(((b->drawn + b->room) / BLOCK + 1) * b->width, sizeof(floats),
                               sizeof(floats));
  for (size_t s = 0, i = 0; s < b->drawn; i++)
    if (pick(random, points->len - i) < b->drawn - s)
      put_sample(b, s++, g_array_index(points, uint32_t, i));
}

void blur_stress(struct blur *b, uint32_t point) {
  put_sample(b, b->drawn + b->stressed++ % b->room, point);
}

struct blur *blur_new(const struct question *question, const struct plan *plan, GRand *random) {
  const size_t n = question->inputs, width = n + 1 + plan->size;
  struct blur *b = g_new(struct blur, 1);
  *b = (struct blur){question->pool,
                     plan,
                     width,
                     plan->size * width,
                     .reads = plan_guessed_reads(question, plan),
                     .hidden = count_of(plan_hidden(plan)),
                     .centres = g_new0(float, 2 * n + 1)};
  b->units = b->centres + n;
  for (size_t g = 0, hidden = 0, output = b->hidden; g < plan->size; g++)
    b->order[plan->gates[g].outputs ? output++ : hidden++] = (uint8_t)g;
  for (size_t j = 0; j < n; j++) {
    b->centres[j] = pool_range(b->pool, j) / 2;
    b->units[j] = b->pool->table ? MAX(1, b->centres[j] / 4) : 1;
  }
  draw_samples(b, random);
  b->scratch =
      g_aligned_alloc(b->size + (2 * plan->size << b->hidden), sizeof(floats), sizeof(floats));
  return b;
}

void blur_free(struct blur *b) {
  if (!b) return;
  g_free(b->reads);
  g_free(b->centres);
  g_aligned_free(b->blocks);
  g_aligned_free(b->scratch);
  g_free(b);
}

/* Macros, as each clone of a VECTORIZED function passes vectors in its own way. */
#define WHERE(mask, yes, no)                                                                       \
  ((floats)(((words)(mask) & (words)(yes)) | (~(words)(mask) & (words)(no))))
#define ALL(number) ((floats){0} + (number))

/* To five digits, and within e^-20 and e^20, so that no product of a few is subnormal. */
G_ALWAYS_INLINE static inline void exponentiate(floats *x) {
  floats z = WHERE(*x > 20, ALL(20), *x);
  z = WHERE(z < -20, ALL(-20), z) * (float)M_LOG2E;
  const floats shifted = z + 0x1.8p23F, f = z - (shifted - 0x1.8p23F);
  const floats power =
      1 + f * (0.6931472F + f * (0.2402265F + f * (0.0555041F + f * (0.0096784F + f * 0.00134F))));
  *x = (floats)((words)power + ((words)shifted << 23));
}

G_ALWAYS_INLINE static inline void take_logarithm(floats *x) {
  const words exponent = (words)(*x * 1.3333334F) >> 23;
  const floats m = (floats)((words)*x - ((exponent - 127) << 23)), t = (m - 1) / (m + 1), q = t * t;
  *x = (__builtin_convertvector(exponent, floats) - 127) * (float)M_LN2 +
       2 * t * (1 + q * (0.3333333F + q * (0.2F + q * 0.147F)));
}

/* One pass over the samples. Gates are in the blur's order, and a combination has a bit for each
 * hidden gate. The i-th of those tells only the first 2^i combinations apart. */
struct pass {
  const struct blur *blur;
  size_t combinations;
  float *weights, *shifts;            /* by gate, and by signal or by combination */
  size_t *plain, plain_count;         /* the signals that are read, other than hidden gates */
  floats *by_signal, *by_combination; /* the slopes of the log-probability, likewise */
  floats *chances; /* likewise: that a hidden gate is on, or that an output is wrong, signed */
  floats loss;
};

VECTORIZED static void pass_over(struct pass *p, const floats *signals) {
  const struct blur *b = p->blur;
  const size_t all = p->combinations, gates = b->plan->size, first_gate = b->pool->inputs + 1;
  const float tiny = 1e-20F;
  floats shares[MOST_COMBINATIONS], total = {0};
  shares[0] = ALL(1);
  for (size_t i = 0; i < gates; i++) {
    floats sum = {0}, *chances = &p->chances[i * all];
    for (size_t k = 0; k < p->plain_count; k++)
      sum += p->weights[b->order[i] * b->width + p->plain[k]] * signals[p->plain[k]];
    const floats label = i < b->hidden ? ALL(1) : signals[first_gate + b->order[i]];
    for (size_t c = 0; c < (i < b->hidden ? bit(i) : all); c++) {
      floats odds = -label * (sum + p->shifts[i * all + c]);
      exponentiate(&odds);
      odds *= label * label;
      const floats right = 1 / (1 + odds), wrong = right * odds;
      if (i < b->hidden) shares[c | bit(i)] = shares[c] * right + tiny;
      shares[c] = shares[c] * (i < b->hidden ? wrong : right) + tiny;
      chances[c] = i < b->hidden ? right : label * wrong;
    }
  }
  for (size_t c = 0; c < all; c++) total += shares[c];
  const floats inverse = 1 / total;
  for (size_t c = 0; c < all; c++) shares[c] *= inverse;
  take_logarithm(&total);
  p->loss -= total;

  for (size_t i = gates; i-- > 0;) {
    floats slope = {0};
    for (size_t c = 0; c < (i < b->hidden ? bit(i) : all); c++) {
      if (i < b->hidden) shares[c] += shares[c | bit(i)];
      const floats expected = shares[c] * p->chances[i * all + c];
      const floats part = i < b->hidden ? shares[c | bit(i)] - expected : expected;
      p->by_combination[i * all + c] += part;
      slope += part;
    }
    for (size_t k = 0; k < p->plain_count; k++)
      p->by_signal[b->order[i] * b->width + p->plain[k]] += slope * signals[p->plain[k]];
  }
}

static double sum_of(const floats *parts) {
  float sum = 0;
  for (size_t lane = 0; lane < BLOCK; lane++) sum += (*parts)[lane];
  return sum;
}

/* The weight of the i-th gate on the h-th, in the blur's order. */
static size_t link_between(const struct blur *b, size_t i, size_t h) {
  return b->order[i] * b->width + b->pool->inputs + 1 + b->order[h];
}

double blur_loss(struct blur *b, const double *weights, double *gradient) {
  const size_t n = b->pool->inputs, gates = b->plan->size, all = bit(b->hidden);
  float rough[MOST_BLURRED_WEIGHTS];
  size_t plain[MOST_BLURRED_WEIGHTS];
  g_autofree float *shifts = g_new0(float, gates << b->hidden);
  floats *scratch = memset(b->scratch, 0, (b->size + gates * all) * sizeof(floats));
  struct pass p = {b,
                   all,
                   rough,
                   shifts,
                   plain,
                   .by_signal = scratch,
                   .by_combination = scratch + b->size,
                   .chances = scratch + b->size + gates * all};
  for (size_t w = 0; w < b->size; w++) rough[w] = (float)weights[w];
  for (size_t j = 0; j < b->width; j++)
    if (j <= n || (b->plan->gates[j - n - 1].outputs && b->reads[b->size - b->width + j]))
      plain[p.plain_count++] = j;
  for (size_t at = 0; at < gates * all; at++)
    for (size_t h = 0; h < b->hidden; h++)
      shifts[at] += (has(at, h) ? 1.0F : -1.0F) * rough[link_between(b, at >> b->hidden, h)];

  const size_t samples = b->drawn + MIN(b->stressed, b->room);
  for (size_t s = 0; s < samples; s += BLOCK) pass_over(&p, (floats *)&b->blocks[s * b->width]);
  b->work += (samples / BLOCK + 8) * gates * (all + p.plain_count) / 80 + 1;

  for (size_t w = 0; w < b->size; w++) gradient[w] = -sum_of(&p.by_signal[w]);
  for (size_t at = 0; at < gates * all; at++) {
    const double slope = sum_of(&p.by_combination[at]);
    for (size_t h = 0; h < b->hidden; h++)
      gradient[link_between(b, at >> b->hidden, h)] -= has(at, h) ? slope : -slope;
  }
  double loss = sum_of(&p.loss);
  for (size_t w = 0; w < b->size; w++) {
    const double penalty = b->penalty * (w % b->width < n ? 1 : share_of_penalty_on_shifts);
    loss += penalty * weights[w] * weights[w] / 2;
    gradient[w] = b->reads[w] ? gradient[w] + penalty * weights[w] : 0;
  }
  return loss;
}

void blur_round(const struct blur *b, const double *weights, fmpz_mat_t rounded) {
  const size_t n = b->pool->inputs;
  const double scale = 64 * (b->pool->reach + 1);
  for (size_t g = 0; g < b->plan->size; g++) {
    const double *row = &weights[g * b->width];
    double bias = row[n] * scale;
    for (size_t j = 0; j < b->width; j++) {
      if (j == n) continue;
      const double weight = round(scale * row[j] / (j < n ? b->units[j] : 0.5));
      bias -= weight * (j < n ? b->centres[j] : 0.5);
      fmpz_set_d(fmpz_mat_entry(rounded, g, j), weight);
    }
    fmpz_set_d(fmpz_mat_entry(rounded, g, n), bias);
  }
}

gate_set blur_sure_gates(const struct blur *b, const double *weights, uint32_t point, double margin,
                         gate_set *on) {
  const size_t n = b->pool->inputs;
  gate_set sure = *on = 0;
  for (gate_set rest = plan_hidden(b->plan); rest; rest &= rest - 1) {
    const size_t g = lowest(rest);
    const double *row = &weights[g * b->width];
    double sum = 0, squares = 0, doubt = 0;
    for (size_t j = 0; j <= n + g; j++) sum += row[j] * signal_at(b, j, point);
    for (size_t j = 0; j < n; j++) squares += row[j] * row[j];
    for (size_t h = 0; h < g; h++) {
      if (has(sure, h)) sum += has(*on, h) ? row[n + 1 + h] : -row[n + 1 + h];
      if (has(plan_hidden(b->plan) & ~sure, h)) doubt += fabs(row[n + 1 + h]);
    }
    if (fabs(sum) - doubt > margin * sqrt(squares)) sure |= bit(g);
    if (sum > 0) *on |= bit(g);
  }
  return sure;
}
