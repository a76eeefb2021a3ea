/* From half-spaces to positive sums: the step that Theorems 2 and 3 share.
 *
 * For half-spaces [w_j.z >= t_j], take a reference sum R and the sums S_j = R - (w_j.z - t_j). Then
 * R >= S_j exactly where half-space j holds, so the rank of R among the sums counts the half-spaces
 * that hold. R's weight on z_i is the least natural number above 0 and above every w_ji, and its
 * bias the least that makes no bias negative. So every weight is strictly positive, and integer
 * half-spaces give natural numbers. */
#pragma once

#include "model/circuit.h"

/* [terms >= threshold], counted `copies` times. No signal occurs twice. A weight may be zero: every
 * sum reads every signal that any of the half-spaces names. */
struct halfspace {
  struct term *terms;
  size_t size;
  fmpq threshold;
  size_t copies;
};

/* An empty array of struct halfspace, which owns what they point to. */
GArray *halfspaces_new(void);
/* Appends one copy of [0 >= 0] over the signals 0 to size-1, for the caller to fill in. The pointer
 * is good until the next call. */
struct halfspace *halfspaces_add(GArray *halfspaces, size_t size);

/* Adds the sums S_j, named PREFIX1, PREFIX2, ..., and then R, with the next number. Leaves them
 * collected as the operands of the competitive node that the caller adds next: each S_j as often as
 * it has copies, and R last. Returns the number of operands. */
size_t add_positive_sums(struct wta_circuit *circuit, const GArray *halfspaces, const char *prefix);
/* The same, but R itself is left out. */
size_t add_rival_sums(struct wta_circuit *circuit, const GArray *halfspaces, const char *prefix);
