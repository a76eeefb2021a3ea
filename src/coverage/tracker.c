#include "coverage/tracker.h"

/* Bits after the point: enough to tell the replay's levels apart, and few enough that sums with
 * everyday weights stay in a machine word. Only speed depends on it. */
enum { PRECISION = 36 };

struct gate {
  /* The sum less the threshold, in this gate's unit, lies within `doubt` of `margin`. */
  fmpz margin, doubt;
  int32_t misses; /* how many more outputs are wrong with this gate on than with it off */
  signal_id twin; /* the next comparator of the same two inputs in the same order, or 0 */
};

struct wire {
  fmpz weight;
  signal_id reader;
};

struct tracker {
  const struct wta_circuit *circuit;
  /* By signal. An input's value is borrowed from its level. */
  fmpq *values;
  struct gate *gates;
  size_t *first_wire; /* the wires from signal s run up to first_wire[s + 1] */
  struct wire *wires;
  slong *rounded;         /* by input */
  signal_id *comparators; /* entry a n + b heads the list of gates [x_a >= x_b] */
  GTree *unsettled;       /* the signals of the gates that may have to change */
  size_t first_changed;
  int64_t misses; /* how many outputs are not as wanted */
};

struct level level_of(const fmpq *value) {
  g_auto(fmpz) rounded = 0;
  fmpz_mul_2exp(&rounded, fmpq_numref(value), PRECISION);
  fmpz_fdiv_q(&rounded, &rounded, fmpq_denref(value));
  return (struct level){*value, fmpz_get_si(&rounded)};
}

static bool is_on(const struct tracker *tracker, signal_id signal) {
  return tracker->values[signal].num;
}

static bool surely(const struct gate *gate, bool on) {
  if (!COEFF_IS_MPZ(gate->margin) && !COEFF_IS_MPZ(gate->doubt))
    return on ? gate->margin >= gate->doubt : gate->margin < -gate->doubt;
  return on ? fmpz_cmp(&gate->margin, &gate->doubt) >= 0
            : fmpz_sgn(&gate->margin) < 0 && fmpz_cmpabs(&gate->margin, &gate->doubt) > 0;
}

/* fmpz_addmul_si, without the call where words suffice: this is the replay's inner loop. */
static void add_product(fmpz *sum, const fmpz *weight, slong factor) {
  const int128 wide = *sum + (int128)*weight * factor;
  if (COEFF_IS_MPZ(*sum) || COEFF_IS_MPZ(*weight) || wide < COEFF_MIN || wide > COEFF_MAX)
    fmpz_addmul_si(sum, weight, factor);
  else
    *sum = (slong)wide;
}

/* Tells the readers of a signal that it has grown by `change`. */
static void spread(struct tracker *tracker, signal_id signal, slong change) {
  for (size_t w = tracker->first_wire[signal]; w < tracker->first_wire[signal + 1]; w++) {
    const struct wire *wire = &tracker->wires[w];
    struct gate *reader = &tracker->gates[wire->reader];
    add_product(&reader->margin, &wire->weight, change);
    if (!surely(reader, is_on(tracker, wire->reader)))
      g_tree_insert(tracker->unsettled, GUINT_TO_POINTER(wire->reader), NULL);
  }
}

static void set_gate(struct tracker *tracker, signal_id signal, bool on) {
  if (on == is_on(tracker, signal)) return;
  tracker->values[signal] = RATIONAL(on);
  tracker->first_changed = MIN(tracker->first_changed, signal - tracker->circuit->inputs);
  tracker->misses += on ? tracker->gates[signal].misses : -tracker->gates[signal].misses;
  spread(tracker, signal, on ? 1 : -1);
}

void tracker_move(struct tracker *tracker, size_t input, const struct level *level) {
  const slong change = level->rounded - tracker->rounded[input];
  tracker->values[input] = level->exact;
  tracker->rounded[input] = level->rounded;
  spread(tracker, (signal_id)input, change);
}

static void set_comparators(struct tracker *tracker, size_t a, size_t b, bool on) {
  for (signal_id signal = tracker->comparators[a * tracker->circuit->inputs + b]; signal;
       signal = tracker->gates[signal].twin)
    set_gate(tracker, signal, on);
}

void tracker_order(struct tracker *tracker, size_t a, size_t b, bool tied) {
  set_comparators(tracker, a, b, true);
  set_comparators(tracker, b, a, tied);
}

void tracker_want(struct tracker *tracker, size_t output, bool on) {
  const signal_id signal = tracker->circuit->outputs[output];
  tracker->gates[signal].misses += on ? -2 : 2;
  tracker->misses += on == is_on(tracker, signal) ? -1 : 1;
}

static bool evaluate(const struct tracker *tracker, signal_id signal) {
  if (surely(&tracker->gates[signal], true)) return true;
  if (surely(&tracker->gates[signal], false)) return false;
  const struct node *node = signal_node(tracker->circuit, signal);
  g_auto(fmpq) sum = RATIONAL(0);
  node_sum(&sum, node, tracker->values);
  return fmpq_cmp(&sum, &node->constant) >= 0;
}

