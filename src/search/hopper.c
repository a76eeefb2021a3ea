#include "search/hopper.h"

#include "search/descent.h"
#include "search/engine.h"

#include <math.h>

/* A chain of hops ends after PATIENCE of them without a gain. */
enum {
  PATIENCE = 40,
  SHARPENINGS = 2,
  LEMMAS_PER_TURN = 200,
  MOST_LEMMAS = 5000,
  MOST_STRESSED = 16
};

static const double penalty_per_sample = 5e-5, temperature = 0.1, near_the_best = 1.15;
static const double spread_of_hidden = 0.9, spread_of_outputs = 0.2; /* of new weights */

struct hopper {
  const struct question *question;
  struct plan plan;
  const struct wta_budget *budget;
  GRand *random;
  struct blur *blur;
  struct descent descent;
  size_t sharpenings; /* how often this descent's penalty has been cut */

  double home[MOST_BLURRED_WEIGHTS]; /* where the next hop starts */
  double home_loss, best_of_chain, best;
  size_t hops_without_gain;

  struct engine *engine; /* while one looks near the descent's weights */
  double margin;
  uint64_t engine_work, granted;
  fmpz_mat_t weights;
};

static void draw_gate(struct hopper *h, size_t gate, double spread) {
  const struct blur *blur = h->blur;
  for (size_t w = gate * blur->width; w < (gate + 1) * blur->width; w++)
    h->descent.weights[w] = blur->reads[w] ? g_rand_double_range(h->random, -spread, spread) : 0;
}

static size_t pick_hidden(const struct hopper *h) {
  gate_set hidden = plan_hidden(&h->plan);
  for (size_t skipped = pick(h->random, count_of(hidden)); skipped; skipped--) hidden &= hidden - 1;
  return lowest(hidden);
}

static void swap_doubles(double *a, double *b) {
  const double first_value = *a;
  *a = *b;
  *b = first_value;
}

static void swap_gates(struct hopper *h, size_t a, size_t b) {
  const size_t width = h->blur->width, first_gate = h->question->inputs + 1;
  double *weights = h->descent.weights;
  for (size_t j = 0; j < width; j++) swap_doubles(&weights[a * width + j], &weights[b * width + j]);
  for (size_t w = first_gate; w < h->blur->size; w += width)
    swap_doubles(&weights[w + a], &weights[w + b]);
}

/* Takes one hidden gate out, and puts a new one in anywhere among the others. */
static void replace_gate(struct hopper *h) {
  size_t at = pick_hidden(h);
  for (const size_t to = pick_hidden(h); at != to;) {
    size_t next = at;
    do next = at < to ? next + 1 : next - 1;
    while (h->plan.gates[next].outputs);
    swap_gates(h, at, next);
    at = next;
  }
  const struct blur *blur = h->blur;
  for (size_t w = 0; w < blur->size; w++)
    if (!blur->reads[w] || w % blur->width == h->question->inputs + 1 + at)
      h->descent.weights[w] = 0;
  draw_gate(h, at, spread_of_hidden);
}

static void hop(struct hopper *h) {
  if (h->hops_without_gain++ >= PATIENCE) {
    h->home_loss = h->best_of_chain = INFINITY;
    for (size_t g = 0; g < h->plan.size; g++)
      draw_gate(h, g, h->plan.gates[g].outputs ? spread_of_outputs : spread_of_hidden);
  } else {
    for (size_t w = 0; w < h->blur->size; w++) h->descent.weights[w] = h->home[w] / 5;
    for (size_t count = 1 + (pick(h->random, 3) == 0); count; count--) replace_gate(h);
  }
  h->sharpenings = 0;
  h->blur->penalty = penalty_per_sample * (double)h->blur->drawn;
  descent_start(&h->descent, false);
}

