/* Where finished cubes go: a checkpoint directory, or else a temporary file.
 *
 * In a checkpoint, a cube's name is a digest of the problem, the plan and the literals, and each
 * fact about it is one file, which ends in a checksum and appears whole or not at all. So any
 * number of processes may share the directory, and a file that is missing or damaged is just
 * redone. docs/clusters.md describes the files. Saving is safe from several threads. */
#pragma once

#include "search/tree.h"

struct store;

/* `directory` may be NULL. A job needs a checkpoint that exists. Any other run makes one if need
 * be, and clears it of the drafts that killed runs have left. */
struct store *store_open(const struct question *question, const char *directory, bool for_job,
                         struct wta_error *error);
void store_close(struct store *store);

/* Names the cube, in a checkpoint; its parent must have been named. */
void store_name(const struct store *store, struct cube *cube);

bool store_save_refutation(struct store *store, struct cube *cube, GString *text,
                           struct wta_error *error);
bool store_save_split(const struct store *store, const struct cube *cube, struct atom atom,
                      const GArray *points, struct wta_error *error);
bool store_save_fit(const struct store *store, const struct case_node *node,
                    const fmpz_mat_t weights, struct wta_error *error);
/* Weights that fit a complete plan, and make a circuit of `gates` gates. */
bool store_save_circuit(const struct store *store, size_t gates, const struct plan *plan,
                        const fmpz_mat_t weights, struct wta_error *error);

/* Outside the job, a cube that was never split counts as refuted if the file exists, unread: else
 * each job would read the work of all the others. */
bool store_has_refutation(const struct store *store, const struct cube *cube);
/* The points of the halves, or NULL. */
GArray *store_load_split(const struct store *store, const struct cube *cube, struct atom *atom);
/* `weights` must have the plan's size. */
bool store_load_fit(const struct store *store, const struct case_node *node, fmpz_mat_t weights);
/* On true it has initialized `weights`. */
bool store_load_circuit(const struct store *store, size_t gates, struct plan *plan,
                        fmpz_mat_t weights);
bool store_copy_refutation(const struct store *store, const struct cube *cube, FILE *stream,
                           struct wta_error *error);

/* The list of jobs is the file "jobs", with a number on each line, and their cubes' names. */
bool store_save_jobs(const struct store *store, const GPtrArray *cubes, struct wta_error *error);
char *store_load_job(const struct store *store, size_t job, struct wta_error *error);
