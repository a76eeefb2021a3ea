#include "model/circuit.h"

struct signal {
  const char *name;
  size_t node;
};

static const char *add_signal(struct wta_circuit *circuit, const char *name) {
  const struct signal signal = {g_string_chunk_insert(circuit->names, name), circuit->node_count};
  g_array_append_val(circuit->signal_store, signal);
  circuit->signals++;
  return signal.name;
}

struct wta_circuit *circuit_new(size_t inputs, const char *const *names) {
  struct wta_circuit *circuit = g_new0(struct wta_circuit, 1);
  circuit->inputs = inputs;
  circuit->node_store = g_array_new(false, false, sizeof(struct node));
  circuit->output_store = g_array_new(false, false, sizeof(signal_id));
  circuit->signal_store = g_array_new(false, false, sizeof(struct signal));
  circuit->pending = g_array_new(false, false, sizeof(struct term));
  circuit->names = g_string_chunk_new(4096);
  for (size_t i = 0; i < inputs; i++) {
    g_autofree char *numbered = names ? NULL : g_strdup_printf("x%zu", i + 1);
    add_signal(circuit, names ? names[i] : numbered);
  }
  return circuit;
}

static void clear_terms(struct term *terms, size_t size) {
  for (size_t t = 0; t < size; t++) fmpq_clear(&terms[t].weight);
}

void wta_circuit_free(struct wta_circuit *circuit) {
  if (!circuit) return;
  for (size_t v = 0; v < circuit->node_count; v++) {
    struct node *node = &circuit->nodes[v];
    clear_terms(node->terms, node->size);
    g_free(node->terms);
    fmpq_clear(&node->constant);
    warp_unref(node->warp);
  }
  clear_terms((struct term *)circuit->pending->data, circuit->pending->len);
  g_array_unref(circuit->pending);
  g_array_unref(circuit->node_store);
  g_array_unref(circuit->output_store);
  g_array_unref(circuit->signal_store);
  g_string_chunk_free(circuit->names);
  g_free(circuit);
}

void circuit_term(struct wta_circuit *circuit, signal_id signal, const fmpq *weight) {
  struct term term = {RATIONAL(0), signal};
  fmpq_set(&term.weight, weight);
  g_array_append_val(circuit->pending, term);
}

void circuit_term_si(struct wta_circuit *circuit, signal_id signal, slong weight) {
  struct term term = {RATIONAL(0), signal};
  fmpz_set_si(&term.weight.num, weight);
  g_array_append_val(circuit->pending, term);
}

static int by_signal(const void *left, const void *right) {
  const struct term *a = left, *b = right;
  return (a->signal > b->signal) - (a->signal < b->signal);
}

/* Sorts the terms, adds up those on the same signal and drops the zeros. */
static void combine_terms(GArray *pending) {
  g_array_sort(pending, by_signal);
  struct term *terms = (struct term *)pending->data;
  guint kept = 0;
  for (guint t = 0; t < pending->len; t++) {
    if (t + 1 < pending->len && terms[t + 1].signal == terms[t].signal) {
      fmpq_add(&terms[t + 1].weight, &terms[t + 1].weight, &terms[t].weight);
      fmpq_clear(&terms[t].weight);
    } else if (!fmpq_is_zero(&terms[t].weight)) {
      terms[kept++] = terms[t];
    }
  }
  g_array_set_size(pending, kept);
}

/* Completes `node` with the pending terms and its signals, and appends it. */
static signal_id add_node(struct wta_circuit *circuit, struct node node) {
  node.signal = (signal_id)circuit->signals;
  node.size = circuit->pending->len;
  node.terms = g_memdup2(circuit->pending->data, node.size * sizeof *node.terms);
  g_array_set_size(circuit->pending, 0);
  for (size_t t = 0; t < node.size; t++) circuit->recurrent |= node.terms[t].signal >= node.signal;

  if (node.kind == NODE_GATE || node.kind == NODE_SUM) {
    node.name = add_signal(circuit, node.name);
  } else {
    node.name = g_string_chunk_insert(circuit->names, node.name);
    for (size_t i = 0; i < node.size; i++) {
      g_autofree char *name = g_strdup_printf("%s.%zu", node.name, i + 1);
      add_signal(circuit, name);
    }
  }
  circuit->nodes = (struct node *)g_array_append_val(circuit->node_store, node)->data;
  circuit->node_count++;
  return node.signal;
}

static signal_id add_linear(struct wta_circuit *circuit, enum node_kind kind, const char *name,
                            const fmpq *constant) {
  struct node node = {.kind = kind, .name = name, .constant = RATIONAL(0)};
  fmpq_set(&node.constant, constant);
  combine_terms(circuit->pending);
  return add_node(circuit, node);
}

signal_id circuit_add_gate(struct wta_circuit *circuit, const char *name, const fmpq *threshold) {
  return add_linear(circuit, NODE_GATE, name, threshold);
}

signal_id circuit_add_sum(struct wta_circuit *circuit, const char *name, const fmpq *bias) {
  return add_linear(circuit, NODE_SUM, name, bias);
}

signal_id circuit_add_kwta(struct wta_circuit *circuit, const char *name, size_t k) {
  return add_node(circuit,
                  (struct node){.kind = NODE_KWTA, .name = name, .constant = RATIONAL(0), .k = k});
}

signal_id circuit_add_softwta(struct wta_circuit *circuit, const char *name, size_t k,
                              struct warp *warp) {
  return add_node(circuit, (struct node){.kind = NODE_SOFTWTA,
                                         .name = name,
                                         .constant = RATIONAL(0),
                                         .k = k,
                                         .warp = warp_ref(warp)});
}

void circuit_add_output(struct wta_circuit *circuit, signal_id signal) {
  circuit->outputs = (signal_id *)g_array_append_val(circuit->output_store, signal)->data;
  circuit->output_count++;
}

const char *signal_name(const struct wta_circuit *circuit, signal_id signal) {
  return g_array_index(circuit->signal_store, struct signal, signal).name;
}

const struct node *signal_node(const struct wta_circuit *circuit, signal_id signal) {
  if (signal < circuit->inputs) return NULL;
  return &circuit->nodes[g_array_index(circuit->signal_store, struct signal, signal).node];
}

size_t node_width(const struct node *node) {
  return node->kind == NODE_GATE || node->kind == NODE_SUM ? 1 : node->size;
}

size_t wta_circuit_inputs(const struct wta_circuit *circuit) { return circuit->inputs; }

size_t wta_circuit_outputs(const struct wta_circuit *circuit) { return circuit->output_count; }

const char *wta_circuit_input_name(const struct wta_circuit *circuit, size_t input) {
  return signal_name(circuit, (signal_id)input);
}

const char *wta_circuit_output_name(const struct wta_circuit *circuit, size_t output) {
  return signal_name(circuit, circuit->outputs[output]);
}
