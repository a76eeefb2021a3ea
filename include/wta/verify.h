/* Deciding, on a whole input set, whether a circuit solves a problem or agrees with another.
 *
 * Both answers are exact. "Correct" is the end of a complete case analysis, never of sampling, and
 * a counterexample is confirmed by evaluating the circuits on it. */
#pragma once

#include "circuit.h"
#include "problem.h"

WTA_BEGIN_DECLS

/* An output of a kwta node takes one comparison for each operand. This bounds their number over
 * all the kwta outputs that a circuit uses. */
#define WTA_MAX_KWTA_COMPARISONS 10000000
/* Writing out sums can make a circuit larger. This bounds the terms that it then has. */
#define WTA_MAX_EXPANDED_TERMS 100000000
/* With a softwta node, the points of a grid are tried one by one. This bounds their number. */
#define WTA_MAX_LISTED_POINTS 100000000
/* On WTA_INTEGERS, branching need not end. After this many branches the answer is unknown. */
#define WTA_MAX_INTEGER_BRANCHES 2000

enum wta_verdict_status {
  WTA_VERDICT_CORRECT,
  WTA_VERDICT_WRONG,
  WTA_VERDICT_UNKNOWN, /* the budget ran out, or WTA_MAX_INTEGER_BRANCHES did */
};

struct wta_verdict {
  enum wta_verdict_status status;
  /* A circuit that breaks the problem's `depth` or `layered` is wrong, with no counterexample. */
  bool too_deep, not_layered;
  /* Any other wrong circuit has these four; otherwise they are NULL. */
  struct wta_vector *counterexample;
  struct wta_vector *wanted, *got; /* the outputs there */
  bool *dont_care;                 /* for each output, whether a table leaves it open there */
};

void wta_verdict_free(struct wta_verdict *verdict);

/* "correct", "wrong" or "unknown". */
const char *wta_verdict_name(enum wta_verdict_status status);

/* Does the circuit solve the problem? Inputs and outputs are matched by position. Fails if their
 * numbers differ, on a cycle, and on a softwta node unless the input set is finite. */
struct wta_verdict *wta_verify(const struct wta_circuit *circuit, const struct wta_problem *problem,
                               const struct wta_budget *budget, struct wta_error *error);

/* Do the circuits have the same outputs on every input of the set? If not, `wanted` holds the
 * outputs of the first and `got` those of the second. Fails as wta_verify does. */
struct wta_verdict *wta_equal(const struct wta_circuit *first, const struct wta_circuit *second,
                              const struct wta_input_set *inputs, const struct wta_budget *budget,
                              struct wta_error *error);

WTA_END_DECLS
