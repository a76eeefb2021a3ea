#include "compile/plan.h"

struct stage {
  GArray *halfspaces;
  GArray *gives; /* signals of the source: for a layer, one for each pair of operands */
  bool is_layer; /* otherwise the reference sum competes too, and gives the one signal */
  size_t k;
};

static void clear_stage(void *element) {
  const struct stage *stage = element;
  g_array_unref(stage->halfspaces);
  g_array_unref(stage->gives);
}

struct plan *plan_new(const struct wta_circuit *source, const struct wta_budget *budget) {
  struct plan *plan = g_new(struct plan, 1);
  *plan = (struct plan){
      .source = source,
      .budget = budget,
      .stages = g_array_new(false, false, sizeof(struct stage)),
      .wanted = g_new0(bool, source->signals),
      .exceptional = g_new0(bool, source->signals),
      .last_read = g_new0(size_t, source->signals),
  };
  g_array_set_clear_func(plan->stages, clear_stage);
  for (size_t o = 0; o < source->output_count; o++) plan->wanted[source->outputs[o]] = true;
  return plan;
}

void plan_free(struct plan *plan) {
  g_array_unref(plan->stages);
  g_free(plan->wanted);
  g_free(plan->exceptional);
  g_free(plan->last_read);
  g_free(plan);
}

bool count_sums(size_t *total, const fmpz *more, struct wta_error *error) {
  g_auto(fmpz) sums = 0;
  fmpz_add_ui(&sums, more, *total);
  if (fmpz_cmp_ui(&sums, WTA_MAX_COMPILED_SUMS) <= 0) {
    *total = fmpz_get_ui(&sums);
    return true;
  }
  g_autofree char *digits = fmpz_get_str(NULL, 10, &sums);
  const size_t length = strlen(digits);
  g_autofree char *size = length > 40 ? g_strdup_printf("10^%zu", length - 1) : g_strdup(digits);
  return REFUSE(error, "the result would have %s sums or more, and the limit is %d", size,
                WTA_MAX_COMPILED_SUMS);
}

bool count_wires(size_t *total, size_t more, struct wta_error *error) {
  *total += more;
  return *total <= WTA_MAX_COMPILED_WIRES ||
         REFUSE(error, "the result would have %zu weights or more, and the limit is %d", *total,
                WTA_MAX_COMPILED_WIRES);
}

bool in_time(const struct wta_budget *budget, struct wta_error *error) {
  if (!wta_budget_spent(budget)) return true;
  error_set(error, WTA_ERROR_STOPPED, "stopped before the circuit was compiled");
  return false;
}

struct halfspace *add_side(GArray *halfspaces, const struct node *gate, const fmpq *threshold,
                           int sign) {
  struct halfspace *half = halfspaces_add(halfspaces, gate->size);
  g_auto(fmpz) scale = 0;
  fmpz_mul_si(&scale, &threshold->den, sign);
  for (size_t t = 0; t < gate->size; t++) {
    half->terms[t].signal = gate->terms[t].signal;
    fmpz_mul(&half->terms[t].weight.num, &gate->terms[t].weight.num, &scale);
  }
  fmpz_mul_si(&half->threshold.num, &threshold->num, sign);
  return half;
}

static bool add_stage(struct plan *plan, struct stage stage, struct wta_error *error) {
  const size_t number = g_array_append_val(plan->stages, stage)->len;
  size_t reads = 0;
  g_auto(fmpz) operands = !stage.is_layer;
  for (guint j = 0; j < stage.halfspaces->len; j++) {
    const struct halfspace *half = &g_array_index(stage.halfspaces, struct halfspace, j);
    fmpz_add_ui(&operands, &operands, half->copies);
    for (size_t t = 0; t < half->size; t++) {
      const signal_id signal = half->terms[t].signal;
      reads += plan->last_read[signal] != number;
      plan->last_read[signal] = number;
      plan->wanted[signal] = true;
    }
  }
  for (guint j = 0; j < stage.gives->len; j++)
    plan->wanted[g_array_index(stage.gives, signal_id, j)] = false;
  return count_sums(&plan->sums, &operands, error) &&
         count_wires(&plan->wires, reads * (stage.halfspaces->len + !stage.is_layer), error) &&
         in_time(plan->budget, error);
}

