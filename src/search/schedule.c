#include "search/schedule.h"

#include "search/anneal.h"
#include "search/finder.h"
#include "search/ranking.h"

/* The age of a case or an engine, in conflicts. */
enum { SLICE = 1000, RIPE = 5000, OVERRIPE = 50000, HARD = 30000, VERY_HARD = 1000000 };
enum { MOST_RANKINGS = 64 };

/* All of it, and the tree, are under the lock. */
struct run {
  struct schedule *schedule;
  size_t gates;
  GMutex lock;
  GCond changed;
  GQueue waiting; /* only cubes whose case is open */
  size_t workers, working;
  struct case_node *hard; /* what idle workers anneal */
  struct wta_budget *budget;
  bool found, failed;
  struct wta_error *error;
};

#define LOCK_UNTIL_RETURN(run)                                                                     \
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&(run)->lock)

struct worker {
  struct run *run;
  unsigned number;
  int64_t reported_at;
  struct finder *finder;
};

static void stop(struct run *run) {
  wta_budget_cancel(run->budget);
  g_cond_broadcast(&run->changed);
}

static void fail(struct run *run, const struct wta_error *error) {
  if (!run->failed && run->error) *run->error = *error;
  run->failed = true;
  stop(run);
}

static void visit(struct run *run, struct case_node *node);

static void drop_waiting(struct run *run, const struct case_node *node) {
  for (GList *link = run->waiting.head, *next = NULL; link; link = next) {
    next = link->next;
    if (((const struct cube *)link->data)->node == node) g_queue_delete_link(&run->waiting, link);
  }
}

static void node_fits(struct run *run, struct case_node *node, const fmpz_mat_t weights) {
  struct schedule *schedule = run->schedule;
  if (node->outcome != OUTCOME_OPEN || run->found) return;
  node->outcome = OUTCOME_FITS;
  wta_budget_cancel(node->budget);
  drop_waiting(run, node);
  struct plan plan;
  node_plan(node, &plan);
  if (!plan_is_complete(schedule->tree->question, &plan)) {
    visit(run, node);
    return;
  }
  run->found = true;
  stop(run);
  struct wta_error error;
  if (!schedule->offer(schedule, &plan, weights, &error)) fail(run, &error);
}

static void cube_refuted(struct run *run, struct cube *cube) {
  cube->refuted = true;
  run->schedule->progress.refuted_cubes++;
  if (--cube->node->open_cubes) return;
  cube->node->outcome = OUTCOME_REFUTED;
  wta_budget_cancel(cube->node->budget);
}

static void name_cube(const struct schedule *schedule, struct cube *cube) {
  if (schedule->store) store_name(schedule->store, cube);
  cube->in_job |= !schedule->job || g_str_equal(schedule->job, cube->name);
}

/* Queues what the checkpoint leaves open of a cube. */
static void admit(struct run *run, struct cube *cube) {
  struct schedule *schedule = run->schedule;
  if (cube->node->outcome != OUTCOME_OPEN) return;
  const bool stored = cube->name && !wta_budget_spent(run->budget);
  if (stored && store_has_refutation(schedule->store, cube)) {
    cube_refuted(run, cube);
    return;
  }
  struct atom atom;
  g_autoptr(GArray) points = stored ? store_load_split(schedule->store, cube, &atom) : NULL;
  if (points) cube_split(schedule->tree, cube, atom, points);
  for (int half = 0; points && half < 2; half++) {
    name_cube(schedule, cube->halves[half]);
    admit(run, cube->halves[half]);
  }
  if (points) return;
  /* New cases go first: one of them may well be easy. */
  if (!cube->in_job)
    g_ptr_array_add(schedule->open, cube);
  else if (cube->parent)
    g_queue_push_tail(&run->waiting, cube);
  else
    g_queue_push_head(&run->waiting, cube);
  g_cond_broadcast(&run->changed);
}

static void start(struct run *run, struct case_node *node) {
  struct schedule *schedule = run->schedule;
  const struct question *question = schedule->tree->question;
  struct plan plan;
  node_plan(node, &plan);
  if (!plan_is_complete(question, &plan) && node_fits_with_fewer(schedule->tree, node)) {
    node->outcome = OUTCOME_FITS;
    visit(run, node);
    return;
  }
  node_start(schedule->tree, node, run->budget);
  name_cube(schedule, node->root);
  fmpz_mat_t weights;
  fmpz_mat_init(weights, plan.size, question->inputs + 1 + plan.size);
  if (node->root->name && store_load_fit(schedule->store, node->root, weights))
    node_fits(run, node, weights);
  else
    admit(run, node->root);
  fmpz_mat_clear(weights);
}

