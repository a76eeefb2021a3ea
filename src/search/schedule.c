#include "search/schedule.h"

#include "search/anneal.h"
#include "search/cubes.h"
#include "search/finder.h"

/* The age of a case or an engine, in conflicts. */
enum { SLICE = 1000, HARD = 30000, VERY_HARD = 1000000 };

struct worker {
  struct run *run;
  unsigned number;
  int64_t reported_at;
  struct finder *finder;
};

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

static void anneal_circuit(struct worker *worker, bool above, uint64_t effort) {
  struct run *run = worker->run;
  struct schedule *schedule = run->schedule;
  g_mutex_lock(&run->lock);
  const size_t upper = schedule->progress.upper;
  const size_t most = !above ? run->gates : upper ? upper - 1 : MAX_GATES;
  g_mutex_unlock(&run->lock);
  struct plan plan;
  const fmpz_mat_struct *weights =
      finder_try_sizes(worker->finder, run->gates + above, most, above, effort, run->budget, &plan);
  if (!weights) return;
  struct wta_error error;
  LOCK_UNTIL_RETURN(run);
  if (!schedule->offer(schedule, &plan, weights, &error)) run_fail(run, &error);
  if (schedule->progress.upper && schedule->progress.upper <= run->gates) run_stop(run);
}

/* An idle worker does the annealing. Without one, it gets about a sixth of the time on a new case,
 * half once the case is hard, and a tenth when it has long failed. In a sweep, the sizes above get
 * half as much again. */
static void anneal(struct worker *worker, struct case_node *node, bool idle) {
  struct run *run = worker->run;
  g_mutex_lock(&run->lock);
  const uint64_t age = node->age += idle ? 0 : SLICE;
  const bool is_ours = idle || !run_has_idle_worker(run);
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
  if (weights) run_report_fit(run, node, weights);
  if (!whole) anneal_circuit(worker, false, effort * 2 / 3);
  if (age >= HARD && !schedule->options->decide && !schedule->job)
    anneal_circuit(worker, true, effort / 2);
}

/* Returns the cube that is left open, if any. */
static struct cube *work_on(struct worker *worker, struct cube *cube) {
  struct run *run = worker->run;
  const struct schedule *schedule = run->schedule;
  const struct question *question = schedule->tree->question;
  struct case_node *node = cube->node;
  struct plan plan;
  node_plan(node, &plan);
  struct engine *engine = cube_engine(run, cube, &plan);

  for (uint64_t age = SLICE; cube && !wta_budget_spent(node->budget); age += SLICE) {
    const uint64_t before = engine_lemmas(engine);
    const enum outcome outcome = engine_run(engine, SLICE);
    report_progress(worker, engine_lemmas(engine) - before);
    if (outcome == OUTCOME_FITS) run_report_fit(run, node, engine_weights(engine));
    if (outcome == OUTCOME_REFUTED) cube_report_refutation(run, cube, engine, &plan);
    if (outcome != OUTCOME_OPEN) {
      cube = NULL;
      break;
    }
    if (annealing_applies(question, &plan)) anneal(worker, node, false);
    cube = cube_maybe_split(run, cube, engine, age);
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
  run_stop(run);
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
  run_visit(&run, schedule->tree->root);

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
