/* The one definition of k-WTA that the library uses. */
#pragma once

#include "model/table.h"

static inline size_t problem_inputs(const struct wta_problem *problem) {
  return problem->table ? problem->table->inputs : problem->n;
}

static inline size_t problem_outputs(const struct wta_problem *problem) {
  return problem->table ? problem->table->outputs : problem->n;
}

/* Sets the n outputs of k-WTA at `point` to WTA_ON or WTA_OFF. Returns false where the tie rule
 * specifies nothing. It does not ask whether the point lies in the input set. */
bool problem_winners(const struct wta_problem *problem, const fmpq *point, uint8_t *labels);
/* The same, from any integers that are ordered as the coordinates are. */
bool problem_ranked_winners(const struct wta_problem *problem, const int32_t *ranks,
                            uint8_t *labels);
