#include "compile/simplify.h"

#include "compile/plan.h"

struct simplifier {
  const struct domain *domain;
  const struct wta_budget *budget;
  struct wta_circuit *circuit;
  GHashTable *seen;         /* the distinct gates so far, as shallow copies of their nodes */
  GArray *layers;           /* of each signal so far */
  size_t steps, step_wires; /* the size of the thermometer codes so far */
};

static guint hash_gate(const void *key) {
  const struct node *gate = key;
  const ulong prime = 4294967291;
  ulong hash = fmpz_fdiv_ui(&gate->constant.num, prime) + fmpz_fdiv_ui(&gate->constant.den, prime);
  for (size_t t = 0; t < gate->size; t++)
    hash = (hash * 1000003 + gate->terms[t].signal) * 1000003 +
           fmpz_fdiv_ui(&gate->terms[t].weight.num, prime);
  return (guint)(hash % prime);
}

static gboolean same_gate(const void *left, const void *right) {
  const struct node *a = left, *b = right;
  if (a->size != b->size || !fmpq_equal(&a->constant, &b->constant)) return false;
  for (size_t t = 0; t < a->size; t++)
    if (a->terms[t].signal != b->terms[t].signal ||
        !fmpq_equal(&a->terms[t].weight, &b->terms[t].weight))
      return false;
  return true;
}

static size_t layer_of(const struct node *gate, const size_t *layers) {
  size_t below = 0;
  for (size_t t = 0; t < gate->size; t++) below = MAX(below, layers[gate->terms[t].signal]);
  return below + 1;
}

/* Adds a term to the next gate. A constant moves its threshold instead. */
static void add_term(struct wta_circuit *circuit, signal_id signal, const fmpq *weight,
                     fmpq *threshold) {
  const struct node *gate = signal_node(circuit, signal);
  if (!gate || gate->size)
    circuit_term(circuit, signal, weight);
  else if (fmpq_is_zero(&gate->constant))
    fmpq_sub(threshold, threshold, weight);
}

/* Adds the next gate, and returns the first that is the same. A repeat stays behind, unread. */
static signal_id add_gate(struct simplifier *s, const char *name, const fmpq *threshold) {
  circuit_add_gate(s->circuit, name, threshold);
  struct node *gate = &s->circuit->nodes[s->circuit->node_count - 1];
  domain_normalize(s->domain, gate);
  bool value = false;
  if (domain_is_constant(s->domain, gate, &value)) {
    while (gate->size) fmpq_clear(&gate->terms[--gate->size].weight);
    fmpq_set_si(&gate->constant, !value, 1);
  }
  const size_t layer = layer_of(gate, (const size_t *)s->layers->data);
  g_array_append_val(s->layers, layer);
  const struct node *earlier = g_hash_table_lookup(s->seen, gate);
  if (earlier) return earlier->signal;
  g_hash_table_add(s->seen, g_memdup2(gate, sizeof *gate));
  return gate->signal;
}

static int ascending(const void *a, const void *b) { return fmpz_cmp(a, b); }

/* Lists, in order, values that include every sum of some of the weights: those sums themselves, or
 * all multiples of `unit`, their gcd, in their range if that is shorter. NULL if it is too long. */
static fmpz *possible_sums(struct simplifier *s, const struct term *terms, size_t size,
                           const fmpz *unit, size_t fan_in, size_t *count,
                           struct wta_error *error) {
  g_auto(fmpz) least = 0, range = 0, subsets = 0;
  for (size_t t = 0; t < size; t++) {
    const fmpz *weight = &terms[t].weight.num;
    if (fmpz_sgn(weight) < 0) fmpz_add(&least, &least, weight);
    fmpz_addmul_si(&range, weight, fmpz_sgn(weight));
  }
  fmpz_divexact(&range, &range, unit);
  fmpz_add_ui(&range, &range, 1);
  fmpz_one_2exp(&subsets, size);
  const bool dense = fmpz_cmp(&range, &subsets) <= 0;
  const fmpz *length = dense ? &range : &subsets;
  if (!count_sums(&s->steps, length, error)) return NULL;
  *count = fmpz_get_ui(length);
  if (!count_wires(&s->step_wires, *count * fan_in, error)) return NULL;

  fmpz *sums = _fmpz_vec_init(*count);
  if (dense) {
    fmpz_set(&sums[0], &least);
    for (size_t i = 1; i < *count; i++) fmpz_add(&sums[i], &sums[i - 1], unit);
    return sums;
  }
  for (size_t t = 0, known = 1; t < size; t++, known *= 2)
    for (size_t i = 0; i < known; i++) fmpz_add(&sums[known + i], &sums[i], &terms[t].weight.num);
  qsort(sums, *count, sizeof *sums, ascending);
  return sums;
}

/* Replaces [a.x + u.g >= t]. If u.g is always one of c_0 <= ... <= c_r, and c_(r+1) is any greater
 * number, that is [u.g + sum_i (c_(i+1) - c_i) [a.x >= t - c_i] >= c_(r+1)] for every real x: when
 * step i is the first to hold, both say that u.g >= c_i. */
