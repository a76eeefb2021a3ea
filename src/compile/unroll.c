#include "wta/unroll.h"

#include "compile/rewrite.h"

static bool can_unroll(const struct wta_circuit *circuit, size_t steps, struct wta_error *error) {
  size_t wires = 0;
  for (size_t v = 0; v < circuit->node_count; v++) {
    if (circuit->nodes[v].kind != NODE_GATE)
      return REFUSE(error, "'%s' is not a threshold gate, and only those can be unrolled",
                    circuit->nodes[v].name);
    wires += circuit->nodes[v].size;
  }
  if (!steps) return REFUSE(error, "a circuit must run for at least one step");
  if (circuit->node_count <= WTA_MAX_UNROLLED_GATES / steps &&
      wires <= WTA_MAX_UNROLLED_WIRES / steps)
    return true;
  return REFUSE(error,
                "%zu steps of %zu gates with %zu weights pass the limit of %d gates or %d weights",
                steps, circuit->node_count, wires, WTA_MAX_UNROLLED_GATES, WTA_MAX_UNROLLED_WIRES);
}

/* At the first step the gates read are constants, and go into the threshold. */
static void add_first_copy(struct wta_circuit *circuit, const struct node *gate, const char *name,
                           const bool *initial) {
  g_auto(fmpq) threshold = RATIONAL(0);
  fmpq_set(&threshold, &gate->constant);
  for (size_t t = 0; t < gate->size; t++) {
    const struct term *term = &gate->terms[t];
    if (term->signal < circuit->inputs)
      circuit_term(circuit, term->signal, &term->weight);
    else if (initial && initial[term->signal - circuit->inputs])
      fmpq_sub(&threshold, &threshold, &term->weight);
  }
  circuit_add_gate(circuit, name, &threshold);
}

struct wta_circuit *wta_unroll(const struct wta_circuit *circuit, size_t steps, const bool *initial,
                               struct wta_error *error) {
  if (!can_unroll(circuit, steps, error)) return NULL;
  struct wta_circuit *unrolled = circuit_on_inputs_of(circuit);
  g_autofree signal_id *image = identity_on_inputs(circuit);
  g_autofree char *stem = fresh_stem(circuit, circuit->inputs, "_t");
  g_autoptr(GString) name = g_string_new(NULL);
  for (size_t step = 1; step <= steps && circuit->node_count; step++) {
    const signal_id first = (signal_id)unrolled->signals;
    for (size_t v = 0; v < circuit->node_count; v++) {
      const struct node *gate = &circuit->nodes[v];
      g_string_printf(name, "%s%s%zu", gate->name, stem, step);
      if (step == 1)
        add_first_copy(unrolled, gate, name->str, initial);
      else
        copy_node(unrolled, gate, name->str, image);
    }
    for (signal_id v = 0; v < circuit->node_count; v++) image[circuit->inputs + v] = first + v;
  }
  for (size_t o = 0; o < circuit->output_count; o++)
    circuit_add_output(unrolled, image[circuit->outputs[o]]);
  return unrolled;
}
