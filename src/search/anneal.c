#include "search/anneal.h"

#include "search/waivers.h"

#include <math.h>

/* In moves. Each attempt starts afresh and may take longer than the one before. */
enum { FIRST_PATIENCE = 40000, MOVES_PER_PRESS = 100, MOVES_PER_FADE = 2000 };
/* In units of energy; a waiver costs at least 1. */
static const double temperature = 0.1, cost_of_growth = 0.03;

struct annealer {
  const struct question *question;
  struct plan plan;
  const struct wta_budget *budget;
  GRand *random;
  struct planes *planes;
  struct waivers *outputs;
  size_t output_count;
  uint64_t moves, patience, give_up_at, attempts;
  uint64_t work; /* besides the present separators' pivots */
  fmpz_mat_t weights;
};

bool annealing_applies(const struct question *question, const struct plan *plan) {
  return question->pool && question->pool->columns && plan_hidden(plan);
}

static uint64_t work_done(const struct annealer *a) {
  uint64_t work = a->work;
  for (size_t o = 0; o < a->output_count; o++) work += separator_pivots(a->outputs[o].separator);
  return work;
}

static void end_attempt(struct annealer *a) {
  a->work = work_done(a);
  while (a->output_count) waivers_clear(&a->outputs[--a->output_count]);
  planes_free(a->planes);
}

static void begin_attempt(struct annealer *a) {
  static const float bounds[] = {8, 3, 8, 16};
  a->planes = planes_new(a->question, &a->plan, a->random);
  a->planes->bound = bounds[a->attempts++ % G_N_ELEMENTS(bounds)];
  for (size_t g = 0; g < a->plan.size; g++)
    if (a->plan.gates[g].outputs)
      waivers_init(&a->outputs[a->output_count++], a->planes, g, a->budget);
  a->give_up_at = a->moves + a->patience;
  a->patience += a->patience / 4;
}

static void add_sample(struct annealer *a, uint32_t point) {
  planes_add_sample(a->planes, point);
  for (size_t o = 0; o < a->output_count; o++) {
    waivers_add_sample(&a->outputs[o]);
    if (waivers_settle(&a->outputs[o], INFINITY) < 0) a->give_up_at = 0;
  }
  if (a->planes->samples == MOST_SAMPLES) a->give_up_at = 0;
}

struct annealer *annealer_new(const struct question *question, const struct plan *plan,
                              unsigned seed, const struct wta_budget *budget) {
  struct annealer *a = g_new(struct annealer, 1);
  *a = (struct annealer){question,
                         *plan,
                         budget,
                         g_rand_new_with_seed(seed),
                         .outputs = g_new(struct waivers, plan->size - count_of(plan_hidden(plan))),
                         .patience = FIRST_PATIENCE};
  fmpz_mat_init(a->weights, plan->size, question->inputs + 1 + plan->size);
  begin_attempt(a);
  return a;
}

void annealer_free(struct annealer *a) {
  if (!a) return;
  end_attempt(a);
  fmpz_mat_clear(a->weights);
  g_rand_free(a->random);
  g_free(a->outputs);
  g_free(a);
}

static double energy(const struct annealer *a) {
  double sum = 0;
  for (size_t o = 0; o < a->output_count; o++) sum += waivers_cost(&a->outputs[o]);
  return sum;
}

/* A waived sample, or now and then one that conflicts with it. */
static size_t troubled_sample(struct annealer *a) {
  const struct waivers *output = NULL;
  do output = &a->outputs[pick(a->random, a->output_count)];
  while (!output->count);
  const struct waiver *waiver = &output->now[pick(a->random, output->count)];
  return pick(a->random, 10) < 7 ? waiver->sample
                                 : waiver->witnesses[pick(a->random, waiver->size)];
}

static void move(struct annealer *a) {
  struct planes *planes = a->planes;
  const double before = energy(a), growth = planes_move(planes, troubled_sample(a));
  double allowance = -temperature * log(1 - g_rand_double(a->random)) - cost_of_growth * growth;
  a->work += 8;
  /* A move that flips many samples is hardly ever good, and is dear to judge. */
  const bool wild = planes->flip_count > planes->samples / 5 + 10;
  if (wild || !planes->flip_count) {
    if (wild || allowance < 0) planes_undo(planes);
    return;
  }
  for (size_t o = 0; o < a->output_count; o++) waivers_lift(&a->outputs[o]);
  allowance += before - energy(a);
  for (size_t o = 0; o < a->output_count && allowance >= 0; o++)
    allowance = waivers_settle(&a->outputs[o], allowance);
  if (allowance >= 0) return;
  planes_undo(planes);
  for (size_t o = 0; o < a->output_count; o++) waivers_undo(&a->outputs[o]);
}

/* At energy zero. Returns whether the circuit fits the whole pool, and otherwise adds a point. */
static bool try_circuit(struct annealer *a) {
  const struct planes *planes = a->planes;
  for (size_t i = 0; i < a->plan.size * planes->width; i++)
    fmpz_set_d(fmpz_mat_entry(a->weights, i / planes->width, i % planes->width),
               planes->weights[i]);
  for (size_t o = 0; o < a->output_count; o++)
    waivers_solve(&a->outputs[o], fmpz_mat_entry(a->weights, a->outputs[o].gate, 0));
  a->work += pool_scan_work(planes->pool);
  uint32_t point = 0;

  if (!pool_find_error(planes->pool, &a->plan, a->weights, TO_FIND, g_rand_int(a->random), &point))
    return true;
  add_sample(a, point);
  return false;
}

const fmpz_mat_struct *annealer_run(struct annealer *a, uint64_t effort) {
  for (const uint64_t end = work_done(a) + effort;
       work_done(a) < end && !wta_budget_spent(a->budget);) {
    if (++a->moves > a->give_up_at) {
      end_attempt(a);
      begin_attempt(a);
    }
    for (size_t o = 0; a->moves % MOVES_PER_PRESS == 0 && o < a->output_count; o++)
      waivers_press(&a->outputs[o], a->moves % MOVES_PER_FADE == 0);
    if (energy(a) > 0)
      move(a);
    else if (try_circuit(a))
      return a->weights;
  }
  return NULL;
}
