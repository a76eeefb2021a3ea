/* Recurrent threshold circuits, run for a fixed number of steps.
 *
 * The inputs are held still, and all gates switch together: at step t each gate reads the inputs
 * and the values that the gates had at step t-1. The outputs are read after the last step. */
#pragma once

#include "circuit.h"

WTA_BEGIN_DECLS

#define WTA_MAX_UNROLLED_GATES 10000000 /* gates times steps */
#define WTA_MAX_UNROLLED_WIRES 50000000 /* weights times steps */

/* A feedforward circuit with a copy of each gate for each step, of which there is at least one.
 * `initial` holds the gates' values at step 0, in their order; NULL is all off. */
struct wta_circuit *wta_unroll(const struct wta_circuit *circuit, size_t steps, const bool *initial,
                               struct wta_error *error);

WTA_END_DECLS