static void visit(struct run *run, struct case_node *node) {
  if (wta_budget_spent(run->budget)) return;
  if (node->outcome == OUTCOME_OPEN) {
    start(run, node);
  } else if (node->outcome == OUTCOME_FITS) {
    struct case_node *children[MAX_STEPS];
    for (size_t i = node_children(run->schedule->tree, node, run->gates, children); i-- > 0;)
      visit(run, children[i]);
  }
}

/* From here on, the lock is not held on entry. */

static void report_progress(struct worker *worker, uint64_t lemmas) {
  struct run *run = worker->run;
  g_mutex_lock(&run->lock);
  run->schedule->progress.lemmas += lemmas;
  run->schedule->progress.open_cubes = run->waiting.length + run->working;
  const struct wta_progress progress = run->schedule->progress;
  g_mutex_unlock(&run->lock);
  const struct wta_search_options *options = run->schedule->options;
  const int64_t now = g_get_monotonic_time();
  if (worker->number || !options->progress || now < worker->reported_at + G_USEC_PER_SEC / 5)
    return;
  worker->reported_at = now;
  options->progress(&progress, options->context);
}

static void report_fit(struct run *run, const struct cube *cube, const fmpz_mat_t weights) {
  struct wta_error error;
  const struct store *store = run->schedule->store;
  const bool saved = !store || store_save_fit(store, cube, weights, &error);
  LOCK_UNTIL_RETURN(run);
  if (saved)
    node_fits(run, cube->node, weights);
  else
    fail(run, &error);
}

static void report_refutation(struct run *run, struct cube *cube, struct engine *engine,
                              const uint32_t *source) {
  struct wta_error error;
  struct store *store = run->schedule->store;
  g_autoptr(GString) text = g_string_new(NULL);
  g_autoptr(GArray) literals = cube_literals(cube);
  const bool saved = !store || (engine_print_proof(engine, literals, source, text, &error) &&
                                store_save_refutation(store, cube, text, &error));
  LOCK_UNTIL_RETURN(run);
  if (saved)
    cube_refuted(run, cube);
  else
    fail(run, &error);
}

static bool is_ranking(const struct cube *cube) {
  return cube->parent && cube->literal.atom.kind == ATOM_ORDER;
}

static struct ranking cube_ranking(const struct run *run, const struct cube *cube) {
  struct plan plan;
  node_plan(cube->node, &plan);
  g_autoptr(GArray) literals = cube_literals(cube);
  return ranking_of(run->schedule->tree->question, &plan, literals);
}

/* Takes a cube that no one works on, and that the refutation of `original` serves too. */
static struct cube *take_copy(struct run *run, const struct cube *original, size_t fixed,
                              uint32_t *source) {
  const GPtrArray *cubes = run->schedule->tree->cubes;
  const struct ranking refuted = cube_ranking(run, original);
  LOCK_UNTIL_RETURN(run);
  for (size_t i = 0; i < cubes->len; i++) {
    struct cube *cube = g_ptr_array_index(cubes, i);
    if (cube->node != original->node || !is_ranking(cube)) continue;
    const struct ranking ranking = cube_ranking(run, cube);
    if (ranking_is_copy(&ranking, &refuted, fixed, source) &&
        (g_queue_remove(&run->waiting, cube) || g_ptr_array_remove(run->schedule->open, cube)))
      return cube;
  }
  return NULL;
}

static void report_refutations(struct run *run, struct cube *cube, struct engine *engine,
                               const struct plan *plan) {
  report_refutation(run, cube, engine, NULL);
  if (!is_ranking(cube) || !engine_spares_last(engine)) return;
  uint32_t source[MAX_GATES];
  for (struct cube *copy = NULL; (copy = take_copy(run, cube, count_of(plan->placed) - 1, source));)
    report_refutation(run, copy, engine, source);
}

static void anneal_circuit(struct worker *worker, bool above, uint64_t effort) {
  struct run *run = worker->run;
  struct schedule *schedule = run->schedule;
  g_mutex_lock(&run->lock);
  const size_t most = above ? schedule->progress.upper - 1 : run->gates;
  g_mutex_unlock(&run->lock);
  struct plan plan;
  const fmpz_mat_struct *weights =
      finder_try_sizes(worker->finder, run->gates + above, most, above, effort, run->budget, &plan);
  struct wta_error error;
  LOCK_UNTIL_RETURN(run);
  if (weights && !schedule->offer(schedule, &plan, weights, &error)) fail(run, &error);
  if (schedule->progress.upper && schedule->progress.upper <= run->gates) stop(run);
}

static bool has_idle_worker(const struct run *run) {
  return run->waiting.length + run->working < run->workers;
}

/* An idle worker does the annealing. Without one, it gets about a sixth of the time on a new case,
 * half once the case is hard, and a twentieth when it has long failed. */
