/* What a circuit's wiring alone tells: size, depth, layers and the kinds of node. */
#include "model/circuit.h"

size_t wta_circuit_gates(const struct wta_circuit *circuit) {
  size_t gates = 0;
  for (size_t v = 0; v < circuit->node_count; v++) gates += circuit->nodes[v].kind == NODE_GATE;
  return gates;
}

size_t count_live(const struct node *node, const bool *live) {
  size_t count = 0;
  for (size_t i = 0; i < node_width(node); i++) count += live[node->signal + i];
  return count;
}

bool *live_signals(const struct wta_circuit *circuit) {
  bool *live = g_new0(bool, circuit->signals + 1);
  for (size_t o = 0; o < circuit->output_count; o++) live[circuit->outputs[o]] = true;
  for (size_t v = circuit->node_count; v-- > 0;) {
    const struct node *node = &circuit->nodes[v];
    if (!count_live(node, live)) continue;
    for (size_t t = 0; t < node->size; t++) live[node->terms[t].signal] = true;
  }
  return live;
}

/* The layers that a signal may be on. A node that no input reaches, such as a constant, fits on
 * any layer from its lowest up; every other node of a layered circuit has exactly one. */
struct layer {
  size_t lowest;
  bool fixed;
};

static void join(struct layer *common, struct layer layer) {
  common->lowest = MAX(common->lowest, layer.lowest);
  common->fixed |= layer.fixed;
}

static struct layer *find_layers(const struct wta_circuit *circuit) {
  struct layer *layers = g_new0(struct layer, circuit->signals + 1);
  for (size_t i = 0; i < circuit->inputs; i++) layers[i].fixed = true;
  for (size_t v = 0; v < circuit->node_count; v++) {
    const struct node *node = &circuit->nodes[v];
    struct layer layer = {0};
    for (size_t t = 0; t < node->size; t++) join(&layer, layers[node->terms[t].signal]);
    layer.lowest += node->kind != NODE_SUM;
    for (size_t i = 0; i < node_width(node); i++) layers[node->signal + i] = layer;
  }
  return layers;
}

static size_t last_layer(const struct wta_circuit *circuit, const struct layer *layers) {
  struct layer last = {0};
  for (size_t o = 0; o < circuit->output_count; o++) join(&last, layers[circuit->outputs[o]]);
  return last.lowest;
}

size_t wta_circuit_depth(const struct wta_circuit *circuit) {
  g_autofree struct layer *layers = find_layers(circuit);
  return last_layer(circuit, layers);
}

/* Puts a signal on a layer, unless it is fixed on another. */
static bool settle(struct layer *layer, size_t wanted) {
  if (!layer->fixed) *layer = (struct layer){MAX(wanted, layer->lowest), true};
  return layer->lowest == wanted;
}

bool wta_circuit_is_layered(const struct wta_circuit *circuit) {
  g_autofree struct layer *layers = find_layers(circuit);
  const size_t last = last_layer(circuit, layers);
  bool layered = !circuit->recurrent;
  for (size_t o = 0; o < circuit->output_count; o++)
    layered &= settle(&layers[circuit->outputs[o]], last);
  for (size_t v = circuit->node_count; layered && v-- > 0;) {
    const struct node *node = &circuit->nodes[v];
    const size_t below = layers[node->signal].lowest - (node->kind != NODE_SUM);
    for (size_t t = 0; t < node->size; t++)
      layered &= settle(&layers[node->terms[t].signal], below);
  }
  return layered;
}

bool circuit_require_feedforward(const struct wta_circuit *circuit, struct wta_error *error) {
  return !circuit->recurrent || REFUSE(error, "the circuit has a cycle; unroll it first");
}

bool circuit_require_threshold(const struct wta_circuit *circuit, struct wta_error *error) {
  for (size_t v = 0; v < circuit->node_count; v++)
    if (circuit->nodes[v].kind != NODE_GATE)
      return REFUSE(error, "'%s' is not a threshold gate, and this needs a circuit of those alone",
                    circuit->nodes[v].name);
  for (size_t o = 0; o < circuit->output_count; o++)
    if (circuit->outputs[o] < circuit->inputs)
      return REFUSE(error, "output '%s' is an input; every output must be a gate",
                    wta_circuit_output_name(circuit, o));
  return circuit_require_feedforward(circuit, error);
}
