/* From a step of the replay that failed to a short input on which the circuit is wrong. The input
 * has no ties, so it is wrong under every tie rule, and a plain evaluation has confirmed it. Both
 * functions return NULL, and report an internal fault, if that evaluation disagrees. */
#pragma once

#include "model/circuit.h"
#include "wta/verify.h"

/* The outputs were wrong at `point`. */
struct wta_verdict *failure_at(const struct wta_circuit *circuit, const struct wta_problem *problem,
                               const fmpq *point, struct wta_error *error);

/* The gate of this output contains an input. Needs the reals, and n >= 3. */
struct wta_verdict *failure_of_output(const struct wta_circuit *circuit,
                                      const struct wta_problem *problem, size_t output,
                                      struct wta_error *error);