bool plan_count(struct plan *plan, GArray *halfspaces, size_t failures, signal_id signal,
                struct wta_error *error) {
  GArray *gives = g_array_new(false, false, sizeof signal);
  g_array_append_val(gives, signal);
  return add_stage(plan, (struct stage){g_array_ref(halfspaces), gives, false, failures + 1},
                   error);
}

/* For l gates [u_j >= 0], take l-WTA on the 2l sums R + u_j and R - u_j. If u_j >= 0, at most one
 * of each other pair exceeds R + u_j, so it wins. If u_j < 0, one of every pair does. */
bool plan_layer(struct plan *plan, GArray *signals, struct wta_error *error) {
  const struct stage stage = {halfspaces_new(), g_array_ref(signals), true, signals->len};
  for (guint j = 0; j < signals->len; j++) {
    const struct node *gate = signal_node(plan->source, g_array_index(signals, signal_id, j));
    add_side(stage.halfspaces, gate, &gate->constant, -1);
    add_side(stage.halfspaces, gate, &gate->constant, 1);
  }
  return add_stage(plan, stage, error);
}

/* Theorem 2's one gate has a positive weight on every input, even on one that does not matter. */
static void read_every_input(const struct plan *plan, GArray *halfspaces) {
  const size_t inputs = plan->source->inputs;
  if (!halfspaces->len || (halfspaces->len + 1) * inputs > WTA_MAX_COMPILED_WIRES) return;
  struct halfspace *first = &g_array_index(halfspaces, struct halfspace, 0);
  first->terms = g_renew(struct term, first->terms, inputs);
  for (signal_id i = 0; i < inputs; i++)
    if (!plan->last_read[i]) first->terms[first->size++] = (struct term){RATIONAL(0), i};
}

static void build_stage(struct wta_circuit *circuit, const struct stage *stage, const char *name,
                        const char *prefix, signal_id *image) {
  for (guint j = 0; j < stage->halfspaces->len; j++) {
    const struct halfspace *half = &g_array_index(stage->halfspaces, struct halfspace, j);
    for (size_t t = 0; t < half->size; t++) half->terms[t].signal = image[half->terms[t].signal];
  }
  const size_t operands = stage->is_layer ? add_rival_sums(circuit, stage->halfspaces, prefix)
                                          : add_positive_sums(circuit, stage->halfspaces, prefix);
  const signal_id first = circuit_add_kwta(circuit, name, stage->k);
  for (guint j = 0; j < stage->gives->len; j++)
    image[g_array_index(stage->gives, signal_id, j)] =
        first + (stage->is_layer ? 2 * j : (signal_id)operands - 1);
}

static void find_largest_weight(struct wta_compilation *result) {
  g_auto(fmpz) largest = 0;
  for (size_t v = 0; v < result->circuit->node_count; v++) {
    const struct node *node = &result->circuit->nodes[v];
    for (size_t t = 0; node->kind == NODE_SUM && t < node->size; t++)
      if (fmpz_cmp(&node->terms[t].weight.num, &largest) > 0)
        fmpz_set(&largest, &node->terms[t].weight.num);
  }
  fmpz_get_mpz(result->largest_weight, &largest);
}

bool plan_build(const struct plan *plan, struct wta_compilation *result, struct wta_error *error) {
  const struct wta_circuit *source = plan->source;
  const size_t count = plan->stages->len;
  result->circuit = circuit_on_inputs_of(source);
  result->wta_gates = count;
  result->k = g_new(size_t, count);
  result->sums = plan->sums;
  g_autofree signal_id *image = identity_on_inputs(source);
  g_autofree char *gate_stem = fresh_stem(source, source->inputs, "w");
  g_autofree char *sum_stem = fresh_stem(source, source->inputs, "s");
  for (size_t i = 0; i < count; i++) {
    if (!in_time(plan->budget, error)) return false;
    const struct stage *stage = &g_array_index(plan->stages, struct stage, count - 1 - i);
    if (count == 1) read_every_input(plan, stage->halfspaces);
    g_autofree char *name = g_strdup_printf("%s%zu", gate_stem, i + 1);
    g_autofree char *numbered = g_strdup_printf("%s%zu_", sum_stem, i + 1);
    build_stage(result->circuit, stage, name, count == 1 ? sum_stem : numbered, image);
    g_array_set_size(stage->halfspaces, 0);
    result->k[i] = stage->k;
  }
  for (size_t o = 0; o < source->output_count; o++)
    circuit_add_output(result->circuit, image[source->outputs[o]]);
  find_largest_weight(result);
  return true;
}
