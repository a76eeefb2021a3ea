#include "verify/translate.h"

#include "wta/verify.h"

struct image {
  struct linear_sum *sum; /* for a sum */
  literal bit;            /* for any other node */
  const literal *stand_in;
};

struct translation {
  struct formula *formula;
  const struct wta_circuit *circuit;
  const struct wta_budget *budget;
  struct wta_error *error;
  struct image *images; /* of the signals */
  size_t comparisons;   /* made for kwta nodes */
};

bool circuit_is_linear(const struct wta_circuit *circuit, struct wta_error *error) {
  g_autofree bool *live = live_signals(circuit);
  for (size_t v = 0; v < circuit->node_count; v++) {
    const struct node *node = &circuit->nodes[v];
    if (node->kind == NODE_SOFTWTA && count_live(node, live))
      return REFUSE(error,
                    "'%s' is a softwta node, which can be checked on a finite input set only; "
                    "give a grid or a list of points",
                    node->name);
  }
  return true;
}

static void add_own_value(const struct translation *self, signal_id signal, const fmpq *weight) {
  const struct image *image = &self->images[signal];
  if (signal < self->circuit->inputs)
    formula_add_input(self->formula, signal, weight);
  else if (image->sum)
    formula_add_sum(self->formula, image->sum, weight);
  else
    formula_add_literal(self->formula, image->bit, weight);
}

static void add_operand(const struct translation *self, signal_id signal, const fmpq *weight) {
  if (self->images[signal].stand_in)
    formula_add_literal(self->formula, *self->images[signal].stand_in, weight);
  else
    add_own_value(self, signal, weight);
}

static bool may_go_on(const struct translation *self) {
  if (self->formula->terms > WTA_MAX_EXPANDED_TERMS)
    return REFUSE(self->error,
                  "with its sums written out, the circuit has more than the limit of %d terms",
                  WTA_MAX_EXPANDED_TERMS);
  if (!wta_budget_spent(self->budget)) return true;
  error_set(self->error, WTA_ERROR_STOPPED, "the time ran out");
  return false;
}

static bool translate_linear(const struct translation *self, const struct node *node) {
  for (size_t t = 0; t < node->size; t++) {
    if (t % 256 == 0 && !may_go_on(self)) return false;
    add_operand(self, node->terms[t].signal, &node->terms[t].weight);
  }
  struct image *image = &self->images[node->signal];
  g_auto(fmpq) constant = RATIONAL(0);
  (node->kind == NODE_SUM ? fmpq_set : fmpq_neg)(&constant, &node->constant);
  formula_add_constant(self->formula, &constant);
  if (node->kind == NODE_SUM)
    image->sum = formula_take(self->formula);
  else
    image->bit = formula_compare(self->formula, false);
  return true;
}

static bool translate_kwta_output(const struct translation *self, const struct node *node,
                                  size_t own) {
  g_autofree literal *exceeds = g_new(literal, node->size);
  for (size_t t = 0; t < node->size; t++) {
    if (!may_go_on(self)) return false;
    add_operand(self, node->terms[t].signal, &RATIONAL(1));
    add_operand(self, node->terms[own].signal, &RATIONAL(-1));
    exceeds[t] = formula_compare(self->formula, true);
  }
  self->images[node->signal + own].bit =
      literal_not(formula_at_least(self->formula, exceeds, node->size, node->k));
  return true;
}

static literal compare_with(const struct translation *self, signal_id operand,
                            const struct linear_sum *level, slong sign, bool strict) {
  add_operand(self, operand, &RATIONAL(sign));
  formula_add_sum(self->formula, level, &RATIONAL(-sign));
  return formula_compare(self->formula, strict);
}

/* Whether each test "operand > level" is also a test "operand < level", as often. */
static bool is_balanced(const struct translation *self, const struct node *node,
                        const struct linear_sum *level) {
  g_autofree literal *above = g_new(literal, node->size), *below = g_new(literal, node->size);
  for (size_t t = 0; t < node->size; t++) {
    if (wta_budget_spent(self->budget)) return false;
    above[t] = compare_with(self, node->terms[t].signal, level, 1, true);
    below[t] = compare_with(self, node->terms[t].signal, level, -1, true);
  }
  qsort(above, node->size, sizeof *above, by_number);
  qsort(below, node->size, sizeof *below, by_number);
  return memcmp(above, below, node->size * sizeof *above) == 0;
}

