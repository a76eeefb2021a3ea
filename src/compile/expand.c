/* Output i of k-WTA on n operands is [sum over j != i of [S_i >= S_j] >= n - k], ties included: two
 * layers and n gates. Sums are written out in the gates that read them. */
#include "compile/methods.h"

struct expansion {
  const struct wta_circuit *source;
  struct wta_circuit *circuit;
  struct wta_circuit *sums; /* only a store: the source's sums, over the signals of `circuit` */
  signal_id *image;         /* of a sum, its node in `sums`; of anything else, its signal */
  char *comparator_stem, *winner_stem;
  size_t comparators, winners, wires;
};

/* Collects weight * signal for the next node of `into`, and adds its constant part to `bias`. */
static void add_multiple(struct expansion *e, struct wta_circuit *into, signal_id signal,
                         const fmpq *weight, fmpq *bias) {
  const struct node *node = signal_node(e->source, signal);
  if (!node || node->kind != NODE_SUM) {
    circuit_term(into, e->image[signal], weight);
    e->wires++;
    return;
  }
  const struct node *sum = &e->sums->nodes[e->image[signal]];
  g_auto(fmpq) product = RATIONAL(0);
  for (size_t t = 0; t < sum->size; t++) {
    fmpq_mul(&product, weight, &sum->terms[t].weight);
    circuit_term(into, sum->terms[t].signal, &product);
  }
  fmpq_addmul(bias, weight, &sum->constant);
  e->wires += sum->size;
}

/* Adds a gate or sum whose terms read signals of the source. */
static signal_id add_linear(struct expansion *e, const struct node *node) {
  struct wta_circuit *into = node->kind == NODE_SUM ? e->sums : e->circuit;
  g_auto(fmpq) constant = RATIONAL(0);
  for (size_t t = 0; t < node->size; t++)
    add_multiple(e, into, node->terms[t].signal, &node->terms[t].weight, &constant);
  if (node->kind == NODE_SUM) {
    fmpq_add(&constant, &node->constant, &constant);
    return circuit_add_sum(into, node->name, &constant);
  }
  fmpq_sub(&constant, &node->constant, &constant);
  return circuit_add_gate(into, node->name, &constant);
}

static signal_id add_comparator(struct expansion *e, signal_id greater, signal_id lesser) {
  g_autofree char *name = g_strdup_printf("%s%zu", e->comparator_stem, ++e->comparators);
  struct term terms[] = {{RATIONAL(1), greater}, {RATIONAL(-1), lesser}};
  const struct node gate = {
      .kind = NODE_GATE, .name = name, .terms = terms, .size = 2, .constant = RATIONAL(0)};
  return add_linear(e, &gate);
}

/* An operand that is repeated in a row needs one comparator, with a greater weight. */
static signal_id add_winner(struct expansion *e, const struct node *kwta, size_t i) {
  g_autofree signal_id *comparators = g_new(signal_id, kwta->size);
  const signal_id own = kwta->terms[i].signal;
  size_t count = 0;
  for (size_t j = 0; j < kwta->size; j++) {
    const signal_id rival = kwta->terms[j].signal;
    if (rival == own) continue;
    const bool repeat = count && rival == kwta->terms[j - 1].signal;
    comparators[count] = repeat ? comparators[count - 1] : add_comparator(e, own, rival);
    count++;
  }
  for (size_t j = 0; j < count; j++) circuit_term_si(e->circuit, comparators[j], 1);
  e->wires += count;
  g_autofree char *name = g_strdup_printf("%s%zu", e->winner_stem, ++e->winners);
  return circuit_add_gate(e->circuit, name, &RATIONAL((slong)count - (slong)kwta->k + 1));
}

/* Whether the operands are R + u_j and R - u_j, pair by pair, and half of them win. Then each wins
 * exactly where it is at least its partner; see plan_layer. */