static void anneal(struct worker *worker, struct case_node *node, bool idle) {
  struct run *run = worker->run;
  g_mutex_lock(&run->lock);
  const uint64_t age = node->age += idle ? 0 : SLICE;
  const bool is_ours = idle || !has_idle_worker(run);
  run->hard = node;
  g_cond_broadcast(&run->changed);
  g_mutex_unlock(&run->lock);
  if (!is_ours) return;
  const uint64_t effort = SLICE * (age < HARD ? 20 : 10 + 150ULL * VERY_HARD / (VERY_HARD + age));
  const struct schedule *schedule = run->schedule;
  struct plan plan;
  node_plan(node, &plan);
  const bool whole = schedule->job || plan_is_complete(schedule->tree->question, &plan);
  const fmpz_mat_struct *weights =
      finder_try_case(worker->finder, node, whole ? effort : effort / 3);
  if (weights) report_fit(run, node->root, weights);
  if (!whole) anneal_circuit(worker, false, effort * 2 / 3);
  if (age >= HARD && !schedule->options->decide && !schedule->job)
    anneal_circuit(worker, true, effort / 2);
}

static void split(struct run *run, struct cube *cube, struct atom atom, GArray *points) {
  struct schedule *schedule = run->schedule;
  struct wta_error error;
  const bool saved = !cube->name || store_save_split(schedule->store, cube, atom, points, &error);
  LOCK_UNTIL_RETURN(run);
  if (!saved) fail(run, &error);
  cube_split(schedule->tree, cube, atom, points);
  for (int half = 0; half < 2; half++) name_cube(schedule, cube->halves[half]);
}

static void queue(struct run *run, struct cube *cube) {
  LOCK_UNTIL_RETURN(run);
  admit(run, cube);
}

static bool wants_more_cubes(struct run *run) {
  LOCK_UNTIL_RETURN(run);
  return run->schedule->options->split || has_idle_worker(run);
}

static void queue_rankings(struct run *run, struct cube *cube) {
  const struct ranking ranking = cube_ranking(run, cube);
  struct atom atom;
  if (!ranking_open_pair(&ranking, &atom)) {
    queue(run, cube);
    return;
  }
  g_autoptr(GArray) no_points = g_array_new(false, false, sizeof(uint32_t));
  split(run, cube, atom, no_points);
  for (int half = 0; half < 2; half++) queue_rankings(run, cube->halves[half]);
}

/* This costs only what has been learned so far, so every long case is split if it can be. */
static bool split_into_rankings(struct run *run, struct cube *cube, uint64_t age) {
  if (!run->schedule->tree->question->decision_list || (cube->parent && !is_ranking(cube)) ||
      age < RIPE || (age < OVERRIPE && !wants_more_cubes(run)))
    return false;
  const struct ranking ranking = cube_ranking(run, cube);
  const size_t count = ranking_completions(&ranking, MOST_RANKINGS);
  if (count == 1 || count > MOST_RANKINGS) return false;
  queue_rankings(run, cube);
  return true;
}

/* Half of such a cube is far more than half the work, as it starts with nothing learned. So a case
 * is cut into no more of them than there are workers, and only while little has been learned.
 * Returns the cube to go on with, or NULL if both halves are queued. */
static struct cube *split_on_activity(struct run *run, struct cube *cube, struct engine *engine,
                                      uint64_t age) {
  size_t siblings = 1;
  for (const struct cube *above = cube; above->parent; above = above->parent)
    siblings = MIN(2 * siblings, WTA_MAX_JOBS);
  const bool for_jobs = run->schedule->options->split;
  struct literal literal;
  if (age < RIPE || (!for_jobs && (age >= OVERRIPE || siblings >= run->workers)) ||
      !wants_more_cubes(run) || !engine_pick_split(engine, &literal))
    return cube;
  g_autoptr(GArray) points = engine_points(engine);
  split(run, cube, literal.atom, points);
  struct cube *kept = cube->halves[!literal.holds];
  queue(run, cube->halves[literal.holds]);
  if (for_jobs) queue(run, kept); /* breadth first, so that the jobs are alike in size */
  if (for_jobs) return NULL;
  engine_assume(engine, literal);
  return kept;
}

/* A ranking that may serve others must rest on no order but those of neighbours, as only these are
 * sure to be among their literals. With two outputs, the first alone is known to fit. */
static struct engine *engine_for(const struct run *run, const struct cube *cube,
                                 const struct plan *plan) {
  const struct schedule *schedule = run->schedule;
  g_autoptr(GArray) literals = cube_literals(cube);
  if (is_ranking(cube)) {
    const struct ranking ranking = cube_ranking(run, cube);
    for (guint i = literals->len; i-- > 0;)
      if (ranking_implies(&ranking, g_array_index(literals, struct literal, i)))
        g_array_remove_index(literals, i);
  }
  const struct engine_options options = {cube->node->budget, schedule->options->seed,
                                         schedule->store,
                                         is_ranking(cube) && count_of(plan->placed) > 2};
  return engine_new(schedule->tree->question, plan, literals, cube->points, &options);
}

