#include "search/schedule.h"

#include "search/anneal.h"
#include "search/finder.h"

/* The age of a case or an engine, in conflicts. */
enum { SLICE = 1000, RIPE = 5000, OVERRIPE = 50000, HARD = 30000, VERY_HARD = 1000000 };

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

static void report_refutation(struct run *run, struct cube *cube, struct engine *engine) {
  struct wta_error error;
  struct store *store = run->schedule->store;
  g_autoptr(GString) text = g_string_new(NULL);
  const bool saved = !store || (engine_print_proof(engine, text, &error) &&
                                store_save_refutation(store, cube, text, &error));
  LOCK_UNTIL_RETURN(run);
  if (saved)
    cube_refuted(run, cube);
  else
    fail(run, &error);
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

/* Half a cube is far more than half the work, as it starts with nothing learned. So a case is cut
 * into no more cubes than there are workers, and only while little has been learned. */
static bool is_time_to_split(struct run *run, const struct cube *cube, uint64_t age) {
  size_t siblings = 1;
  for (; cube->parent; cube = cube->parent) siblings = MIN(2 * siblings, WTA_MAX_JOBS);
  LOCK_UNTIL_RETURN(run);
  return age >= RIPE && (run->schedule->options->split ||
                         (age < OVERRIPE && siblings < run->workers && has_idle_worker(run)));
}

/* Returns the half to go on with, or NULL if both are queued. */
static struct cube *split(struct run *run, struct cube *cube, struct engine *engine) {
  struct schedule *schedule = run->schedule;
  struct literal literal;
  if (!engine_pick_split(engine, &literal)) return cube;
  g_autoptr(GArray) points = engine_points(engine);
  struct wta_error error;
  const bool saved =
      !cube->name || store_save_split(schedule->store, cube, literal.atom, points, &error);
  LOCK_UNTIL_RETURN(run);
  if (!saved) fail(run, &error);
  cube_split(schedule->tree, cube, literal.atom, points);
  struct cube *kept = cube->halves[!literal.holds], *other = cube->halves[literal.holds];
  name_cube(schedule, kept);
  name_cube(schedule, other);
  admit(run, other);
  if (!schedule->options->split) {
    engine_assume(engine, literal);
    return kept;
  }
  admit(run, kept); /* breadth first, so that the jobs are alike in size */
  return NULL;
}

/* Returns the cube that is left open, if any. */
static struct cube *work_on(struct worker *worker, struct cube *cube) {
  struct run *run = worker->run;
  const struct schedule *schedule = run->schedule;
  const struct question *question = schedule->tree->question;
  struct case_node *node = cube->node;
  struct plan plan;
  node_plan(node, &plan);
  g_autoptr(GArray) literals = cube_literals(cube);
  const struct engine_options options = {node->budget, schedule->options->seed, schedule->store};
  struct engine *engine = engine_new(question, &plan, literals, cube->points, &options);

  for (uint64_t age = SLICE; cube && !wta_budget_spent(node->budget); age += SLICE) {
    const uint64_t before = engine_lemmas(engine);
    const enum outcome outcome = engine_run(engine, SLICE);
    report_progress(worker, engine_lemmas(engine) - before);
    if (outcome == OUTCOME_FITS) report_fit(run, cube, engine_weights(engine));
    if (outcome == OUTCOME_REFUTED) report_refutation(run, cube, engine);
    if (outcome != OUTCOME_OPEN) {
      cube = NULL;
      break;
    }
    if (annealing_applies(question, &plan)) anneal(worker, node, false);
    if (is_time_to_split(run, cube, age)) cube = split(run, cube, engine);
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
