/* Clauses that follow from what the variables mean. */
#include "check.h"

#include <stdlib.h>

static int value_of_variable(const struct checker *c, int variable) {
  return variable ? c->variables.at[variable - 1].value : 0;
}

/* 1 if the gate is known to be on at the point, -1 if off, and otherwise 0. */
static int gate_value(const struct checker *c, const struct plan *plan, long gate, long point) {
  const struct point *p = &c->points.at[point];
  if (plan->outputs[gate] & p->labels.on) return 1;
  if (plan->outputs[gate] & p->labels.off) return -1;
  return value_of_variable(c, p->variable[gate]);
}

/* 1 if the gate is known to have the same value at both points, -1 if not, and otherwise 0. */
static int agreement(const struct checker *c, const struct plan *plan, long gate, long p, long q) {
  const int product = gate_value(c, plan, gate, p) * gate_value(c, plan, gate, q);
  for (long i = 0; i < c->trail.size; i++) {
    const struct variable *v = &c->variables.at[abs(c->trail.at[i]) - 1];
    const bool about = (v->a == p && v->b == q) || (v->a == q && v->b == p);
    if (v->atom == AGREE && v->value > 0 && about && gate < v->gate) return 1;
  }
  return product;
}

void check_agreement(struct checker *c, const struct plan *plan) {
  for (long i = 0; i < c->trail.size; i++) {
    const struct variable *v = &c->variables.at[abs(c->trail.at[i]) - 1];
    if (v->atom != AGREE) continue;
    bool all_agree = true, one_differs = false;
    for (long h = 0; h < v->gate; h++) {
      all_agree &= agreement(c, plan, h, v->a, v->b) > 0;
      one_differs |= gate_value(c, plan, h, v->a) * gate_value(c, plan, h, v->b) < 0;
    }
    if (v->value > 0 ? one_differs : all_agree) return;
  }
  reject(c, "the clause does not follow from the meaning of 'agree'");
}

/* One step of a Farkas lemma: inequalities "... >= 0" on one gate's weights, added up. */
struct sum {
  long gate, terms;
  mpq_t *inputs, *bias, *least, *most, *one;
  bool strict; /* one of them is "> 0" */
};

/* An atom about two weights on inputs, as it is assigned. */
static void add_atom(struct checker *c, struct sum *sum, long variable, mpq_t multiplier) {
  const struct variable *v = &c->variables.at[variable - 1];
  REQUIRE(c, v->atom >= ORDER && v->gate == sum->gate && v->value,
          "variable %ld is not an inequality that holds for this gate", variable);
  if (v->value < 0) mpq_neg(multiplier, multiplier);
  add_product(sum->inputs[v->a], multiplier, *sum->one);
  if (v->atom == ORDER) mpq_neg(multiplier, multiplier);
  add_product(sum->inputs[v->b], multiplier, *sum->one);
}

/* A level of the gate's sum at a point. If all levels before it are zero, it is at least 0 where
 * the gate is on, and at most 0 where it is off; and then the last level cannot be 0. */
static void add_level(struct checker *c, const struct plan *plan, struct sum *sum,
                      struct term *term) {
  const struct point *point = &c->points.at[term->point];
  const long n = c->statement.inputs;
  term->level = c->statement.domain < GRID ? read_index(c, "a level", point->levels) : 0;
  REQUIRE(c, term->level <= point->zeros,
          "the levels of point %ld before %ld are not shown to be 0", term->point + 1,
          term->level + 1);
  const int value = gate_value(c, plan, sum->gate, term->point);
  REQUIRE(c, value, "the gate's value at point %ld is not known", term->point + 1);
  if (value < 0) mpq_neg(term->multiplier, term->multiplier);
  for (long i = 0; i < n; i++)
    add_product(sum->inputs[i], term->multiplier, point->x[term->level * n + i]);
  if (term->level == point->standard) add_product(*sum->bias, term->multiplier, *sum->one);
  sum->strict |= value < 0 && term->level == point->levels - 1;
  sum->terms++;
}

