/* Step 4 of the proof, for every pair.
 *
 * The inputs are kept in a ranking, and a pair is probed by sliding its two inputs to ranks k-1
 * and k. Each input passed costs one change of order. The pairs are taken in Z-order, which keeps
 * the inputs that are needed soon close to those ranks, so a pair costs O(log n) changes on
 * average. */
#include "wta/coverage.h"

#include "coverage/failure.h"
#include "coverage/steps.h"
#include "coverage/tracker.h"

struct wta_coverage_cells {
  struct steps steps;
  struct wta_pair *pairs;
  uint8_t *ranks; /* with WTA_KEEP_PROBES: for each pair, the rank of each input */
};
G_STATIC_ASSERT(WTA_MAX_PROBED_INPUTS <= UINT8_MAX);

struct replay {
  const struct wta_circuit *circuit;
  const struct wta_problem *problem;
  unsigned flags;
  const struct wta_budget *budget;
  struct wta_coverage *coverage;
  struct tracker *tracker;
  struct level *levels;      /* by rank */
  struct level below, above; /* h - gamma/2 and h + gamma/2 */
  size_t *ranking, *rank;    /* the input at each rank, and the rank of each input */
  bool *has_role;            /* by gate */
  /* The probe to report, borrowed, and whether its pair has no gate: that is the plainer fault. */
  fmpq *wrong_point;
  bool wrong_without_gate;
};

static size_t pair_index(size_t i, size_t j) {
  const size_t high = MAX(i, j);
  return high * (high - 1) / 2 + MIN(i, j);
}

/* The input just below `rank` overtakes the one at it. Their values are the caller's to move. */
static void overtake(struct replay *replay, size_t rank) {
  const size_t falling = replay->ranking[rank], rising = replay->ranking[rank + 1];
  replay->ranking[replay->rank[rising] = rank] = rising;
  replay->ranking[replay->rank[falling] = rank + 1] = falling;
  tracker_order(replay->tracker, rising, falling, false);
  if (rank + 1 == replay->problem->k) {
    tracker_want(replay->tracker, rising, true);
    tracker_want(replay->tracker, falling, false);
  }
}

static void slide(struct replay *replay, size_t input, size_t rank) {
  while (replay->rank[input] > rank) overtake(replay, replay->rank[input] - 1);
  while (replay->rank[input] < rank) overtake(replay, replay->rank[input]);
}

/* Goes to the probe at which x_i = h just beats x_j. */
static void approach(struct replay *replay, size_t i, size_t j) {
  const size_t k = replay->problem->k;
  const size_t top = MIN(MIN(replay->rank[i], replay->rank[j]), k - 1);
  const size_t bottom = MAX(MAX(replay->rank[i], replay->rank[j]), k);
  slide(replay, i, k - 1);
  slide(replay, j, k);
  slide(replay, i, k - 1); /* j displaces i if it comes from above */
  for (size_t rank = top; rank <= bottom; rank++)
    tracker_move(replay->tracker, replay->ranking[rank],
                 rank == k ? &replay->below : &replay->levels[rank]);
  tracker_settle(replay->tracker);
}

static size_t move_to_tie(struct replay *replay, size_t i, size_t j) {
  tracker_move(replay->tracker, j, &replay->levels[replay->problem->k]);
  tracker_order(replay->tracker, i, j, true);
  return tracker_settle(replay->tracker);
}

static size_t move_above(struct replay *replay, size_t j) {
  tracker_move(replay->tracker, j, &replay->above);
  overtake(replay, replay->problem->k - 1);
  return tracker_settle(replay->tracker);
}

/* The tracker's point, but with x_j at `level`, is one where the circuit is wrong. */
static void note_wrong(struct replay *replay, size_t j, const struct level *level, bool has_gate) {
  if (replay->wrong_point && (has_gate || replay->wrong_without_gate)) return;
  g_free(replay->wrong_point);
  replay->wrong_point =
      g_memdup2(tracker_point(replay->tracker), replay->problem->n * sizeof(fmpq));
  replay->wrong_point[j] = level->exact;
  replay->wrong_without_gate = !has_gate;
}

static const char *give_role(struct replay *replay, size_t gate) {
  if (gate == NO_GATE) return NULL;
  replay->has_role[gate] = true;
  return replay->circuit->nodes[gate].name;
}

