#include "approx/corridor.h"

#include <math.h>

enum { WARP_STEPS = 4096, CHALLENGERS = 200, CLIMBERS = 24, CLIMB_STEPS = 60 };

static double unwarp(const struct corridor *corridor, double value) {
  if (value < 0 || value > 1) return value < 0 ? -INFINITY : INFINITY;
  size_t at = 0;
  for (size_t size = WARP_STEPS / 2; size; size /= 2)
    if (corridor->warped[at + size] <= value) at += size;
  return ((double)at + crossing(corridor->warped[at], corridor->warped[at + 1], value)) /
         WARP_STEPS;
}

static struct post post_of(const struct corridor *corridor, const struct sample *sample) {
  struct post post = {.low = unwarp(corridor, sample->value - corridor->eps) + corridor->room,
                      .high = unwarp(corridor, sample->value + corridor->eps) - corridor->room};
  for (size_t i = 0; i < WTA_MAX_VARIABLES; i++)
    post.point[i] = corridor->target->varies[i] ? 2 * sample->u[i] - 1 : 0;
  return post;
}

/* A low-discrepancy sequence in a slightly larger cube, pushed back in, so that faces, edges and
 * corners get their share. The corners come first. */
static GArray *sample_function(struct corridor *corridor, size_t count) {
  static const double strides[] = {0.6180339887498949, 0.4142135623730951, 0.7320508075688772,
                                   0.6457513110645906};
  GArray *samples = g_array_new(false, false, sizeof(struct sample));
  for (size_t s = 0; s < count && (s == 0 || !wta_budget_spent(corridor->budget)); s++) {
    struct sample sample = {0};
    for (size_t i = 0; i < corridor->target->variables; i++) {
      const double spread = 1.12 * fmod((double)s * strides[i], 1) - 0.06;
      sample.u[i] = s >> corridor->target->variables ? CLAMP(spread, 0, 1) : (double)(s >> i & 1);
    }
    probe_sample(&corridor->probe, &sample);
    g_array_append_val(samples, sample);
  }
  return samples;
}

static void shuffle(GArray *samples, GRand *random) {
  struct sample *at = (struct sample *)samples->data;
  for (guint s = 1; s < samples->len; s++) {
    const gint32 other = g_rand_int_range(random, 0, (gint32)s + 1);
    const struct sample moved = at[s];
    at[s] = at[other];
    at[other] = moved;
  }
}

struct corridor *corridor_new(const struct wta_target *target, const struct warp *warp, double eps,
                              const struct wta_budget *budget) {
  struct corridor *corridor = g_new(struct corridor, 1);
  *corridor = (struct corridor){.target = target,
                                .budget = budget,
                                .eps = eps,
                                .posts = g_array_new(false, false, sizeof(struct post)),
                                .pool = g_array_new(false, false, sizeof(struct post)),
                                .random = g_rand_new_with_seed(1),
                                .warped = g_new(double, WARP_STEPS + 1)};
  probe_init(&corridor->probe, target);
  g_auto(fmpq) value = RATIONAL(0);
  for (slong step = 0; step <= WARP_STEPS; step++) {
    fmpq_set_si(&value, step, WARP_STEPS);
    warp_eval(&value, warp, &value);
    corridor->warped[step] = fmpq_get_d(&value);
  }
  size_t posts = 400;
  for (size_t i = 0; i < target->variables; i++) posts <<= target->varies[i];
  g_autoptr(GArray) samples =
      target->samples ? target_samples(target) : sample_function(corridor, 10 * posts);
  if (target->samples) shuffle(samples, corridor->random);

  double room = 0.5;
  for (guint s = 0; s < samples->len; s++) {
    const struct post walls = post_of(corridor, &g_array_index(samples, struct sample, s));
    room = fmin(room, (walls.high - walls.low) / 2);
  }
  corridor->room = room;
  for (guint s = 0; s < samples->len; s++) {
    const struct post post = post_of(corridor, &g_array_index(samples, struct sample, s));
    g_array_append_val(s < posts ? corridor->posts : corridor->pool, post);
  }
  return corridor;
}

void corridor_free(struct corridor *corridor) {
  if (!corridor) return;
  g_array_unref(corridor->posts);
  g_array_unref(corridor->pool);
  g_rand_free(corridor->random);
  probe_clear(&corridor->probe);
  g_free(corridor->warped);
  g_free(corridor);
}

static struct post post_at(struct corridor *corridor, struct sample sample) {
  probe_sample(&corridor->probe, &sample);
  corridor->work += 100 * (double)corridor->target->function->size;
  return post_of(corridor, &sample);
}

void corridor_add(struct corridor *corridor, const double *u) {
  if (corridor->target->samples) return;
  struct sample sample = {0};
  memcpy(sample.u, u, corridor->target->variables * sizeof *u);
  const struct post post = post_at(corridor, sample);
  g_array_append_val(corridor->posts, post);
}

struct challenger {
  struct post post;
  double miss;
};

static struct challenger challenger_of(const struct ridges *ridges, const struct post *post) {
  return (struct challenger){*post, fabs(post_miss(post, ridges_value(ridges, post->point)))};
}

/* Random steps of all sizes, since the worst point may be at the foot of a square root. */
static void climb(struct corridor *corridor, const struct ridges *ridges, struct challenger *best) {
  for (int step = 0; step < CLIMB_STEPS && !wta_budget_spent(corridor->budget); step++) {
    struct sample sample = {0};
    for (size_t i = 0; i < corridor->target->variables; i++) {
      const double size = exp2(g_rand_double_range(corridor->random, -14, -3));
      const double u =
          (best->post.point[i] + 1) / 2 + g_rand_double_range(corridor->random, -size, size);
      sample.u[i] = CLAMP(u, 0, 1);
    }
    const struct post post = post_at(corridor, sample);
    const struct challenger next = challenger_of(ridges, &post);
    if (next.miss > best->miss) *best = next;
  }
}

static int worst_first(const void *left, const void *right) {
  const struct challenger *a = left, *b = right;
  return (a->miss < b->miss) - (a->miss > b->miss);
}

static double largest_miss(struct corridor *corridor, const struct ridges *ridges,
                           const GArray *posts, double least, GArray *challengers) {
  double largest = 0;
  for (guint p = 0; p < posts->len; p++) {
    const struct challenger next = challenger_of(ridges, &g_array_index(posts, struct post, p));
    largest = fmax(largest, next.miss);
    if (challengers && next.miss > least) g_array_append_val(challengers, next);
  }
  corridor->work += 10 * (double)ridges->size * posts->len;
  return largest;
}

double corridor_challenge(struct corridor *corridor, const struct ridges *ridges, double *known) {
  g_autoptr(GArray) challengers = g_array_new(false, false, sizeof(struct challenger));
  double largest = *known = largest_miss(corridor, ridges, corridor->posts, 0, NULL);
  if (corridor->target->function)
    largest_miss(corridor, ridges, corridor->posts, 0.7 * largest, challengers);
  largest_miss(corridor, ridges, corridor->pool, 0.7 * largest, challengers);
  g_array_sort(challengers, worst_first);
  const guint count = MIN(challengers->len, CHALLENGERS), stride = 1 + count / CLIMBERS;
  for (guint c = 0; c < count; c++) {
    struct challenger *challenger = &g_array_index(challengers, struct challenger, c);
    if (corridor->target->function && c % stride == 0) climb(corridor, ridges, challenger);
    if (challenger->miss > *known + corridor->room / 1000)
      g_array_append_val(corridor->posts, challenger->post);
    largest = fmax(largest, challenger->miss);
  }
  return largest;
}