/* If there are always as many operands above their mean as below it, the upper half is those that
 * reach the mean, and each output is one comparison. Returns whether the node is of that kind. */
static bool translate_median(const struct translation *self, const struct node *node) {
  if (node->k != (node->size + 1) / 2) return false;
  size_t terms = 0;
  for (size_t t = 0; t < node->size && !wta_budget_spent(self->budget); t++) {
    const struct linear_sum *sum = self->images[node->terms[t].signal].sum;
    terms += 1 + (sum ? linear_sum_size(sum) : 0);
    add_operand(self, node->terms[t].signal, &(fmpq){1, (slong)node->size});
  }
  struct linear_sum *mean = formula_take(self->formula);
  const bool affordable = linear_sum_size(mean) * node->size <= 2 * terms;
  const bool balanced = affordable && is_balanced(self, node, mean);
  for (size_t t = 0; balanced && t < node->size; t++)
    self->images[node->signal + t].bit = compare_with(self, node->terms[t].signal, mean, 1, false);
  linear_sum_free(mean);
  return balanced;
}

static bool translate_kwta(struct translation *self, const struct node *node, const bool *live) {
  if (translate_median(self, node)) return true;
  self->comparisons += count_live(node, live) * node->size;
  if (self->comparisons > WTA_MAX_KWTA_COMPARISONS)
    return REFUSE(self->error,
                  "up to '%s', the kwta outputs in use take %zu comparisons; the limit is %d",
                  node->name, self->comparisons, WTA_MAX_KWTA_COMPARISONS);
  for (size_t i = 0; i < node->size; i++)
    if (live[node->signal + i] && !translate_kwta_output(self, node, i)) return false;
  return true;
}

static bool translate_nodes(struct translation *self) {
  g_autofree bool *live = live_signals(self->circuit);
  for (size_t v = 0; v < self->circuit->node_count; v++) {
    const struct node *node = &self->circuit->nodes[v];
    if (count_live(node, live) && !(node->kind == NODE_KWTA ? translate_kwta(self, node, live)
                                                            : translate_linear(self, node)))
      return false;
  }
  return true;
}

struct translation *translate(struct formula *formula, const struct wta_circuit *circuit,
                              const literal *stand_ins, const struct wta_budget *budget,
                              struct wta_error *error) {
  g_autoptr(owned_translation) self = g_new(struct translation, 1);
  *self = (struct translation){
      formula, circuit, budget, error, g_new0(struct image, circuit->signals + 1), 0};
  for (size_t o = 0; stand_ins && o < circuit->output_count; o++)
    if (circuit->outputs[o] >= circuit->inputs)
      self->images[circuit->outputs[o]].stand_in = &stand_ins[o];
  return translate_nodes(self) ? g_steal_pointer(&self) : NULL;
}

void translation_free(struct translation *translation) {
  if (!translation) return;
  for (size_t s = 0; s < translation->circuit->signals; s++)
    linear_sum_free(translation->images[s].sum);
  g_free(translation->images);
  g_free(translation);
}

static void add_output(const struct translation *self, size_t output, slong weight) {
  add_own_value(self, self->circuit->outputs[output], &RATIONAL(weight));
}

literal translation_misses(const struct translation *translation, size_t output, slong value) {
  literal beyond[2];
  for (int way = 0; way < 2; way++) {
    add_output(translation, output, way ? 1 : -1);
    formula_add_constant(translation->formula, &RATIONAL(way ? -value : value));
    beyond[way] = formula_compare(translation->formula, true);
  }
  return formula_at_least(translation->formula, beyond, 2, 1);
}

literal translations_differ(const struct translation *first, const struct translation *second) {
  const size_t ways = 2 * first->circuit->output_count;
  g_autofree literal *exceeds = g_new(literal, ways + 1);
  for (size_t way = 0; way < ways; way++) {
    add_output(first, way / 2, way % 2 ? 1 : -1);
    add_output(second, way / 2, way % 2 ? -1 : 1);
    exceeds[way] = formula_compare(first->formula, true);
  }
  return formula_at_least(first->formula, exceeds, ways, 1);
}
