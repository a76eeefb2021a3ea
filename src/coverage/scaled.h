/* A gate scaled to coprime integers. Earlier gates can then shift its sum only by an integer, so
 * what they do need not be enumerated: it is enough to keep the inputs' part off the integers. */
#pragma once

#include "model/circuit.h"

struct scaled_gate {
  const struct node *node;
  size_t inputs; /* how many it contains; they are its first terms */
  fmpz *weights; /* one for each term, and then the threshold */
};

/* One for each node. The circuit must pass circuit_require_threshold. */
struct scaled_gate *scaled_gates_new(const struct wta_circuit *circuit);
void scaled_gates_free(struct scaled_gate *gates, size_t count);

/* Whether the gate is [x_a >= x_b] and reads nothing else. */
bool is_comparator(const struct scaled_gate *gate);
/* |a|_1, over the weights on inputs. */
void scaled_gate_norm(fmpz *norm, const struct scaled_gate *gate);
