/* The tree of cases. Suppose a circuit with fewer gates than claimed. Its gates can be arranged to
 * follow some path of steps from the root, so it is enough to refute one plan on every path. */
#include "check.h"

enum kind { HIDDEN, OUTPUT, SHARED, GIVEN };
static const char *const kinds[] = {"hidden", "output", "shared", "given", NULL};

struct step {
  enum kind kind;
  long output;
  bool beside; /* on the layer of the last gate */
};

static long lowest(set members) { return __builtin_ctzll(members); }
static set last_outputs(const struct plan *p) { return p->size ? p->outputs[p->size - 1] : 0; }
static long last_layer(const struct plan *p) { return p->size ? p->layer[p->size - 1] : 0; }

static bool in_layers(const struct checker *c) {
  return c->statement.depth || c->statement.layered;
}

bool gate_reads(const struct checker *c, const struct plan *plan, long gate, long earlier) {
  if (c->list && plan->outputs[earlier]) return false;
  const long gap = plan->layer[gate] - plan->layer[earlier];
  return c->statement.layered ? gap == 1 : gap > 0;
}

static struct plan after(struct plan plan, struct step step) {
  if (step.kind != SHARED) {
    plan.layer[plan.size] = last_layer(&plan) + !step.beside;
    plan.outputs[plan.size] = 0;
    if (step.kind == GIVEN) plan.given |= only(plan.size);
    plan.size++;
  }
  if (step.kind != HIDDEN) {
    plan.outputs[plan.size - 1] |= only(step.output);
    plan.placed |= only(step.output);
  }
  return plan;
}

/* The outputs of one gate are named in increasing order. */
static bool may_share(const struct checker *c, const struct plan *plan, long output) {
  const set members = last_outputs(plan);
  return has(c->wanted & ~plan->placed, output) && members && only(output) > members &&
         !(c->conflicts[output] & members);
}

/* The plan's gates, and one for each of some outputs that can share with none of these. */
static long least_gates(const struct checker *c, const struct plan *plan) {
  long gates = plan->size;
  set apart = 0;
  for (long o = 0; o < c->statement.outputs; o++) {
    if (!has(c->wanted & ~plan->placed, o) || may_share(c, plan, o)) continue;
    if (apart & ~c->conflicts[o]) continue;
    apart |= only(o);
    gates++;
  }
  return gates;
}

static bool fits_layers(const struct checker *c, const struct plan *plan, struct step step) {
  const struct statement *s = &c->statement;
  const long layer = last_layer(plan) + !step.beside;
  if (step.beside && !(in_layers(c) && plan->size)) return false;
  if (s->depth && layer > s->depth) return false;
  const bool in_last_layer = s->layered && plan->placed;
  if (step.kind == HIDDEN) return layer != s->depth && !in_last_layer;
  if (in_last_layer && !step.beside) return false;
  /* Within a layer, outputs come before hidden gates, and in order. */
  if (step.beside && !(last_outputs(plan) && lowest(last_outputs(plan)) < step.output))
    return false;
  const bool interchangeable = s->domain != TABLE && s->ties != FIRST && s->ties != LAST;
  return !(interchangeable || s->layered || layer == s->depth) ||
         step.output == lowest(c->wanted & ~plan->placed);
}

/* Whether the circuit might go on by this step. */
static bool is_case(const struct checker *c, const struct plan *plan, struct step step) {
  const long gates = c->statement.needs - 1, least = least_gates(c, plan);
  if (least > gates) return false;
  if (step.kind != HIDDEN && !has(c->wanted & ~plan->placed, step.output)) return false;
  if (step.kind == SHARED ? step.beside || !may_share(c, plan, step.output)
                          : !fits_layers(c, plan, step))
    return false;
  /* In a decision list all the hidden gates, padded to their greatest number, come first. */
  if (c->list) return (step.kind == HIDDEN) == (least < gates);
  const struct plan next = after(*plan, step);
  /* Gates need share a layer only if all the layers allowed are in use. */
  const long layers = last_layer(&next);
  if (!c->statement.layered && layers < next.size &&
      next.size + c->statement.depth - layers > gates)
    return false;
  return least_gates(c, &next) <= gates;
}