/* Returns the cube that is left open, if any. */
static struct cube *work_on(struct worker *worker, struct cube *cube) {
  struct run *run = worker->run;
  const struct schedule *schedule = run->schedule;
  const struct question *question = schedule->tree->question;
  struct case_node *node = cube->node;
  struct plan plan;
  node_plan(node, &plan);
  struct engine *engine = engine_for(run, cube, &plan);

  for (uint64_t age = SLICE; cube && !wta_budget_spent(node->budget); age += SLICE) {
    const uint64_t before = engine_lemmas(engine);
    const enum outcome outcome = engine_run(engine, SLICE);
    report_progress(worker, engine_lemmas(engine) - before);
    if (outcome == OUTCOME_FITS) report_fit(run, cube, engine_weights(engine));
    if (outcome == OUTCOME_REFUTED) report_refutations(run, cube, engine, &plan);
    if (outcome != OUTCOME_OPEN) {
      cube = NULL;
      break;
    }
    if (annealing_applies(question, &plan)) anneal(worker, node, false);
    cube = split_into_rankings(run, cube, age) ? NULL : split_on_activity(run, cube, engine, age);
  }
  engine_free(engine);
  return cube;
}

static bool goes_on(const struct run *run) {
  const size_t open = run->waiting.length + run->working, jobs = run->schedule->options->split;
  return !wta_budget_spent(run->budget) && open && (!jobs || open < jobs);
}

static void *work(void *context) {
  struct worker *worker = context;
  struct run *run = worker->run;
  const struct schedule *schedule = run->schedule;
  worker->finder = finder_new(schedule->tree->question,
                              (schedule->options->seed * WTA_MAX_JOBS + worker->number) << 12);
  g_mutex_lock(&run->lock);
  while (goes_on(run)) {
    struct cube *cube = g_queue_pop_head(&run->waiting);
    struct case_node *hard = run->hard && run->hard->outcome == OUTCOME_OPEN ? run->hard : NULL;
    run->working += cube != NULL;
    if (!cube && !hard)
      g_cond_wait_until(&run->changed, &run->lock, g_get_monotonic_time() + G_USEC_PER_SEC / 5);
    g_mutex_unlock(&run->lock);
    struct cube *left = cube ? work_on(worker, cube) : NULL;
    if (!cube && hard) anneal(worker, hard, true);
    report_progress(worker, 0);
    g_mutex_lock(&run->lock);
    run->working -= cube != NULL;
    if (left && left->node->outcome == OUTCOME_OPEN) g_queue_push_head(&run->waiting, left);
  }
  stop(run);
  g_mutex_unlock(&run->lock);
  finder_free(worker->finder);
  if (worker->number) flint_cleanup();
  return NULL;
}

bool schedule_decide(struct schedule *schedule, size_t gates, bool *refuted,
                     struct wta_error *error) {
  const struct wta_search_options *options = schedule->options;
  struct run run = {schedule, gates, .budget = wta_budget_within(options->budget, 0),
                    .error = error};
  g_mutex_init(&run.lock);
  g_cond_init(&run.changed);
  schedule->progress.trying = gates;
  visit(&run, schedule->tree->root);

  const unsigned most = options->jobs ? options->jobs : g_get_num_processors();
  const unsigned jobs = goes_on(&run) ? most : 1;
  run.workers = jobs;
  g_autofree struct worker *workers = g_new(struct worker, jobs);
  g_autofree GThread **threads = g_new0(GThread *, jobs);
  for (unsigned j = jobs; j-- > 0;) {
    workers[j] = (struct worker){&run, j, g_get_monotonic_time(), NULL};
    if (j) threads[j] = g_thread_try_new("wta", work, &workers[j], NULL);
  }
  work(&workers[0]);
  for (unsigned j = 1; j < jobs; j++)
    if (threads[j]) g_thread_join(threads[j]);

  schedule->job_open = run.waiting.length;
  while (run.waiting.length) g_ptr_array_add(schedule->open, g_queue_pop_head(&run.waiting));
  /* Only a second walk of the tree can tell that a budget which ran out cut nothing off. */
  *refuted = !run.found && !schedule->open->len &&
             tree_is_refuted(schedule->tree, schedule->tree->root, gates);
  g_mutex_clear(&run.lock);
  g_cond_clear(&run.changed);
  wta_budget_free(run.budget);
  return !run.failed;
}
