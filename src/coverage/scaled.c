#include "coverage/scaled.h"

static struct scaled_gate scale(const struct node *node, size_t inputs) {
  const slong size = (slong)node->size + 1;
  struct scaled_gate gate = {node, 0, _fmpz_vec_init(size)};
  while (gate.inputs < node->size && node->terms[gate.inputs].signal < inputs) gate.inputs++;

  g_autofree fmpq *numbers = g_new(fmpq, size); /* shallow copies */
  for (size_t t = 0; t < node->size; t++) numbers[t] = node->terms[t].weight;
  numbers[node->size] = node->constant;
  g_auto(fmpz) common = 0;
  _fmpq_vec_get_fmpz_vec_fmpz(gate.weights, &common, numbers, size);
  _fmpz_vec_content(&common, gate.weights, size);
  if (fmpz_cmp_si(&common, 1) > 0)
    _fmpz_vec_scalar_divexact_fmpz(gate.weights, gate.weights, size, &common);
  return gate;
}

struct scaled_gate *scaled_gates_new(const struct wta_circuit *circuit) {
  struct scaled_gate *gates = g_new(struct scaled_gate, circuit->node_count);
  for (size_t g = 0; g < circuit->node_count; g++)
    gates[g] = scale(&circuit->nodes[g], circuit->inputs);
  return gates;
}

void scaled_gates_free(struct scaled_gate *gates, size_t count) {
  for (size_t g = 0; g < count; g++) _fmpz_vec_clear(gates[g].weights, gates[g].node->size + 1);
  g_free(gates);
}

bool is_comparator(const struct scaled_gate *gate) {
  const fmpz *weights = gate->weights;
  return gate->node->size == 2 && gate->inputs == 2 && fmpz_is_pm1(&weights[0]) &&
         fmpz_equal_si(&weights[1], -weights[0]) && fmpz_is_zero(&weights[2]);
}

void scaled_gate_norm(fmpz *norm, const struct scaled_gate *gate) {
  fmpz_zero(norm);
  for (size_t t = 0; t < gate->inputs; t++)
    fmpz_addmul_si(norm, &gate->weights[t], fmpz_sgn(&gate->weights[t]));
}
