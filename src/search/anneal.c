#include "search/anneal.h"

#include "search/pool.h"
#include "solver/lanes.h"
#include "solver/separator.h"

#include <math.h>

enum { MOST_SAMPLES = 2048 };

struct output {
  size_t gate, columns;
  size_t *signal; /* of each column */
  struct separator *separator;
  int8_t labels[MOST_SAMPLES];
  /* The infeasible set that each sample is in, or 0. Those in one are idle in the separator. */
  uint32_t sets[MOST_SAMPLES], old_sets[MOST_SAMPLES];
  bool changed;
};

/* Signals are numbered as the columns of the weights are: inputs, bias, gates. */
struct annealer {
  const struct pool *pool;
  struct plan plan;
  const struct wta_budget *budget;
  GRand *random;
  size_t width, samples, output_count, hidden_count;
  size_t hidden[MAX_GATES];
  bool *reads;                    /* by gate and signal */
  float *planes, *old_plane;      /* the hidden gates' weights, by gate and signal */
  float *steps;                   /* by signal: how far a move changes a weight */
  float (*signals)[MOST_SAMPLES]; /* by signal and sample */
  gate_set flips[MOST_SAMPLES];   /* by sample: the gates that the latest move changed */
  uint32_t flipped[MOST_SAMPLES], flip_count;
  struct output *outputs;
  uint32_t energy, last_set;
  uint64_t moves;
  fmpz_mat_t weights;
};

bool annealing_applies(const struct question *question, const struct plan *plan) {
  const gate_set hidden = plan_hidden(plan);
  return TUNE(SHARE, 2) && question->pool && question->pool->columns && hidden &&
         !(plan_open(question, plan) & ~hidden);
}

static size_t pick(struct annealer *a, size_t count) {
  return (size_t)((uint64_t)g_rand_int(a->random) * count >> 32);
}

/* Inputs with a short range take longer steps, so that all count alike. */
static void choose_steps(struct annealer *a) {
  const struct pool *pool = a->pool;
  for (size_t j = 0; j < a->width; j++) {
    float range = j < pool->inputs ? 1 : (float)pool->reach;
    for (size_t p = 0; j < pool->inputs && p < pool->size; p++)
      range = MAX(range, pool->columns[j * pool->stride + p]);
    a->steps[j] = MAX(1, floorf((float)pool->reach / (j < pool->inputs ? range : 16)));
  }
}

struct annealer *annealer_new(const struct question *question, const struct plan *plan,
                              unsigned seed, const struct wta_budget *budget) {
  const size_t n = question->inputs, width = n + 1 + plan->size;
  struct annealer *a = g_new0(struct annealer, 1);
  a->pool = question->pool;
  a->plan = *plan;
  a->budget = budget;
  a->random = g_rand_new_with_seed(seed);
  a->width = width;
  a->reads = g_new0(bool, plan->size *width);
  a->planes = g_new0(float, (plan->size + 2) * width);
  a->old_plane = a->planes + plan->size * width;
  a->steps = a->old_plane + width;
  a->signals = g_malloc0(width * sizeof *a->signals);
  a->outputs = g_new0(struct output, plan->size - count_of(plan_hidden(plan)));
  fmpz_mat_init(a->weights, plan->size, width);
  choose_steps(a);
  for (size_t g = 0; g < plan->size; g++) {
    const gate_set gates = plan_reads(question, plan, g);
    bool *reads = &a->reads[g * width];
    for (size_t j = 0; j < width; j++)
      reads[j] = j < n ? plan_reads_inputs(question, plan, g) : j == n || has(gates, j - n - 1);
    if (!plan->gates[g].outputs) {
      a->hidden[a->hidden_count++] = g;
      continue;
    }
    struct output *output = &a->outputs[a->output_count++];
    output->gate = g;
    output->signal = g_new(size_t, width);
    for (size_t j = 0; j < width; j++)
      if (reads[j]) output->signal[output->columns++] = j;
    output->separator = separator_new(output->columns, budget);
  }
  return a;
}

void annealer_free(struct annealer *a) {
  for (size_t o = 0; o < a->output_count; o++) {
    g_free(a->outputs[o].signal);
    separator_free(a->outputs[o].separator);
  }
  fmpz_mat_clear(a->weights);
  g_rand_free(a->random);
  void *const parts[] = {a->reads, a->planes, a->signals, a->outputs, a};
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) g_free(parts[i]);
}

static float *gate_signal(const struct annealer *a, size_t gate) {
  return a->signals[a->pool->inputs + 1 + gate];
}

static float plane_at(const struct annealer *a, size_t gate, size_t sample) {
  float sum = 0;
  for (size_t j = 0; j < a->width; j++)
    sum += a->planes[gate * a->width + j] * a->signals[j][sample];
  return sum;
}

static void place(struct output *output, uint32_t sample, uint32_t set) {
  output->sets[sample] = set;
  separator_demand(output->separator, sample,
                   (struct demand){(int8_t)(set ? 0 : output->labels[sample]), true,
                                   TUNE(AAP, 0) ? 1.f / (float)(sample + TUNE(AAP, 0)) : 1});
}