static void probe(struct replay *replay, size_t i, size_t j) {
  struct wta_coverage_cells *cells = replay->coverage->cells;
  const size_t n = replay->problem->n, index = pair_index(i, j);
  approach(replay, i, j);
  for (size_t l = 0; cells->ranks && l < n; l++)
    cells->ranks[index * n + l] = (uint8_t)replay->rank[l];

  const bool right_below = tracker_right(replay->tracker);
  const size_t at_tie = replay->problem->ties == WTA_TIES_ALL ? move_to_tie(replay, i, j) : NO_GATE;
  const size_t past_tie = move_above(replay, j);
  struct wta_pair *pair = &cells->pairs[index];
  *pair = (struct wta_pair){give_role(replay, MIN(at_tie, past_tie)),
                            give_role(replay, MAX(at_tie, past_tie)),
                            right_below && tracker_right(replay->tracker)};
  replay->coverage->found += pair->gate != NULL;
  if (!pair->right)
    note_wrong(replay, j, right_below ? &replay->above : &replay->below, pair->gate);
}

/* Probes the pairs i < j in a square whose side is a power of two. False if the budget ran out. */
static bool probe_square(struct replay *replay, size_t i, size_t j, size_t side) {
  if (j >= replay->problem->n || i + 1 >= j + side) return true;
  if (replay->wrong_point && replay->flags & WTA_STOP_AT_FAILURE) return true;
  if (side == 1) {
    probe(replay, i, j);
    return !wta_budget_spent(replay->budget);
  }
  const size_t half = side / 2;
  return probe_square(replay, i, j, half) && probe_square(replay, i, j + half, half) &&
         probe_square(replay, i + half, j, half) && probe_square(replay, i + half, j + half, half);
}

/* Returns the first output that fails, or n. */
static size_t examine_outputs(struct replay *replay) {
  struct wta_coverage *coverage = replay->coverage;
  coverage->outputs_examined = replay->problem->inputs.kind == WTA_REALS && coverage->n >= 3;
  size_t first = coverage->n;
  for (size_t o = coverage->n; o-- > 0;) {
    const struct node *gate = signal_node(replay->circuit, replay->circuit->outputs[o]);
    replay->has_role[gate - replay->circuit->nodes] = true;
    coverage->output_fails[o] =
        coverage->outputs_examined && gate->size && gate->terms[0].signal < coverage->n;
    if (coverage->output_fails[o]) first = o;
  }
  return first;
}

static bool conclude(struct replay *replay, struct wta_error *error) {
  struct wta_coverage *coverage = replay->coverage;
  const struct wta_circuit *circuit = replay->circuit;
  const size_t failed_output = examine_outputs(replay);
  GPtrArray *surplus = g_ptr_array_new();
  for (size_t g = 0; g < circuit->node_count; g++)
    if (!replay->has_role[g]) g_ptr_array_add(surplus, (void *)circuit->nodes[g].name);
  coverage->surplus_count = surplus->len;
  coverage->surplus = (const char **)g_ptr_array_free(surplus, false);

  if (replay->wrong_point)
    coverage->failure = failure_at(circuit, replay->problem, replay->wrong_point, error);
  else if (failed_output < coverage->n)
    coverage->failure = failure_of_output(circuit, replay->problem, failed_output, error);
  else
    return true;
  return coverage->failure;
}

static bool stopped(struct wta_error *error) {
  error_set(error, WTA_ERROR_STOPPED, "the replay was stopped before it had probed every pair");
  return false;
}

static void publish_steps(struct wta_coverage *coverage) {
  const struct steps *steps = &coverage->cells->steps;
  fmpq_get_mpq(coverage->h, &steps->levels[steps->k]);
  fmpq_get_mpq(coverage->rho, &steps->radius);
  fmpq_get_mpq(coverage->delta, &steps->radius);
  fmpq_get_mpq(coverage->gamma, &steps->gamma);
}

/* Starts with the inputs ranked by index, and probes every pair. */
static bool walk(struct replay *replay, const struct scaled_gate *gates, struct wta_error *error) {
  const struct steps *steps = &replay->coverage->cells->steps;
  const size_t n = steps->n, k = steps->k;
  g_auto(fmpq) below = RATIONAL(0), above = RATIONAL(0);
  fmpq_div_2exp(&above, &steps->gamma, 1);
  fmpq_sub(&below, &steps->levels[k], &above);
  fmpq_add(&above, &steps->levels[k], &above);
  replay->below = level_of(&below);
  replay->above = level_of(&above);
  for (size_t i = 0; i < n; i++) {
    replay->levels[i] = level_of(&steps->levels[i]);
    replay->ranking[i] = replay->rank[i] = i;
  }
  replay->tracker = tracker_new(replay->circuit, gates, replay->levels);
  tracker_order(replay->tracker, k - 1, k, false); /* both start at h */
  for (size_t i = 0; i < k; i++) tracker_want(replay->tracker, i, true);
  const bool finished = probe_square(replay, 0, 0, (size_t)1 << g_bit_storage(n));
  tracker_free(replay->tracker);
  return finished ? conclude(replay, error) : stopped(error);
}