size_t tracker_settle(struct tracker *tracker) {
  for (GTreeNode *next = NULL; (next = g_tree_node_first(tracker->unsettled));) {
    const signal_id signal = GPOINTER_TO_UINT(g_tree_node_key(next));
    g_tree_remove(tracker->unsettled, GUINT_TO_POINTER(signal));
    set_gate(tracker, signal, evaluate(tracker, signal));
  }
  const size_t first = tracker->first_changed;
  tracker->first_changed = NO_GATE;
  return first;
}

bool tracker_right(const struct tracker *tracker) { return tracker->misses == 0; }

const fmpq *tracker_point(const struct tracker *tracker) { return tracker->values; }

static void add_comparator(struct tracker *tracker, const struct scaled_gate *scaled) {
  const struct node *node = scaled->node;
  const bool rising = fmpz_is_one(&scaled->weights[1]);
  const size_t a = node->terms[rising].signal, b = node->terms[!rising].signal;
  signal_id *head = &tracker->comparators[a * tracker->circuit->inputs + b];
  tracker->gates[node->signal].twin = *head;
  *head = node->signal;
  tracker->values[node->signal] = RATIONAL(fmpq_cmp(&tracker->values[a], &tracker->values[b]) >= 0);
}

/* Each signal's wires are laid from their end down, which leaves first_wire at their start. */
static void add_summing_gate(struct tracker *tracker, const struct scaled_gate *scaled) {
  const struct node *node = scaled->node;
  const ulong unit = scaled->inputs ? PRECISION : 0;
  struct gate *gate = &tracker->gates[node->signal];
  scaled_gate_norm(&gate->doubt, scaled);
  fmpz_mul_2exp(&gate->margin, &scaled->weights[node->size], unit);
  fmpz_neg(&gate->margin, &gate->margin);
  for (size_t t = 0; t < node->size; t++) {
    const signal_id source = node->terms[t].signal;
    const bool input = t < scaled->inputs;
    struct wire *wire = &tracker->wires[--tracker->first_wire[source]];
    wire->reader = node->signal;
    fmpz_mul_2exp(&wire->weight, &scaled->weights[t], input ? 0 : unit);
    fmpz_addmul_si(&gate->margin, &wire->weight,
                   input ? tracker->rounded[source] : is_on(tracker, source));
  }
  tracker->values[node->signal] = RATIONAL(evaluate(tracker, node->signal));
}

static void add_gates(struct tracker *tracker, const struct scaled_gate *gates) {
  const struct wta_circuit *circuit = tracker->circuit;
  g_autofree bool *live = live_signals(circuit);
  for (size_t g = 0; g < circuit->node_count; g++) {
    const struct node *node = gates[g].node;
    if (!live[node->signal] || is_comparator(&gates[g])) continue;
    for (size_t t = 0; t < node->size; t++) tracker->first_wire[node->terms[t].signal]++;
  }
  for (size_t s = 0; s < circuit->signals; s++)
    tracker->first_wire[s + 1] += tracker->first_wire[s];
  tracker->wires = g_new0(struct wire, tracker->first_wire[circuit->signals]);
  for (size_t g = 0; g < circuit->node_count; g++)
    if (live[gates[g].node->signal])
      (is_comparator(&gates[g]) ? add_comparator : add_summing_gate)(tracker, &gates[g]);
}

static int by_signal(const void *a, const void *b) {
  return (GPOINTER_TO_UINT(a) > GPOINTER_TO_UINT(b)) - (GPOINTER_TO_UINT(a) < GPOINTER_TO_UINT(b));
}

struct tracker *tracker_new(const struct wta_circuit *circuit, const struct scaled_gate *gates,
                            const struct level *levels) {
  const size_t n = circuit->inputs;
  struct tracker *tracker = g_new(struct tracker, 1);
  *tracker = (struct tracker){.circuit = circuit,
                              .values = _fmpq_vec_init(circuit->signals),
                              .gates = g_new0(struct gate, circuit->signals),
                              .first_wire = g_new0(size_t, circuit->signals + 1),
                              .rounded = g_new(slong, n),
                              .comparators = g_new0(signal_id, n * n),
                              .unsettled = g_tree_new(by_signal),
                              .first_changed = NO_GATE};
  for (size_t i = 0; i < n; i++) {
    tracker->values[i] = levels[i].exact;
    tracker->rounded[i] = levels[i].rounded;
  }
  add_gates(tracker, gates);
  for (size_t o = 0; o < circuit->output_count; o++) {
    tracker->gates[circuit->outputs[o]].misses++;
    tracker->misses += is_on(tracker, circuit->outputs[o]);
  }
  return tracker;
}

void tracker_free(struct tracker *tracker) {
  const size_t signals = tracker->circuit->signals;
  for (size_t i = 0; i < tracker->circuit->inputs; i++) tracker->values[i] = RATIONAL(0);
  _fmpq_vec_clear(tracker->values, signals);
  for (size_t s = 0; s < signals; s++) {
    fmpz_clear(&tracker->gates[s].margin);
    fmpz_clear(&tracker->gates[s].doubt);
  }
  for (size_t w = 0; w < tracker->first_wire[signals]; w++) fmpz_clear(&tracker->wires[w].weight);
  g_free(tracker->gates);
  g_free(tracker->first_wire);
  g_free(tracker->wires);
  g_free(tracker->rounded);
  g_free(tracker->comparators);
  g_tree_unref(tracker->unsettled);
  g_free(tracker);
}
