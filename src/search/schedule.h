/* Decides one size, on several threads.
 *
 * A worker takes a cube and runs an engine on it. It may split the cube (cubes.h). It also lets
 * the heuristics try now and then, and does nothing else when the queue is empty. */
#pragma once

#include "search/store.h"

struct schedule {
  struct tree *tree;
  struct store *store; /* NULL if nothing is kept */
  const struct wta_search_options *options;
  const char *job; /* if set, only the cube of this name is worked on */
  struct wta_progress progress;

  /* Takes weights that fit a complete plan, and lowers `progress.upper`. One call at a time. */
  bool (*offer)(struct schedule *schedule, const struct plan *plan, const fmpz_mat_t weights,
                struct wta_error *error);
  void *context;

  /* The cubes that are left open, and whether some are part of the job. */
  GPtrArray *open;
  bool job_open;
};

/* Ends when every case is refuted, a circuit of that size has been offered, or the budget is spent.
 */
bool schedule_decide(struct schedule *schedule, size_t gates, bool *refuted,
                     struct wta_error *error);
