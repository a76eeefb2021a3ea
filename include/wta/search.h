/* The search for smallest circuits. docs/searching.md says how it works.
 *
 * A circuit that it returns has been verified on the whole input set, and a lower bound comes from
 * refuting every case, never from a formula. */
#pragma once

#include "circuit.h"
#include "problem.h"

WTA_BEGIN_DECLS

#define WTA_MAX_SEARCH_GATES 64          /* outputs; and a sweep ends unknown past this size */
#define WTA_MAX_SEARCH_INPUTS 1024       /* of a table that is searched */
#define WTA_MAX_SEARCH_POINTS (1L << 24) /* in a grid that is searched */
#define WTA_MAX_JOBS 1024                /* threads */

struct wta_progress {
  size_t lower, upper; /* upper is 0 until there is a circuit */
  size_t trying;       /* the size being decided */
  size_t open_cubes, refuted_cubes;
  uint64_t lemmas;
};

/* All zero asks for the minimum, on all cores, with no limit and no proof. */
struct wta_search_options {
  bool decide; /* only ask whether `gates` gates suffice */
  size_t gates;
  const struct wta_budget *budget;
  unsigned seed, jobs;
  bool prove; /* keep what wta_search_write_proof needs */

  /* A directory that keeps every finished cube, and from which a later search resumes. */
  const char *checkpoint;
  size_t split; /* if not 0, stop once the checkpoint lists this many independent jobs */
  size_t job;   /* if not 0, work on that one of them alone, counting from 1 */

  /* Called a few times a second, on the thread that called wta_search. */
  void (*progress)(const struct wta_progress *progress, void *context);
  void *context;
};

enum wta_search_status {
  WTA_SEARCH_FOUND,      /* the given number of gates suffices */
  WTA_SEARCH_IMPOSSIBLE, /* it does not; or, in a sweep at depth 1, no number does */
  WTA_SEARCH_OPTIMAL,
  WTA_SEARCH_UNKNOWN,
};

struct wta_search_result {
  enum wta_search_status status;
  size_t lower;                /* no circuit has fewer gates */
  struct wta_circuit *circuit; /* the smallest found, or NULL */
  uint64_t lemmas, cubes;      /* the work of this run */
  size_t open_jobs;            /* how many the checkpoint lists; with `job`, 0 if that is done */
  struct wta_refutation *refutation; /* private */
};

/* The problem, and its table, must outlive the result. */
struct wta_search_result *wta_search(const struct wta_problem *problem,
                                     const struct wta_search_options *options,
                                     struct wta_error *error);
void wta_search_result_free(struct wta_search_result *result);

/* "found", "impossible", "optimal" or "unknown". */
const char *wta_search_status_name(enum wta_search_status status);

/* Writes the proof that no circuit has fewer than `lower` gates, with the circuit if it has exactly
 * that many. The search must have had `prove` set. docs/proofs.md describes the format. */
bool wta_search_write_proof(const struct wta_search_result *result, FILE *stream,
                            struct wta_error *error);

WTA_END_DECLS
