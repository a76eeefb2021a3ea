/* The hyperplanes on which a result may differ from its source, for inputs that vary continuously.
 * Each is where one gate of the plan's source is exactly on its threshold. */
#pragma once

#include "compile/plan.h"

void list_exceptions(const struct plan *plan, struct wta_compilation *result);

/* A copy of `circuit` whose outputs are all 1 on those hyperplanes, so that two such copies are
 * equal iff the circuits agree everywhere else. It is for the verifier: its names may clash. */
struct wta_circuit *mask_exceptions(const struct plan *plan, const struct wta_circuit *circuit);