/* An output that is specified on every row, and whose gate is still to come and its alone, can be
 * had at once for the price of that gate. This one step then stands for all the cases. */
static bool may_be_given(const struct checker *c, const struct plan *plan, long output) {
  const set left = c->wanted & ~plan->placed;
  for (long o = 0; o < c->statement.outputs; o++)
    if (may_share(c, plan, o)) return false;
  return c->statement.domain == TABLE && !in_layers(c) && has(left & c->total, output) &&
         !(left & ~only(output) & ~c->conflicts[output]) &&
         least_gates(c, plan) < c->statement.needs;
}

static struct step read_step(struct checker *c) {
  const int kind = take_one_of(c, kinds);
  REQUIRE(c, kind >= 0, "expected hidden, output, shared or given");
  const long output = kind == HIDDEN ? 0 : read_index(c, "an output", c->statement.outputs);
  return (struct step){kind, output, kind != GIVEN && take(c, "beside")};
}

static void require_all_cases(struct checker *c, const struct plan *plan, set seen[][2]) {
  for (enum kind kind = HIDDEN; kind < GIVEN; kind++)
    for (long o = 0; o < (kind == HIDDEN ? 1 : c->statement.outputs); o++)
      for (int beside = 0; beside < 2; beside++)
        REQUIRE(c, has(seen[kind][beside], o) || !is_case(c, plan, (struct step){kind, o, beside}),
                "the case '%s%s%.0ld%s' is missing", kinds[kind], kind == HIDDEN ? "" : " ",
                kind == HIDDEN ? 0 : o + 1, beside ? " beside" : "");
}

static void check_case(struct checker *c, const struct plan *plan) {
  if (!comes_next(c, "case") && !comes_next(c, "end")) {
    assume_symmetries(c, plan);
    check_cube(c, plan, 0);
    forget(c, 0, 0, 0);
    return;
  }
  REQUIRE(c, c->wanted & ~plan->placed, "every output has its gate, so this case must be refuted");
  set seen[GIVEN + 1][2] = {{0}};
  while (!take(c, "end")) {
    expect(c, "case");
    const struct step step = read_step(c);
    REQUIRE(c, step.kind == GIVEN ? may_be_given(c, plan, step.output) : is_case(c, plan, step),
            "this is not one of the cases here");
    seen[step.kind][step.beside] |= only(step.output);
    next_line(c);
    const struct plan next = after(*plan, step);
    check_case(c, &next);
  }
  if (!seen[GIVEN][0]) require_all_cases(c, plan, seen);
  next_line(c);
}

/* Each two outputs of k-WTA differ somewhere. */
static void relate_outputs(struct checker *c) {
  const struct statement *s = &c->statement;
  for (long o = 0; o < s->outputs; o++) {
    c->wanted |= only(o);
    c->conflicts[o] = s->domain == TABLE ? 0 : ~only(o);
  }
  c->total = c->wanted;
  for (long r = 0; r < s->rows.size; r++) {
    const struct labels labels = s->rows.at[r].labels;
    c->total &= labels.on | labels.off;
    for (long o = 0; o < s->outputs; o++)
      c->conflicts[o] |= has(labels.on, o) ? labels.off : has(labels.off, o) ? labels.on : 0;
  }
}

void check_cases(struct checker *c) {
  const struct statement *s = &c->statement;
  relate_outputs(c);
  for (; take(c, "without"); next_line(c)) {
    REQUIRE(c, s->domain == TABLE, "only a table's outputs may be left out");
    c->wanted &= ~only(read_index(c, "an output", s->outputs));
  }
  c->list = take(c, "list");
  if (c->list) {
    REQUIRE(c, s->domain != TABLE && s->k == 1 && s->ties <= IGNORE && !in_layers(c),
            "a decision list needs one winner, ties free or ignore, and no limit on layers");
    next_line(c);
  }
  check_case(c, &(struct plan){0});
}
