#include "search/descent.h"

#include "solver/lanes.h"

enum { MOST_STEPS = 300, STEPS_PER_LOOK = 10, MOST_RETREATS = 12 };
static const double least_gain = 0.002; /* between two looks, as a share of the loss */

void descent_init(struct descent *d, struct blur *blur) {
  *d = (struct descent){.blur = blur};
  for (size_t w = 0; w < blur->size; w++)
    if (blur->reads[w]) d->free[d->free_count++] = w;
  d->inverse = g_new(double, d->free_count * d->free_count);
}

void descent_clear(struct descent *d) { g_free(d->inverse); }

void descent_start(struct descent *d, bool keep_curvature) {
  for (size_t i = 0; !keep_curvature && i < d->free_count * d->free_count; i++)
    d->inverse[i] = i % (d->free_count + 1) ? 0 : 0.02;
  d->earlier_loss = d->loss = blur_loss(d->blur, d->weights, d->gradient);
  d->steps = 0;
}

static double dot(const struct descent *d, const double *a, const double *b) {
  double sum = 0;
  for (size_t i = 0; i < d->free_count; i++) sum += a[i] * b[i];
  return sum;
}

VECTORIZED static void times_inverse(const struct descent *d, const double *vector,
                                     double *restrict product) {
  const size_t size = d->free_count;
  memset(product, 0, size * sizeof *product);
  for (size_t i = 0; i < size; i++)
    for (size_t k = 0; k < size; k++) product[k] += d->inverse[i * size + k] * vector[i];
}

/* The loss flattens as the weights grow, so the inverse is also scaled up where it falls short. */
VECTORIZED static void learn_curvature(struct descent *d, const double *step,
                                       const double *change) {
  const size_t size = d->free_count;
  double expected[MOST_BLURRED_WEIGHTS];
  times_inverse(d, change, expected);
  const double bend = dot(d, step, change), foreseen = dot(d, expected, change);
  if (!(bend > 1e-12 && foreseen > 0)) return;
  const double scale = CLAMP(bend / foreseen, 1, 2), gain = (1 + scale * foreseen / bend) / bend;
  for (size_t i = 0; i < size; i++) {
    const double along = gain * step[i] - scale * expected[i] / bend;
    const double across = scale * step[i] / bend;
    double *restrict row = &d->inverse[i * size];
    for (size_t k = 0; k < size; k++)
      row[k] = scale * row[k] + along * step[k] - across * expected[k];
  }
}

bool descent_step(struct descent *d) {
  double slopes[MOST_BLURRED_WEIGHTS] = {0}, step[MOST_BLURRED_WEIGHTS];
  double weights[MOST_BLURRED_WEIGHTS] = {0}, gradient[MOST_BLURRED_WEIGHTS];
  for (size_t i = 0; i < d->free_count; i++) slopes[i] = -d->gradient[d->free[i]];
  times_inverse(d, slopes, step);
  d->blur->work += 4 + d->free_count * d->free_count / 200;
  for (size_t retreats = 0;; retreats++) {
    const double promise = dot(d, step, slopes);
    if (!(promise > 0) || retreats == MOST_RETREATS) return false;
    for (size_t i = 0; i < d->free_count; i++)
      weights[d->free[i]] = d->weights[d->free[i]] + step[i];
    const double loss = blur_loss(d->blur, weights, gradient);
    if (loss <= d->loss - 1e-4 * promise) {
      d->loss = loss;
      break;
    }
    for (size_t i = 0; i < d->free_count; i++) step[i] *= 0.3;
  }
  for (size_t i = 0; i < d->free_count; i++) slopes[i] += gradient[d->free[i]];
  learn_curvature(d, step, slopes);
  memcpy(d->weights, weights, d->blur->size * sizeof *weights);
  memcpy(d->gradient, gradient, d->blur->size * sizeof *gradient);

  if (++d->steps % STEPS_PER_LOOK) return true;
  const bool falling = d->earlier_loss - d->loss >= least_gain * d->loss;
  d->earlier_loss = d->loss;
  return falling && d->steps < MOST_STEPS;
}
