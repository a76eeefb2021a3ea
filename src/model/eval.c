/* Exact evaluation. */
#include "model/circuit.h"

static bool is_word(const fmpq *number) { return number->den == 1 && !COEFF_IS_MPZ(number->num); }

void node_sum(fmpq *sum, const struct node *node, const fmpq *values) {
  slong words = 0; /* the part of the sum that fits in a machine word */
  fmpq_zero(sum);
  for (size_t t = 0; t < node->size; t++) {
    const fmpq *weight = &node->terms[t].weight, *value = &values[node->terms[t].signal];
    slong next = 0;
    if (is_word(weight) && is_word(value) &&
        !__builtin_mul_overflow(weight->num, value->num, &next) &&
        !__builtin_add_overflow(words, next, &next))
      words = next;
    else
      fmpq_addmul(sum, weight, value);
  }
  if (fmpq_is_zero(sum))
    fmpz_set_si(&sum->num, words);
  else
    fmpq_add_si(sum, sum, words);
}

static int descending(const void *a, const void *b) { return fmpq_cmp(b, a); }

static void eval_kwta(const struct node *node, fmpq *values) {
  g_autofree fmpq *ranked = g_new(fmpq, node->size); /* shallow copies */
  for (size_t i = 0; i < node->size; i++) ranked[i] = values[node->terms[i].signal];
  qsort(ranked, node->size, sizeof *ranked, descending);
  for (size_t i = 0; i < node->size; i++) {
    const bool wins = fmpq_cmp(&values[node->terms[i].signal], &ranked[node->k - 1]) >= 0;
    fmpq_set_si(&values[node->signal + i], wins, 1);
  }
}

struct operand {
  fmpq value; /* a shallow copy; first, so that `descending` sorts operands too */
  size_t place;
};

static void eval_softwta(const struct node *node, fmpq *values) {
  g_autofree struct operand *ranked = g_new(struct operand, node->size);
  for (size_t i = 0; i < node->size; i++)
    ranked[i] = (struct operand){values[node->terms[i].signal], i};
  qsort(ranked, node->size, sizeof *ranked, descending);
  for (size_t i = 0; i < node->size; i++) {
    fmpq *value = &values[node->signal + ranked[i].place];
    if (i > 0 && fmpq_equal(&ranked[i].value, &ranked[i - 1].value))
      fmpq_set(value, &values[node->signal + ranked[i - 1].place]);
    else
      warp_at_rank(value, node->warp, node->size - i, node->size, node->k);
  }
}

void circuit_eval(const struct wta_circuit *circuit, fmpq *values) {
  for (size_t v = 0; v < circuit->node_count; v++) {
    const struct node *node = &circuit->nodes[v];
    fmpq *value = &values[node->signal];
    switch (node->kind) {
    case NODE_GATE:
      node_sum(value, node, values);
      if (fmpq_cmp(value, &node->constant) >= 0)
        fmpq_one(value);
      else
        fmpq_zero(value);
      break;
    case NODE_SUM:
      node_sum(value, node, values);
      fmpq_add(value, value, &node->constant);
      break;
    case NODE_KWTA: eval_kwta(node, values); break;
    case NODE_SOFTWTA: eval_softwta(node, values); break;
    }
  }
}

struct wta_vector *wta_circuit_eval(const struct wta_circuit *circuit,
                                    const struct wta_vector *point, struct wta_error *error) {
  if (!circuit_require_feedforward(circuit, error)) return NULL;
  if (point->size != circuit->inputs) {
    error_set(error, WTA_ERROR_INPUT, "the point has %zu coordinates, but the circuit %zu inputs",
              point->size, circuit->inputs);
    return NULL;
  }
  fmpq *values = _fmpq_vec_init(circuit->signals);
  for (size_t i = 0; i < point->size; i++) fmpq_set_mpq(&values[i], point->at[i]);
  circuit_eval(circuit, values);
  struct wta_vector *outputs = wta_vector_new(circuit->output_count);
  for (size_t o = 0; o < outputs->size; o++)
    fmpq_get_mpq(outputs->at[o], &values[circuit->outputs[o]]);
  _fmpq_vec_clear(values, circuit->signals);
  return outputs;
}
