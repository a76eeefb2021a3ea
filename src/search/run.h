/* What the workers on one size share: the cubes that wait, and the record of their outcomes. */
#pragma once

#include "search/schedule.h"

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

/* With the lock held. */

void run_stop(struct run *run);
void run_fail(struct run *run, const struct wta_error *error);
/* Queues the open cases under a node. */
void run_visit(struct run *run, struct case_node *node);
void run_name_cube(const struct schedule *schedule, struct cube *cube);
/* Queues what the checkpoint leaves open of a named cube. */
void run_admit(struct run *run, struct cube *cube);
bool run_has_idle_worker(const struct run *run);

/* Without it. These save the fact first. */

void run_report_fit(struct run *run, struct case_node *node, const fmpz_mat_t weights);
/* `source` is as for engine_print_proof. */
void run_report_refutation(struct run *run, struct cube *cube, struct engine *engine,
                           const uint32_t *source);
