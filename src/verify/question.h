/* What is asked, and its answer at single points. This uses the model's evaluation and its
 * definition of k-WTA, and nothing of the formulas, so it confirms what they find. */
#pragma once

#include "model/circuit.h"
#include "solver/sat.h"
#include "wta/verify.h"

/* Is `circuit` the same as `reference` on the set; or, if that is NULL, does it solve `problem`? */
struct question {
  const struct wta_circuit *circuit, *reference;
  const struct wta_problem *problem;
  struct wta_input_set set;
  const struct wta_budget *budget;
};

/* Tries each point of a grid or a table, and leaves the first counterexample in `point`. */
enum sat_answer question_list(const struct question *question, fmpq *point);

/* Tries a bounded number of seeded random points, for a set that is not WTA_POINTS. This often
 * finds what the solver would take long over. Finding nothing shows nothing. */
bool question_guess(const struct question *question, fmpq *point);

/* Replaces a counterexample by one in smaller numbers, where a few trials find one. */
void question_shorten(const struct question *question, fmpq *point);

/* The verdict that shows a counterexample; NULL if the point is outside the set, or is none. */
struct wta_verdict *question_confirm(const struct question *question, const fmpq *point);
