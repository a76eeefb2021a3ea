/* The proof of Theorem 1 in Maass (2000), replayed on a circuit in polynomial time.
 *
 * For each pair i < j, set x_i = h and put the other inputs at a point c, with k-1 of them above h.
 * As x_j goes from h - gamma/2 to h + gamma/2 the outputs must change, and the first gate to change
 * compares x_i with x_j and contains no other input. On the reals, no output gate may contain an
 * input. A circuit that fails is wrong. One that passes may be wrong too: ask wta_verify. */
#pragma once

#include "verify.h"

WTA_BEGIN_DECLS

/* WTA_KEEP_PROBES takes n numbers for each pair, so it is refused past this n. */
#define WTA_MAX_PROBED_INPUTS 200

enum {
  WTA_KEEP_PROBES = 1 << 0,     /* remember each pair's c, for wta_coverage_probe */
  WTA_STOP_AT_FAILURE = 1 << 1, /* if the replay fails, only `failure` means anything */
};

/* Gates are given by their names, which belong to the circuit. */
struct wta_pair {
  const char *gate;     /* of the gates that lead to an output, the first to change; or NULL */
  const char *tie_gate; /* under ties `all`, the first to change on the other side of the tie */
  bool right;           /* the outputs were right on both sides; never so without a gate */
};

struct wta_coverage {
  const struct wta_circuit *circuit;
  size_t n, k;
  size_t pairs, found;   /* C(n,2), and how many of them have a gate */
  bool outputs_examined; /* on the reals with n >= 3, where no output gate may contain an input */
  bool *output_fails;    /* for each output, whether it was examined and does */
  size_t surplus_count;
  const char **surplus; /* the gates that serve no pair and are no output */
  /* NULL if the replay passed. Otherwise WTA_VERDICT_WRONG, on pairwise different inputs. */
  struct wta_verdict *failure;
  mpq_t h, rho, delta, gamma;       /* of the proof's steps; the same serve every pair */
  struct wta_coverage_cells *cells; /* private */
};

/* The problem is k-WTA on the reals or the box; its depth and layering play no part. The circuit
 * must be feedforward, with threshold gates only, and must outlive the result. */
struct wta_coverage *wta_coverage_replay(const struct wta_circuit *circuit,
                                         const struct wta_problem *problem, unsigned flags,
                                         const struct wta_budget *budget, struct wta_error *error);
void wta_coverage_free(struct wta_coverage *coverage);

/* These take two different inputs, in either order. */
const struct wta_pair *wta_coverage_pair(const struct wta_coverage *coverage, size_t i, size_t j);
/* The point with x_i = x_j = h, and c elsewhere. NULL without WTA_KEEP_PROBES. */
struct wta_vector *wta_coverage_probe(const struct wta_coverage *coverage, size_t i, size_t j);

WTA_END_DECLS