static bool separate_inputs(struct simplifier *s, signal_id *signal, struct wta_error *error) {
  const struct node gate = *signal_node(s->circuit, *signal);
  const size_t direct = input_terms(&gate, s->circuit->inputs);
  g_auto(fmpq) unit = RATIONAL(0), threshold = RATIONAL(0), weight = RATIONAL(0);
  for (size_t t = direct; t < gate.size; t++) fmpq_gcd(&unit, &unit, &gate.terms[t].weight);
  size_t count = 0;
  fmpz *sums =
      possible_sums(s, gate.terms + direct, gate.size - direct, &unit.num, direct, &count, error);
  if (!sums) {
    error_prefix(error, "'%s' reads both inputs and gates, so ", gate.name);
    return false;
  }

  g_autofree signal_id *steps = g_new(signal_id, count);
  for (size_t i = 0; i < count; i++) {
    if (!in_time(s->budget, error)) {
      _fmpz_vec_clear(sums, count);
      return false;
    }
    for (size_t t = 0; t < direct; t++)
      circuit_term(s->circuit, gate.terms[t].signal, &gate.terms[t].weight);
    fmpq_sub_fmpz(&threshold, &gate.constant, &sums[i]);
    steps[i] = add_gate(s, gate.name, &threshold);
  }
  fmpq_add_fmpz(&threshold, &unit, &sums[count - 1]);
  for (size_t i = 0; i < count; i++) {
    if (i + 1 < count)
      fmpz_sub(&weight.num, &sums[i + 1], &sums[i]);
    else
      fmpq_set(&weight, &unit);
    add_term(s->circuit, steps[i], &weight, &threshold);
  }
  for (size_t t = direct; t < gate.size; t++)
    circuit_term(s->circuit, gate.terms[t].signal, &gate.terms[t].weight);
  *signal = add_gate(s, gate.name, &threshold);
  _fmpz_vec_clear(sums, count);
  return true;
}

static bool must_separate(const struct simplifier *s, signal_id signal, enum wta_method method) {
  const size_t layer = g_array_index(s->layers, size_t, signal);
  if (layer < 2 || !input_terms(signal_node(s->circuit, signal), s->circuit->inputs)) return false;
  if (method == WTA_METHOD_COLLAPSE) return layer == 2 || !s->domain->boolean;
  return method == WTA_METHOD_PAIRS && layer % 2 == 0;
}

/* The gate that `signal` copies, through any number of buffers. */
static signal_id original_of(const struct wta_circuit *circuit, signal_id signal) {
  for (;;) {
    const struct node *gate = signal_node(circuit, signal);
    if (gate->size != 1 || gate->terms[0].signal < circuit->inputs ||
        fmpq_sgn(&gate->terms[0].weight) < 0)
      return signal;
    signal = gate->terms[0].signal;
  }
}

struct wta_circuit *simplify(const struct wta_circuit *source, const struct domain *domain,
                             enum wta_method method, const struct wta_budget *budget,
                             struct wta_error *error) {
  g_autoptr(wta_circuit) circuit = circuit_on_inputs_of(source);
  g_autoptr(GHashTable) seen = g_hash_table_new_full(hash_gate, same_gate, g_free, NULL);
  g_autoptr(GArray) layers = g_array_new(false, true, sizeof(size_t));
  g_array_set_size(layers, (guint)source->inputs);
  struct simplifier s = {
      .domain = domain, .budget = budget, .circuit = circuit, .seen = seen, .layers = layers};
  g_autofree size_t *live = live_layers(source);
  g_autofree signal_id *image = identity_on_inputs(source);
  g_auto(fmpq) threshold = RATIONAL(0);

  for (size_t v = 0; v < source->node_count; v++) {
    const struct node *gate = &source->nodes[v];
    if (!live[gate->signal]) continue;
    if (!in_time(budget, error)) return NULL;
    fmpq_set(&threshold, &gate->constant);
    for (size_t t = 0; t < gate->size; t++)
      add_term(circuit, image[gate->terms[t].signal], &gate->terms[t].weight, &threshold);
    signal_id *signal = &image[gate->signal];
    *signal = add_gate(&s, gate->name, &threshold);
    if (must_separate(&s, *signal, method) && !separate_inputs(&s, signal, error)) return NULL;
  }
  for (size_t o = 0; o < source->output_count; o++)
    circuit_add_output(circuit, original_of(circuit, image[source->outputs[o]]));
  return g_steal_pointer(&circuit);
}

size_t *live_layers(const struct wta_circuit *circuit) {
  g_autofree bool *live = live_signals(circuit);
  size_t *layers = g_new0(size_t, circuit->signals + 1);
  for (size_t v = 0; v < circuit->node_count; v++) {
    const struct node *gate = &circuit->nodes[v];
    if (live[gate->signal]) layers[gate->signal] = layer_of(gate, layers);
  }
  return layers;
}