static void read_step(struct checker *c, const struct plan *plan, struct sum *sum) {
  while (!take(c, "0")) {
    if (sum->terms == c->terms.size) mpq_init(APPEND(c, c->terms)->multiplier);
    struct term *term = &c->terms.at[sum->terms];
    read_rational(c, term->multiplier);
    REQUIRE(c, mpq_sgn(term->multiplier) > 0, "a multiplier must be positive");
    const long row =
        read_integer(c, "a point or a negated variable", -c->variables.size, c->points.size);
    REQUIRE(c, row, "0 is neither a point nor a variable");
    term->point = row - 1;
    if (row > 0) add_level(c, plan, sum, term);
    if (row < 0) add_atom(c, sum, -row, term->multiplier);
  }
}

/* The weight u on an earlier gate has a factor that lies between `least` and `most`, depending on
 * that gate's unknown values. The product must be at most 0 throughout. */
static void check_earlier_gate(struct checker *c, const struct plan *plan, const struct sum *sum,
                               long earlier) {
  mpq_set_ui(*sum->least, 0, 1);
  mpq_set_ui(*sum->most, 0, 1);
  long standard = 0;
  for (long t = 0; t < sum->terms; t++) {
    const struct term *term = &c->terms.at[t];
    if (term->level != c->points.at[term->point].standard) continue;
    standard++;
    const int value = gate_value(c, plan, earlier, term->point), sign = mpq_sgn(term->multiplier);
    if (value > 0 || (value == 0 && sign < 0))
      add_product(*sum->least, term->multiplier, *sum->one);
    if (value > 0 || (value == 0 && sign > 0)) add_product(*sum->most, term->multiplier, *sum->one);
  }
  /* As the bias cancels, two such rows have opposite multipliers, and equal values cancel too. */
  if (sum->terms == 2 && standard == 2 &&
      agreement(c, plan, earlier, c->terms.at[0].point, c->terms.at[1].point) > 0)
    return;
  const int sign = value_of_variable(c, c->sign_variable[sum->gate][earlier]);
  REQUIRE(c, (sign < 0 || mpq_sgn(*sum->most) <= 0) && (sign > 0 || mpq_sgn(*sum->least) >= 0),
          "the weight on gate %ld does not cancel", earlier + 1);
}

/* Terms of at least 0 that add up to at most 0 are all 0. Returns whether that is absurd. */
static bool check_step(struct checker *c, const struct plan *plan, long gate) {
  const long n = c->statement.inputs;
  mpq_t *numbers = scratch(c, n + 4);
  struct sum sum = {.gate = gate,
                    .inputs = numbers,
                    .bias = numbers + n,
                    .least = numbers + n + 1,
                    .most = numbers + n + 2,
                    .one = numbers + n + 3};
  mpq_set_ui(*sum.one, 1, 1);
  read_step(c, plan, &sum);
  const bool reads_inputs = !c->statement.layered || plan->layer[gate] == 1;
  for (long i = 0; reads_inputs && i < n; i++)
    REQUIRE(c, mpq_sgn(sum.inputs[i]) == 0, "the weight on input %ld does not cancel", i + 1);
  REQUIRE(c, mpq_sgn(*sum.bias) == 0, "the threshold does not cancel");
  for (long h = 0; h < gate; h++)
    if (gate_reads(c, plan, gate, h)) check_earlier_gate(c, plan, &sum, h);
  for (long t = 0; t < sum.terms && !sum.strict; t++) {
    struct point *point = &c->points.at[c->terms.at[t].point];
    if (point->zeros == c->terms.at[t].level) point->zeros++;
  }
  return sum.strict;
}

void check_farkas(struct checker *c, const struct plan *plan) {
  const long gate = read_index(c, "a gate", plan->size);
  REQUIRE(c, !has(plan->given, gate), "a given output has no weights");
  long steps = 1;
  for (; !check_step(c, plan, gate); steps++)
    REQUIRE(c, !at_line_end(c), "the lemma ends without a contradiction, which needs a strict row");
  for (long p = 0; steps > 1 && p < c->points.size; p++) c->points.at[p].zeros = 0;
}