static void add_sample(struct annealer *a, uint32_t point) {
  const struct pool *pool = a->pool;
  const uint32_t s = (uint32_t)a->samples++;
  for (size_t j = 0; j < pool->inputs; j++)
    a->signals[j][s] = pool->columns[j * pool->stride + point];
  a->signals[pool->inputs][s] = 1;
  for (size_t g = 0; g < a->plan.size; g++) {
    const output_set outputs = a->plan.gates[g].outputs;
    gate_signal(a, g)[s] =
        (float)(outputs ? pool_label(pool, point, outputs) > 0 : plane_at(a, g, s) >= 0);
  }
  g_autofree fmpz *row = g_new(fmpz, a->width);
  for (struct output *output = a->outputs; output < a->outputs + a->output_count; output++) {
    for (size_t c = 0; c < output->columns; c++) row[c] = (slong)a->signals[output->signal[c]][s];
    separator_add_row(output->separator, row);
    output->labels[s] = (int8_t)pool_label(pool, point, a->plan.gates[output->gate].outputs);
    output->old_sets[s] = 0;
    place(output, s, 0);
  }
}

/* Recomputes a hidden gate on all samples, and notes where it changes. */
VECTORIZED static void evaluate(struct annealer *a, size_t gate) {
  const size_t samples = a->samples;
  float sums[MOST_SAMPLES], *values = gate_signal(a, gate);
  memset(sums, 0, samples * sizeof *sums);
  for (size_t j = 0; j < a->width; j++) {
    const float weight = a->planes[gate * a->width + j];
    if (weight == 0) continue;
    for (size_t s = 0; s < samples; s++) sums[s] += weight * a->signals[j][s];
  }
  uint8_t differs[MOST_SAMPLES + 1];
  for (size_t s = 0; s < samples; s++) differs[s] = (float)(sums[s] >= 0) != values[s];
  for (uint8_t *at = differs; (at = memchr(at, 1, differs + samples - at)); at++) {
    const size_t s = at - differs;
    if (!a->flips[s]) a->flipped[a->flip_count++] = (uint32_t)s;
    a->flips[s] |= bit(gate);
    values[s] = 1 - values[s];
  }
}

static void remember(const struct annealer *a, struct output *output) {
  if (!output->changed) memcpy(output->old_sets, output->sets, a->samples * sizeof *output->sets);
  output->changed = true;
}

static void dissolve(struct annealer *a, struct output *output, uint32_t set) {
  remember(a, output);
  a->energy--;
  for (uint32_t s = 0; s < a->samples; s++)
    if (output->sets[s] == set) place(output, s, 0);
}

/* Writes the flipped values into the output's rows. */
static void enter_flips(const struct annealer *a, const struct output *output) {
  const size_t first_gate = a->pool->inputs + 1;
  for (size_t c = output->columns; c-- > 0 && output->signal[c] >= first_gate;) {
    const size_t signal = output->signal[c];
    for (size_t f = 0; f < a->flip_count; f++) {
      const uint32_t s = a->flipped[f];
      if (output->labels[s] && has(a->flips[s], signal - first_gate))
        separator_set_entry(output->separator, s, c, &(fmpz){a->signals[signal][s] != 0});
    }
  }
}

/* Sets infeasible sets aside until the rest is feasible, or there are more than `limit`. */
static void pack(struct annealer *a, struct output *output, double limit) {
  struct farkas conflict;
  while (a->energy <= limit && !separator_check(output->separator, &conflict)) {
    remember(a, output);
    a->energy++;
    a->last_set = a->last_set % UINT32_MAX + 1;
    for (size_t k = 0; k < conflict.size; k++) place(output, conflict.rows[k], a->last_set);
  }
}

/* Turns the plane about a sample, by one step in one weight. */
static void tilt(struct annealer *a, size_t gate, size_t about, size_t j, bool up) {
  const size_t n = a->pool->inputs;
  float *plane = &a->planes[gate * a->width];
  const float step = up ? a->steps[j] : -a->steps[j];
  const float bound = (float)TUNE(BOUND, 4) * a->steps[j];
  if (!a->reads[gate * a->width + j] || (j < n && fabsf(plane[j] + step) > bound)) return;
  plane[j] += step;
  if (j != n) plane[n] -= step * a->signals[j][about];
}

static size_t troubled_sample(struct annealer *a) {
  size_t sample = 0;
  for (int tries = 0; tries < 1000; tries++) {
    sample = pick(a, a->samples);
    if (a->outputs[pick(a, a->output_count)].sets[sample]) break;
  }
  return sample;
}

