/* The circuit that shows the bound to be tight. */
#include "check.h"

/* Each gate has `width` weights: the inputs, the earlier gates, zeros, and last the threshold. */
struct circuit {
  long gates, inputs, width;
  long outputs[MAX_GATES];
  mpq_t *weights, *signals, *sum;
};

/* A gate's height is the longest path from it to an output, in gates. */
static void check_shape(struct checker *c, const struct circuit *circuit) {
  long heights[1 + MAX_GATES + 1] = {0}, depth = 0; /* the inputs, then each gate */
  bool layered = true;
  for (long o = 0; o < c->statement.outputs; o++) heights[1 + circuit->outputs[o]] = 1;
  for (long g = circuit->gates - 1; g >= 0; g--) {
    const long height = heights[1 + g];
    if (height > depth) depth = height;
    for (long j = 0; height && j < circuit->inputs + g; j++) {
      if (mpq_sgn(circuit->weights[g * circuit->width + j]) == 0) continue;
      long *read = &heights[j < circuit->inputs ? 0 : 1 + j - circuit->inputs];
      layered &= *read == 0 || *read == height + 1;
      if (*read <= height) *read = height + 1;
    }
  }
  layered &= heights[0] == 0 || heights[0] == depth + 1;
  REQUIRE(c, !c->statement.depth || depth <= c->statement.depth, "the circuit is too deep");
  REQUIRE(c, layered || !c->statement.layered, "the circuit is not layered");
}

/* The first signals hold the point. */
static void check_point(struct checker *c, const struct circuit *circuit) {
  struct point point = {.x = circuit->signals, .levels = 1};
  if (!find_labels(&c->statement, &point)) return;
  for (long g = 0; g < circuit->gates; g++) {
    mpq_t *weights = &circuit->weights[g * circuit->width];
    mpq_set_ui(*circuit->sum, 0, 1);
    for (long j = 0; j < circuit->inputs + g; j++)
      add_product(*circuit->sum, weights[j], circuit->signals[j]);
    mpq_set_ui(circuit->signals[circuit->inputs + g],
               mpq_cmp(*circuit->sum, weights[circuit->width - 1]) >= 0, 1);
  }
  for (long o = 0; o < c->statement.outputs; o++) {
    const bool on = mpq_sgn(circuit->signals[circuit->inputs + circuit->outputs[o]]);
    REQUIRE(c, !has(on ? point.labels.off : point.labels.on, o),
            "the circuit gets output %ld wrong on some input", o + 1);
  }
}

static void check_grid(struct checker *c, const struct circuit *circuit) {
  long points = 1;
  for (long i = 0; i < circuit->inputs; i++) {
    points *= c->statement.grid;
    REQUIRE(c, points <= MAX_GRID_POINTS, "the grid is too large to try the circuit on");
  }
  for (long p = 0; p < points; p++) {
    for (long i = 0, rest = p; i < circuit->inputs; i++, rest /= c->statement.grid)
      mpq_set_si(circuit->signals[i], rest % c->statement.grid, 1);
    check_point(c, circuit);
  }
}

void check_circuit(struct checker *c) {
  struct statement *s = &c->statement;
  s->has_circuit = take(c, "gate");
  if (!s->has_circuit) return;
  struct circuit circuit = {s->needs, s->inputs, .width = s->inputs + s->needs};
  circuit.weights = scratch(c, (circuit.gates + 1) * circuit.width + 1);
  circuit.signals = circuit.weights + circuit.gates * circuit.width;
  circuit.sum = circuit.signals + circuit.width;
  for (long g = 0; g < circuit.gates; g++) {
    mpq_t *weights = &circuit.weights[g * circuit.width];
    for (long j = 0; j < s->inputs + g; j++) read_rational(c, weights[j]);
    expect(c, ">=");
    read_rational(c, weights[circuit.width - 1]);
    next_line(c);
    expect(c, g + 1 < circuit.gates ? "gate" : "outputs");
  }
  for (long o = 0; o < s->outputs; o++) circuit.outputs[o] = read_index(c, "a gate", circuit.gates);

  check_shape(c, &circuit);
  if (s->domain == GRID) check_grid(c, &circuit);
  for (long r = 0; r < s->rows.size; r++) {
    for (long i = 0; i < s->inputs; i++) mpq_set(circuit.signals[i], s->rows.at[r].x[i]);
    check_point(c, &circuit);
  }
  next_line(c);
}
