/* Brings a threshold circuit into the form that the constructions take.
 *
 * In the result every gate is normalized for the domain and no two are alike. A gate seen to be
 * constant has no terms and nothing reads it. No output is a mere copy of another gate. A layered
 * circuit gains no gate, and its gates stay on their layers. */
#pragma once

#include "compile/domain.h"
#include "wta/compile.h"

/* Where `method` cannot take a gate that reads both inputs and gates, the gate's inputs are
 * replaced by a thermometer code of new gates on the first layer. Fails if those are too many. */
struct wta_circuit *simplify(const struct wta_circuit *source, const struct domain *domain,
                             enum wta_method method, const struct wta_budget *budget,
                             struct wta_error *error);

/* The layer of each signal: 0 for an input, and for a gate that no output depends on. */
size_t *live_layers(const struct wta_circuit *circuit);