static bool is_mirrored(struct expansion *e, const struct node *kwta) {
  const size_t wires = e->wires;
  const struct term *operands = kwta->terms;
  bool mirrored = kwta->size == 2 * kwta->k;
  for (size_t j = 2; mirrored && j < kwta->size; j += 2) {
    struct term terms[] = {{RATIONAL(1), operands[j].signal},
                           {RATIONAL(1), operands[j + 1].signal},
                           {RATIONAL(-1), operands[0].signal},
                           {RATIONAL(-1), operands[1].signal}};
    const struct node sum = {
        .kind = NODE_SUM, .name = kwta->name, .terms = terms, .size = 4, .constant = RATIONAL(0)};
    const struct node *difference = signal_node(e->sums, add_linear(e, &sum));
    mirrored = !difference->size && fmpq_is_zero(&difference->constant);
  }
  e->wires = wires;
  return mirrored;
}

/* Refuses a gate with too many winners to compare, before any of them is. */
static bool winners_fit(const struct expansion *e, const struct node *kwta, const bool *live,
                        struct wta_error *error) {
  size_t rivals = 0, wires = e->wires;
  for (size_t i = 1; i < kwta->size; i++)
    rivals += kwta->terms[i].signal != kwta->terms[i - 1].signal;
  return count_wires(&wires, 3 * count_live(kwta, live) * rivals, error);
}

static bool expand_nodes(struct expansion *e, const struct wta_budget *budget,
                         struct wta_error *error) {
  g_autofree bool *live = live_signals(e->source);
  for (size_t v = 0; v < e->source->node_count; v++) {
    const struct node *node = &e->source->nodes[v];
    const bool linear = node->kind == NODE_GATE || node->kind == NODE_SUM;
    if (!linear && node->kind != NODE_KWTA)
      return REFUSE(error, "'%s' is a soft-WTA gate, whose outputs are not 0 or 1", node->name);
    if (!count_live(node, live)) continue; /* its operands may have no image */
    const bool mirrored = !linear && is_mirrored(e, node);
    if (!linear && !mirrored && !winners_fit(e, node, live, error)) return false;
    for (size_t i = 0; i < node_width(node); i++) {
      if (!live[node->signal + i]) continue;
      signal_id *image = &e->image[node->signal + i];
      if (mirrored)
        *image = add_comparator(e, node->terms[i].signal, node->terms[i ^ 1].signal);
      else
        *image = linear ? add_linear(e, node) : add_winner(e, node, i);
      if (!count_wires(&e->wires, 0, error) || !in_time(budget, error)) return false;
    }
  }
  return true;
}

struct wta_circuit *expand(const struct wta_circuit *source, const struct wta_budget *budget,
                           struct wta_error *error) {
  if (!circuit_require_feedforward(source, error)) return NULL;
  g_autoptr(wta_circuit) circuit = circuit_on_inputs_of(source), sums = circuit_new(0, NULL);
  g_autofree signal_id *image = identity_on_inputs(source);
  g_autofree char *comparator_stem = fresh_stem(source, source->signals, "c");
  g_autofree char *winner_stem = fresh_stem(source, source->signals, "b");
  struct expansion e = {source, circuit, sums, image, comparator_stem, winner_stem, 0, 0, 0};
  if (!expand_nodes(&e, budget, error)) return NULL;
  for (size_t o = 0; o < source->output_count; o++) {
    const struct node *node = signal_node(source, source->outputs[o]);
    if (!node || node->kind == NODE_SUM) {
      const char *name = wta_circuit_output_name(source, o);
      error_set(error, WTA_ERROR_INPUT,
                "output '%s' is %s, and only 0 or 1 can be compiled; put a gate such as "
                "'y = %s >= 1' in its place",
                name, node ? "a sum" : "an input", name);
      return NULL;
    }
    circuit_add_output(circuit, image[source->outputs[o]]);
  }
  return g_steal_pointer(&circuit);
}