static void propose(struct annealer *a, size_t gate) {
  size_t about = pick(a, a->samples);
  for (int t = 0; t < TUNE(NEAR, 0); t++) {
    const size_t other = pick(a, a->samples);
    if (fabsf(plane_at(a, gate, other)) < fabsf(plane_at(a, gate, about))) about = other;
  }
  const size_t used = a->pool->inputs + 1 + gate;
  if ((int)pick(a, 100) >= TUNE(AIM, 50)) {
    for (size_t tilts = 1 + pick(a, TUNE(TILTS, 2)); tilts > 0; tilts--)
      tilt(a, gate, about, pick(a, used), pick(a, 2));
  } else { /* toward flipping a point that is in trouble */
    const size_t target = troubled_sample(a);
    const bool was_on = gate_signal(a, gate)[target] != 0;
    for (int tries = 0; tries < 4 && (plane_at(a, gate, target) >= 0) == was_on; tries++) {
      const size_t j = pick(a, used);
      const float gap = a->signals[j][target] - a->signals[j][about];
      if (gap != 0) tilt(a, gate, about, j, (gap > 0) != was_on);
    }
  }
  if (pick(a, 8) == 0) /* slide it onto the sample */
    a->planes[gate * a->width + a->pool->inputs] -= plane_at(a, gate, about) + (float)pick(a, 2);
}

static void undo(struct annealer *a, size_t gate) {
  memcpy(&a->planes[gate * a->width], a->old_plane, a->width * sizeof *a->planes);
  for (size_t f = 0; f < a->flip_count; f++)
    for (gate_set rest = a->flips[a->flipped[f]]; rest; rest &= rest - 1) {
      float *value = &gate_signal(a, lowest(rest))[a->flipped[f]];
      *value = 1 - *value;
    }
}

static void move(struct annealer *a) {
  const size_t which = pick(a, a->hidden_count), gate = a->hidden[which];
  memcpy(a->old_plane, &a->planes[gate * a->width], a->width * sizeof *a->planes);
  propose(a, gate);
  for (size_t h = which; h < a->hidden_count && (h == which || a->flip_count); h++)
    evaluate(a, a->hidden[h]);
  if (!a->flip_count) return;

  const uint32_t before = a->energy;
  const double limit = before - TUNE(HEAT, 15) / 100. * log(1 - g_rand_double(a->random));
  struct output *const end = a->outputs + a->output_count, *entered = a->outputs;
  for (struct output *output = a->outputs; output < end; output++) {
    output->changed = false;
    for (size_t f = 0; f < a->flip_count; f++)
      if (output->sets[a->flipped[f]]) dissolve(a, output, output->sets[a->flipped[f]]);
  }
  for (; entered < end && a->energy <= limit; entered++) {
    enter_flips(a, entered);
    pack(a, entered, limit);
  }
  if (a->energy > limit) {
    undo(a, gate);
    a->energy = before;
    for (struct output *output = a->outputs; output < end; output++) {
      if (output < entered) enter_flips(a, output);
      for (uint32_t s = 0; output->changed && s < a->samples; s++)
        if (output->sets[s] != output->old_sets[s]) place(output, s, output->old_sets[s]);
    }
  }
  while (a->flip_count) a->flips[a->flipped[--a->flip_count]] = 0;
}

/* At energy zero. Returns whether the circuit fits the whole pool, and otherwise adds a point. */
static bool try_circuit(struct annealer *a) {
  for (size_t i = 0; i < a->plan.size * a->width; i++)
    fmpz_set_d(fmpz_mat_entry(a->weights, i / a->width, i % a->width), a->planes[i]);
  fmpz *solution = _fmpz_vec_init(a->width);
  for (struct output *output = a->outputs; output < a->outputs + a->output_count; output++) {
    separator_solve(output->separator, solution, &(struct farkas){0});
    for (size_t c = 0; c < output->columns; c++)
      fmpz_swap(fmpz_mat_entry(a->weights, output->gate, output->signal[c]), &solution[c]);
  }
  _fmpz_vec_clear(solution, a->width);
  uint32_t point = 0;
  if (!pool_find_error(a->pool, &a->plan, a->weights, g_rand_int(a->random), &point)) return true;
  add_sample(a, point);
  if (TUNE(VERBOSE, 0) > 1)
    fprintf(stderr, "anneal %zu samples, %lu moves\n", a->samples, a->moves);
  for (size_t o = 0; o < a->output_count; o++) pack(a, &a->outputs[o], INFINITY);
  return false;
}

static uint64_t work_done(const struct annealer *a) {
  uint64_t work = 4 * a->moves + a->samples * (a->pool->size / 64);
  for (size_t o = 0; o < a->output_count; o++) work += separator_pivots(a->outputs[o].separator);
  return work;
}

const fmpz_mat_struct *annealer_run(struct annealer *a, uint64_t effort) {
  for (const uint64_t end = work_done(a) + effort; work_done(a) < end; a->moves++) {
    if (a->samples == MOST_SAMPLES || (a->moves % 16 == 0 && wta_budget_spent(a->budget))) break;
    if (a->energy)
      move(a);
    else if (try_circuit(a))
      return a->weights;
  }
  return NULL;
}
