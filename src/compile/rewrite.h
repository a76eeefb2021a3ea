/* What making one circuit from another needs. */
#pragma once

#include "model/circuit.h"

/* A circuit with the same inputs, and no nodes yet. */
struct wta_circuit *circuit_on_inputs_of(const struct wta_circuit *source);

/* An entry for each signal of `source`, to say what it becomes. The inputs stay as they are. */
signal_id *identity_on_inputs(const struct wta_circuit *source);

/* Adds a copy of a gate, sum or k-WTA node that reads image[s] where the node reads s. */
signal_id copy_node(struct wta_circuit *circuit, const struct node *node, const char *name,
                    const signal_id *image);

/* `stem`, with underscores added until none of the circuit's first `signals` names holds it before
 * a digit. Names made with it and a number are then new. */
char *fresh_stem(const struct wta_circuit *circuit, size_t signals, const char *stem);