struct hopper *hopper_new(const struct question *question, const struct plan *plan, unsigned seed,
                          const struct wta_budget *budget) {
  if (!blur_applies(question, plan)) return NULL;
  struct hopper *h = g_new(struct hopper, 1);
  *h = (struct hopper){question,         *plan,
                       budget,           g_rand_new_with_seed(seed),
                       .best = INFINITY, .hops_without_gain = PATIENCE};
  h->blur = blur_new(question, &h->plan, h->random);
  descent_init(&h->descent, h->blur);
  fmpz_mat_init(h->weights, plan->size, h->blur->width);
  hop(h);
  return h;
}

void hopper_free(struct hopper *h) {
  if (!h) return;
  engine_free(h->engine);
  fmpz_mat_clear(h->weights);
  descent_clear(&h->descent);
  blur_free(h->blur);
  g_rand_free(h->random);
  g_free(h);
}

/* At a local minimum. Returns whether it is worth a closer look. */
static bool land(struct hopper *h) {
  const double loss = h->descent.loss;
  if (loss < h->home_loss * (1 - temperature * log(1 - g_rand_double(h->random)))) {
    h->home_loss = loss;
    memcpy(h->home, h->descent.weights, sizeof h->home);
  }
  if (loss < 0.99 * h->best_of_chain) {
    h->best_of_chain = loss;
    h->hops_without_gain = 0;
  }
  h->best = MIN(h->best, loss);
  return loss <= near_the_best * h->best && h->engine_work <= h->blur->work;
}

static gate_set sure_gates(const void *context, uint32_t point, gate_set *on) {
  const struct hopper *h = context;
  return blur_sure_gates(h->blur, h->descent.weights, point, h->margin, on);
}

static bool rounded_weights_fit(struct hopper *h) {
  uint32_t point = 0;
  blur_round(h->blur, h->descent.weights, h->weights);
  h->engine_work += pool_scan_work(h->blur->pool);
  return !pool_find_error(h->blur->pool, &h->plan, h->weights, TO_FIND, 0, &point);
}

static bool descend(struct hopper *h) {
  if (descent_step(&h->descent)) return false;
  if (!h->sharpenings && !land(h)) {
    hop(h);
  } else if (h->sharpenings++ < SHARPENINGS) {
    h->blur->penalty /= 10;
    descent_start(&h->descent, true);
  } else if (rounded_weights_fit(h)) {
    return true;
  } else {
    h->margin = g_rand_double_range(h->random, 0.1, 0.4);
    const struct engine_options options = {h->budget, g_rand_int(h->random), .pinned = sure_gates,
                                           .context = h};
    h->engine = engine_new(h->question, &h->plan, NULL, NULL, &options);
  }
  return false;
}

/* The engine's latest points are what stood in the way. Counting them again keeps later descents
 * from giving up the same few, and raises the losses to be expected. */
static void give_up_on_minimum(struct hopper *h) {
  g_autoptr(GArray) points = engine_points(h->engine);
  for (size_t i = points->len - MIN(points->len, MOST_STRESSED); i < points->len; i++)
    blur_stress(h->blur, g_array_index(points, uint32_t, i));
  h->home_loss *= 1.05;
  h->best *= 1.05;
  g_clear_pointer(&h->engine, engine_free);
  hop(h);
}

static bool look_closely(struct hopper *h) {
  const uint64_t before = engine_work(h->engine);
  const enum outcome outcome = engine_run(h->engine, LEMMAS_PER_TURN);
  h->engine_work += engine_work(h->engine) - before;
  if (outcome == OUTCOME_FITS)
    fmpz_mat_set(h->weights, engine_weights(h->engine));
  else if (outcome == OUTCOME_REFUTED || engine_lemmas(h->engine) > MOST_LEMMAS)
    give_up_on_minimum(h);
  return outcome == OUTCOME_FITS;
}

const fmpz_mat_struct *hopper_run(struct hopper *h, uint64_t effort) {
  h->granted += effort;
  while (h->blur->work + h->engine_work < h->granted && !wta_budget_spent(h->budget))
    if (h->engine ? look_closely(h) : descend(h)) return h->weights;
  return NULL;
}