static bool can_replay(const struct wta_circuit *circuit, const struct wta_problem *problem,
                       unsigned flags, struct wta_error *error) {
  if (problem->table || (problem->inputs.kind != WTA_REALS && problem->inputs.kind != WTA_BOX))
    return REFUSE(error, "Theorem 1 is about winner-take-all on the reals or the box; on any "
                         "other input set, use 'verify'");
  if (!wta_problem_check(problem, error) || !circuit_require_threshold(circuit, error))
    return false;
  if (circuit->inputs != problem->n || circuit->output_count != problem->n)
    return REFUSE(error,
                  "the circuit's inputs and outputs number %zu and %zu; it needs %zu of each",
                  circuit->inputs, circuit->output_count, problem->n);
  if (flags & WTA_KEEP_PROBES && problem->n > WTA_MAX_PROBED_INPUTS)
    return REFUSE(error, "n is %zu; the limit for listing each pair's steps is %d", problem->n,
                  WTA_MAX_PROBED_INPUTS);
  return true;
}

static struct wta_coverage *coverage_new(const struct wta_circuit *circuit, size_t k,
                                         unsigned flags) {
  const size_t n = circuit->inputs;
  struct wta_coverage *coverage = g_new(struct wta_coverage, 1);
  *coverage = (struct wta_coverage){.circuit = circuit,
                                    .n = n,
                                    .k = k,
                                    .pairs = n * (n - 1) / 2,
                                    .output_fails = g_new0(bool, n),
                                    .cells = g_new0(struct wta_coverage_cells, 1)};
  mpq_inits(coverage->h, coverage->rho, coverage->delta, coverage->gamma, NULL);
  coverage->cells->pairs = g_new0(struct wta_pair, coverage->pairs);
  if (flags & WTA_KEEP_PROBES) coverage->cells->ranks = g_new(uint8_t, coverage->pairs * n);
  return coverage;
}

struct wta_coverage *wta_coverage_replay(const struct wta_circuit *circuit,
                                         const struct wta_problem *problem, unsigned flags,
                                         const struct wta_budget *budget, struct wta_error *error) {
  if (!can_replay(circuit, problem, flags, error)) return NULL;
  const size_t n = problem->n, count = circuit->node_count;
  struct wta_coverage *coverage = coverage_new(circuit, problem->k, flags);
  struct scaled_gate *gates = scaled_gates_new(circuit);
  struct replay replay = {.circuit = circuit,
                          .problem = problem,
                          .flags = flags,
                          .budget = budget,
                          .coverage = coverage,
                          .levels = g_new(struct level, n),
                          .ranking = g_new(size_t, n),
                          .rank = g_new(size_t, n),
                          .has_role = g_new0(bool, count)};
  const bool done = steps_choose(&coverage->cells->steps, gates, count, n, problem->k, budget)
                        ? walk(&replay, gates, error)
                        : stopped(error);
  scaled_gates_free(gates, count);
  g_free(replay.levels);
  g_free(replay.ranking);
  g_free(replay.rank);
  g_free(replay.has_role);
  g_free(replay.wrong_point);
  if (!done) {
    wta_coverage_free(coverage);
    return NULL;
  }
  publish_steps(coverage);
  return coverage;
}

void wta_coverage_free(struct wta_coverage *coverage) {
  if (!coverage) return;
  steps_clear(&coverage->cells->steps);
  g_free(coverage->cells->pairs);
  g_free(coverage->cells->ranks);
  g_free(coverage->cells);
  g_free(coverage->output_fails);
  g_free((void *)coverage->surplus);
  wta_verdict_free(coverage->failure);
  mpq_clears(coverage->h, coverage->rho, coverage->delta, coverage->gamma, NULL);
  g_free(coverage);
}

const struct wta_pair *wta_coverage_pair(const struct wta_coverage *coverage, size_t i, size_t j) {
  return &coverage->cells->pairs[pair_index(i, j)];
}

struct wta_vector *wta_coverage_probe(const struct wta_coverage *coverage, size_t i, size_t j) {
  const struct wta_coverage_cells *cells = coverage->cells;
  if (!cells->ranks) return NULL;
  const uint8_t *ranks = &cells->ranks[pair_index(i, j) * coverage->n];
  struct wta_vector *point = wta_vector_new(coverage->n);
  for (size_t l = 0; l < coverage->n; l++)
    fmpq_get_mpq(point->at[l], &cells->steps.levels[ranks[l]]);
  return point;
}
