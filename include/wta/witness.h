/* The smallest known threshold circuits for k-WTA, and the sizes below which none exists.
 * docs/constructions.md has the circuits and the arguments. */
#pragma once

#include "circuit.h"
#include "problem.h"

WTA_BEGIN_DECLS

/* The smallest known construction that meets the problem's depth and layering. Its inputs are
 * x1, x2, ... and its outputs b1, b2, ... Fails on a table, and where no construction is shallow
 * enough, which on a grid does not show that no circuit is. */
struct wta_circuit *wta_witness(const struct wta_problem *problem, struct wta_error *error);

/* The size of that circuit, without building it; 0 where wta_witness fails. */
size_t wta_witness_gates(const struct wta_problem *problem);

struct wta_bound {
  size_t gates;        /* no circuit for the problem has fewer; 0 if no bound is known */
  const char *formula; /* such as "C(n,2) + n"; NULL if no bound is known */
  const char *reason;  /* why no fewer, as a clause; NULL if no bound is known */
};

/* The bound that an argument proves for every n, with no search. It is the true minimum where it
 * equals wta_witness_gates. The problem must pass wta_problem_check. */
struct wta_bound wta_lower_bound(const struct wta_problem *problem);

WTA_END_DECLS
