/* Cubes of a decision list that rank the first output's weights on the inputs that must lose.
 *
 * Each ranking calls for other points and lemmas, so these cubes waste next to nothing. And where
 * one is refuted without the plan's last output, the inputs that no other output names may be
 * permuted: the same refutation, with its points permuted, serves other rankings. */
#pragma once

#include "search/atom.h"

struct ranking {
  uint32_t gate, inputs;
  uint64_t below[MAX_GATES]; /* by input: those whose weights are known to be no greater */
};

/* What the literals say, with all that follows from it. */
struct ranking ranking_of(const struct question *question, const struct plan *plan,
                          const GArray *literals);

/* How many complete rankings are left, or any number above `most`. */
size_t ranking_completions(const struct ranking *ranking, size_t most);
/* Two weights whose order is not known, if there are any. The last inputs are ranked first. */
bool ranking_open_pair(const struct ranking *ranking, struct atom *atom);
/* Whether the literal is an order that follows from others. */
bool ranking_implies(const struct ranking *ranking, struct literal literal);

/* Whether both are complete, and give the first `fixed` inputs the same ranks. If so, input i has
 * in `copy` the rank that input source[i] has in `original`. */
bool ranking_is_copy(const struct ranking *copy, const struct ranking *original, size_t fixed,
                     uint32_t *source);
