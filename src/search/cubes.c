#include "search/cubes.h"

#include "search/ranking.h"

/* The age of an engine, in conflicts. */
enum { RIPE = 5000, OVERRIPE = 50000 };
enum { MOST_RANKINGS = 64 };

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

void cube_report_refutation(struct run *run, struct cube *cube, struct engine *engine,
                            const struct plan *plan) {
  run_report_refutation(run, cube, engine, NULL);
  if (!is_ranking(cube) || !engine_spares_last(engine)) return;
  uint32_t source[MAX_GATES];
  for (struct cube *copy = NULL; (copy = take_copy(run, cube, count_of(plan->placed) - 1, source));)
    run_report_refutation(run, copy, engine, source);
}

static void split(struct run *run, struct cube *cube, struct atom atom, GArray *points) {
  struct schedule *schedule = run->schedule;
  struct wta_error error;
  const bool saved = !cube->name || store_save_split(schedule->store, cube, atom, points, &error);
  LOCK_UNTIL_RETURN(run);
  if (!saved) run_fail(run, &error);
  cube_split(schedule->tree, cube, atom, points);
  for (int half = 0; half < 2; half++) run_name_cube(schedule, cube->halves[half]);
}

static void queue(struct run *run, struct cube *cube) {
  LOCK_UNTIL_RETURN(run);
  run_admit(run, cube);
}

/* A job that is stopped leaves smaller ones, or the next round would get no further. */
static bool makes_jobs(const struct run *run) {
  const struct wta_search_options *options = run->schedule->options;
  return options->split || (options->job && wta_budget_spent(options->budget));
}

static bool wants_more_cubes(struct run *run) {
  LOCK_UNTIL_RETURN(run);
  return makes_jobs(run) || run_has_idle_worker(run);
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
 * is cut into no more of them than there are workers, and only while little has been learned. */
static struct cube *split_on_activity(struct run *run, struct cube *cube, struct engine *engine,
                                      uint64_t age) {
  size_t siblings = 1;
  for (const struct cube *above = cube; above->parent; above = above->parent)
    siblings = MIN(2 * siblings, WTA_MAX_JOBS);
  const bool for_jobs = makes_jobs(run);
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
 * sure to be among their literals. */
struct engine *cube_engine(const struct run *run, const struct cube *cube,
                           const struct plan *plan) {
  const struct schedule *schedule = run->schedule;
  g_autoptr(GArray) literals = cube_literals(cube);
  if (is_ranking(cube)) {
    const struct ranking ranking = cube_ranking(run, cube);
    for (guint i = literals->len; i-- > 0;)
      if (ranking_implies(&ranking, g_array_index(literals, struct literal, i)))
        g_array_remove_index(literals, i);
  }
  /* With two outputs nothing is gained by sparing one, as the first alone is known to fit. */
  const struct engine_options options = {
      cube->node->budget, schedule->options->seed, schedule->store,
      .spare_last = is_ranking(cube) && count_of(plan->placed) > 2};
  return engine_new(schedule->tree->question, plan, literals, cube->points, &options);
}

struct cube *cube_maybe_split(struct run *run, struct cube *cube, struct engine *engine,
                              uint64_t age) {
  return split_into_rankings(run, cube, age) ? NULL : split_on_activity(run, cube, engine, age);
}
