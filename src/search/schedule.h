/* Decides one size, on several threads.
 *
 * A worker takes a cube and runs an engine on it. Whenever the engine has made a good many lemmas,
 * the worker splits the cube, queues one half and goes on into the other with all that it has
 * learned. It also anneals now and then, and does nothing else when the queue is empty. */
#pragma once

#include "search/store.h"

struct schedule {
  struct tree *tree;
  struct store *store; /* NULL if nothing is kept */
  const struct wta_search_options *options;
  const char *job; /* if set, only the cube of this name is worked on */
  struct wta_progress progress;

  /* After OUTCOME_FITS. */
  struct plan plan;
  fmpz_mat_t weights;
  /* After OUTCOME_OPEN: the cubes left, and whether some are part of the job. */
  GPtrArray *open;
  bool job_open;
};

void schedule_init(struct schedule *schedule, struct tree *tree, struct store *store,
                   const struct wta_search_options *options);
void schedule_clear(struct schedule *schedule);

bool schedule_decide(struct schedule *schedule, size_t gates, enum outcome *outcome,
                     struct wta_error *error);
