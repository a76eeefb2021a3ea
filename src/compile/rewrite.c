#include "compile/rewrite.h"

struct wta_circuit *circuit_on_inputs_of(const struct wta_circuit *source) {
  g_autofree const char **names = g_new(const char *, source->inputs);
  for (size_t i = 0; i < source->inputs; i++) names[i] = wta_circuit_input_name(source, i);
  return circuit_new(source->inputs, names);
}

signal_id *identity_on_inputs(const struct wta_circuit *source) {
  signal_id *image = g_new0(signal_id, source->signals + 1);
  for (signal_id i = 0; i < source->inputs; i++) image[i] = i;
  return image;
}

signal_id copy_node(struct wta_circuit *circuit, const struct node *node, const char *name,
                    const signal_id *image) {
  for (size_t t = 0; t < node->size; t++)
    circuit_term(circuit, image[node->terms[t].signal], &node->terms[t].weight);
  if (node->kind == NODE_GATE) return circuit_add_gate(circuit, name, &node->constant);
  if (node->kind == NODE_SUM) return circuit_add_sum(circuit, name, &node->constant);
  return circuit_add_kwta(circuit, name, node->k);
}

static bool holds_before_digit(const char *name, const char *stem) {
  for (const char *at = strstr(name, stem); at; at = strstr(at + 1, stem))
    if (g_ascii_isdigit(at[strlen(stem)])) return true;
  return false;
}

char *fresh_stem(const struct wta_circuit *circuit, size_t signals, const char *stem) {
  GString *fresh = g_string_new(stem);
  for (signal_id s = 0; s < signals;) {
    if (!holds_before_digit(signal_name(circuit, s++), fresh->str)) continue;
    g_string_append_c(fresh, '_');
    s = 0;
  }
  return g_string_free(fresh, false);
}
