#include "search/plan.h"

static struct plan_gate last_gate(const struct plan *plan) {
  return plan->size ? plan->gates[plan->size - 1] : (struct plan_gate){0};
}

void plan_take(struct plan *plan, struct step step) {
  const output_set output = step.kind == STEP_HIDDEN ? 0 : bit(step.output);
  const uint8_t layer = last_gate(plan).layer + !step.beside;
  if (step.kind != STEP_SHARED)
    plan->gates[plan->size++] = (struct plan_gate){0, layer, step.kind == STEP_GIVEN};
  plan->gates[plan->size - 1].outputs |= output;
  plan->placed |= output;
}

/* The outputs that may still join the last gate. They join in index order. */
static output_set joinable(const struct question *question, const struct plan *plan) {
  const output_set members = last_gate(plan).outputs;
  output_set able = 0;
  for (size_t o = 0; members && o < question->outputs; o++)
    if (bit(o) > members && !(question->conflicts[o] & members)) able |= bit(o);
  return able & question->wanted & ~plan->placed;
}

size_t plan_least_gates(const struct question *question, const struct plan *plan) {
  size_t gates = plan->size;
  output_set apart = question->wanted & ~plan->placed & ~joinable(question, plan);
  for (; apart; gates++) apart &= question->conflicts[lowest(apart)];
  return gates;
}

static bool is_allowed(const struct question *question, const struct plan *plan, struct step step) {
  const struct wta_problem *problem = question->problem;
  const struct plan_gate last = last_gate(plan);
  const size_t layer = last.layer + !step.beside;
  if (step.beside && !(question->in_layers && plan->size)) return false;
  if (problem->depth && layer > problem->depth) return false;
  if (problem->layered && plan->placed && !step.beside) return false;
  if (step.kind == STEP_HIDDEN)
    return layer != problem->depth && !(problem->layered && plan->placed);
  /* Within a layer the outputs come first, in index order. */
  if (step.beside && !(last.outputs && lowest(last.outputs) < step.output)) return false;
  const bool in_order = question->interchangeable || problem->layered || layer == problem->depth;
  return !in_order || step.output == lowest(question->wanted & ~plan->placed);
}

/* Gates share a layer only in a circuit that needs all its layers. */
static bool has_room(const struct question *question, struct plan plan, struct step step,
                     size_t gates) {
  plan_take(&plan, step);
  const size_t layers = last_gate(&plan).layer;
  const bool fills = !question->problem->layered && layers < plan.size;
  return plan_least_gates(question, &plan) <= gates &&
         !(fills && plan.size + question->problem->depth - layers > gates);
}

/* In a decision list, all the hidden gates that there is room for come first. */
static size_t list_steps(const struct question *question, const struct plan *plan, size_t gates,
                         struct step *steps) {
  const size_t least = plan_least_gates(question, plan);
  const uint8_t next = (uint8_t)count_of(plan->placed);
  steps[0] = (struct step){least < gates ? STEP_HIDDEN : STEP_OUTPUT, next, false};
  return 1;
}

size_t plan_steps(const struct question *question, const struct plan *plan, size_t gates,
                  struct step *steps) {
  if (plan_least_gates(question, plan) > gates) return 0;
  if (question->decision_list) return list_steps(question, plan, gates, steps);
  size_t count = 0;
  for (output_set rest = joinable(question, plan); rest; rest &= rest - 1) {
    steps[count] = (struct step){STEP_SHARED, (uint8_t)lowest(rest), false};
    count += has_room(question, *plan, steps[count], gates);
  }
  for (size_t o = 0; o <= question->outputs; o++) {
    if (o && !has(question->wanted & ~plan->placed, o - 1)) continue;
    for (int beside = 1; beside >= 0; beside--) {
      const struct step step = {o ? STEP_OUTPUT : STEP_HIDDEN, (uint8_t)(o ? o - 1 : 0), beside};
      if (is_allowed(question, plan, step) && has_room(question, *plan, step, gates))
        steps[count++] = step;
    }
  }
  return count;
}

output_set plan_givable(const struct question *question, const struct plan *plan) {
  const output_set left = question->wanted & ~plan->placed;
  if (!question->problem->table || question->in_layers || joinable(question, plan) ||
      count_of(left) < 2)
    return 0;
  output_set givable = 0;
  for (size_t o = 0; o < question->outputs; o++)
    if (!(left & ~bit(o) & ~question->conflicts[o])) givable |= bit(o);
  return givable & left & question->total;
}

bool plan_is_complete(const struct question *question, const struct plan *plan) {
  const size_t implied = question->last_is_implied + question->decision_list;
  return count_of(question->wanted & ~plan->placed) <= implied;
}

bool plan_first_complete(const struct question *question, size_t gates, struct plan *plan) {
  struct step steps[MAX_STEPS];
  for (*plan = (struct plan){0}; !plan->size || !plan_is_complete(question, plan);
       plan_take(plan, steps[0]))
    if (!plan_steps(question, plan, gates, steps)) return false;
  return true;
}

gate_set plan_reads(const struct question *question, const struct plan *plan, size_t gate) {
  const struct plan_gate *reader = &plan->gates[gate];
  gate_set reads = 0;
  for (size_t h = 0; h < gate && plan->gates[h].layer < reader->layer; h++) {
    if (question->problem->layered && plan->gates[h].layer + 1 < reader->layer) continue;
    if (question->decision_list && plan->gates[h].outputs) continue;
    if (reader->given && !(plan->gates[h].outputs & question->total)) continue;
    reads |= bit(h);
  }
  return reads;
}

gate_set plan_hidden(const struct plan *plan) {
  gate_set hidden = 0;
  for (size_t g = 0; g < plan->size; g++)
    if (!plan->gates[g].outputs) hidden |= bit(g);
  return hidden;
}

gate_set plan_open(const struct question *question, const struct plan *plan) {
  gate_set read = 0, open = 0;
  for (size_t g = 0; g < plan->size; g++) {
    read |= plan_reads(question, plan, g);
    if (!(plan->gates[g].outputs & question->total)) open |= bit(g);
  }
  return open & read;
}

bool *plan_guessed_reads(const struct question *question, const struct plan *plan) {
  const size_t n = question->inputs, width = n + 1 + plan->size;
  const gate_set unknown = plan_open(question, plan) & ~plan_hidden(plan);
  bool *reads = g_new(bool, plan->size *width);
  for (size_t g = 0; g < plan->size; g++) {
    const gate_set gates = plan_reads(question, plan, g) & ~unknown;
    for (size_t j = 0; j < width; j++)
      reads[g * width + j] =
          j < n ? plan_reads_inputs(question, plan, g) : j == n || has(gates, j - n - 1);
  }
  return reads;
}

void step_print(struct step step, GString *text) {
  static const char *const names[] = {"hidden", "output", "shared", "given"};
  g_string_append(text, names[step.kind]);
  if (step.kind != STEP_HIDDEN) g_string_append_printf(text, " %d", step.output + 1);
  if (step.beside) g_string_append(text, " beside");
}
