#include "compile/exceptions.h"

#include "model/names.h"

static void append_integer(GString *text, const fmpz *number) {
  g_autofree char *digits = fmpz_get_str(NULL, 10, number);
  g_string_append(text, digits);
}

/* From each name to its spelling in circuit text, where an input called 2 cannot pass for a weight.
 * The steps of a thermometer code share the name of their gate. */
static GHashTable *spellings_of(const struct wta_circuit *circuit) {
  g_autofree const char **names = g_new(const char *, circuit->signals);
  for (signal_id s = 0; s < circuit->signals; s++) names[s] = signal_name(circuit, s);
  g_autofree char **mapped = names_map(names, circuit->signals, TC_KEYWORDS);
  GHashTable *spellings = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
  for (size_t s = circuit->signals; s-- > 0;)
    g_hash_table_insert(spellings, (void *)names[s], mapped[s]);
  return spellings;
}

static char *equation_of(const struct wta_circuit *circuit, GHashTable *spellings,
                         const struct node *gate) {
  g_autoptr(GArray) sides = halfspaces_new();
  const struct halfspace *side = add_side(sides, gate, &gate->constant, 1);
  GString *text = g_string_new(NULL);
  for (size_t t = 0; t < side->size; t++) {
    fmpz *weight = &side->terms[t].weight.num;
    const bool negative = fmpz_sgn(weight) < 0;
    g_string_append(text, t ? (negative ? " - " : " + ") : (negative ? "-" : ""));
    fmpz_abs(weight, weight);
    if (!fmpz_is_one(weight)) {
      append_integer(text, weight);
      g_string_append_c(text, ' ');
    }
    g_string_append(text,
                    g_hash_table_lookup(spellings, signal_name(circuit, side->terms[t].signal)));
  }
  append_integer(g_string_append(text, " = "), &side->threshold.num);
  return g_string_free(text, false);
}

void list_exceptions(const struct plan *plan, struct wta_compilation *result) {
  g_autoptr(GHashTable) spellings = NULL;
  GArray *list = g_array_new(false, false, sizeof(struct wta_hyperplane));
  for (size_t v = 0; v < plan->source->node_count; v++) {
    const struct node *gate = &plan->source->nodes[v];
    if (!plan->exceptional[gate->signal]) continue;
    if (!spellings) spellings = spellings_of(plan->source);
    const struct wta_hyperplane plane = {g_strdup(gate->name),
                                         equation_of(plan->source, spellings, gate)};
    g_array_append_val(list, plane);
  }
  result->exception_count = list->len;
  result->exceptions = (struct wta_hyperplane *)g_array_free(list, false);
}

/* Returns where each signal went. */
static signal_id *append_circuit(struct wta_circuit *circuit, const struct wta_circuit *part) {
  signal_id *image = identity_on_inputs(part);
  for (size_t v = 0; v < part->node_count; v++) {
    const struct node *node = &part->nodes[v];
    const signal_id first = copy_node(circuit, node, node->name, image);
    for (signal_id i = 0; i < node_width(node); i++) image[node->signal + i] = first + i;
  }
  return image;
}

/* Adds a gate that is on exactly on the hyperplanes. A gate and its mirror image [sum <= threshold]
 * add up to 2 on the gate's threshold, and to 1 elsewhere. */
static signal_id add_detector(struct wta_circuit *circuit, const struct plan *plan) {
  g_autofree signal_id *image = append_circuit(circuit, plan->source);
  g_autoptr(GArray) sides = g_array_new(false, false, sizeof(signal_id));
  g_autoptr(GArray) mirrors = halfspaces_new();
  for (size_t v = 0; v < plan->source->node_count; v++) {
    const struct node *gate = &plan->source->nodes[v];
    if (!plan->exceptional[gate->signal]) continue;
    const struct halfspace *side = add_side(mirrors, gate, &gate->constant, -1);
    const struct node mirror = {
        .kind = NODE_GATE, .terms = side->terms, .size = side->size, .constant = side->threshold};
    const signal_id both[] = {image[gate->signal], copy_node(circuit, &mirror, gate->name, image)};
    g_array_append_vals(sides, both, 2);
  }
  for (guint i = 0; i < sides->len; i++)
    circuit_term_si(circuit, g_array_index(sides, signal_id, i), 1);
  return circuit_add_gate(circuit, "exceptional", &RATIONAL(mirrors->len + 1));
}

struct wta_circuit *mask_exceptions(const struct plan *plan, const struct wta_circuit *circuit) {
  struct wta_circuit *masked = circuit_on_inputs_of(circuit);
  const signal_id exceptional = add_detector(masked, plan);
  g_autofree signal_id *image = append_circuit(masked, circuit);
  for (size_t o = 0; o < circuit->output_count; o++) {
    circuit_term_si(masked, exceptional, 1);
    circuit_term_si(masked, image[circuit->outputs[o]], 1);
    circuit_add_output(masked, circuit_add_gate(masked, "masked", &RATIONAL(1)));
  }
  return masked;
}
