#include "search/run.h"

void run_stop(struct run *run) {
  wta_budget_cancel(run->budget);
  g_cond_broadcast(&run->changed);
}

void run_fail(struct run *run, const struct wta_error *error) {
  if (!run->failed && run->error) *run->error = *error;
  run->failed = true;
  run_stop(run);
}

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
    run_visit(run, node);
    return;
  }
  run->found = true;
  run_stop(run);
  struct wta_error error;
  if (!schedule->offer(schedule, &plan, weights, &error)) run_fail(run, &error);
}

static void cube_refuted(struct run *run, struct cube *cube) {
  cube->refuted = true;
  run->schedule->progress.refuted_cubes++;
  if (--cube->node->open_cubes) return;
  cube->node->outcome = OUTCOME_REFUTED;
  wta_budget_cancel(cube->node->budget);
}

/* A run that stops because it has enough jobs must still list all that is open. */
static bool is_over(const struct run *run) {
  const struct wta_search_options *options = run->schedule->options;
  return run->found || run->failed ||
         wta_budget_spent(options->split ? options->budget : run->budget);
}

void run_name_cube(const struct schedule *schedule, struct cube *cube) {
  if (schedule->store) store_name(schedule->store, cube);
  cube->in_job |= !schedule->job || g_str_equal(schedule->job, cube->name);
}

void run_admit(struct run *run, struct cube *cube) {
  struct schedule *schedule = run->schedule;
  if (cube->node->outcome != OUTCOME_OPEN) return;
  const bool stored = cube->name && !is_over(run);
  if (stored && store_has_refutation(schedule->store, cube)) {
    cube_refuted(run, cube);
    return;
  }
  struct atom atom;
  g_autoptr(GArray) points = stored ? store_load_split(schedule->store, cube, &atom) : NULL;
  if (points) cube_split(schedule->tree, cube, atom, points);
  for (int half = 0; points && half < 2; half++) {
    run_name_cube(schedule, cube->halves[half]);
    run_admit(run, cube->halves[half]);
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
    run_visit(run, node);
    return;
  }
  node_start(schedule->tree, node, run->budget);
  run_name_cube(schedule, node->root);
  fmpz_mat_t weights;
  fmpz_mat_init(weights, plan.size, question->inputs + 1 + plan.size);
  if (node->root->name && store_load_fit(schedule->store, node, weights))
    node_fits(run, node, weights);
  else
    run_admit(run, node->root);
  fmpz_mat_clear(weights);
}

void run_visit(struct run *run, struct case_node *node) {
  if (is_over(run)) return;
  if (node->outcome == OUTCOME_OPEN) {
    start(run, node);
  } else if (node->outcome == OUTCOME_FITS) {
    struct case_node *children[MAX_STEPS];
    for (size_t i = node_children(run->schedule->tree, node, run->gates, children); i-- > 0;)
      run_visit(run, children[i]);
  }
}

bool run_has_idle_worker(const struct run *run) {
  return run->waiting.length + run->working < run->workers;
}

void run_report_fit(struct run *run, struct case_node *node, const fmpz_mat_t weights) {
  struct wta_error error;
  const struct store *store = run->schedule->store;
  const bool saved = !store || store_save_fit(store, node, weights, &error);
  LOCK_UNTIL_RETURN(run);
  if (saved)
    node_fits(run, node, weights);
  else
    run_fail(run, &error);
}

void run_report_refutation(struct run *run, struct cube *cube, struct engine *engine,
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
    run_fail(run, &error);
}
