/* A circuit's signals as parts of a formula. Only what the outputs depend on is translated. */
#pragma once

#include "model/circuit.h"
#include "verify/formula.h"

struct translation;

/* Whether the outputs depend on gates, sums and kwta nodes alone. If not, `error` names a node. */
bool circuit_is_linear(const struct wta_circuit *circuit, struct wta_error *error);

/* The circuit must be feedforward and linear. If `stand_ins` is not NULL, a node that reads output
 * o reads the literal stand_ins[o] instead. Fails past a limit, or when the budget runs out. */
struct translation *translate(struct formula *formula, const struct wta_circuit *circuit,
                              const literal *stand_ins, const struct wta_budget *budget,
                              struct wta_error *error);
void translation_free(struct translation *translation);

/* That the circuit's own value for an output, which may be any sum, is not this one. */
literal translation_misses(const struct translation *translation, size_t output, slong value);
/* That some output differs between two circuits in the same formula. */
literal translations_differ(const struct translation *first, const struct translation *second);

typedef struct translation owned_translation;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(owned_translation, translation_free)
