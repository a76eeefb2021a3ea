#include "search/realize.h"

#include "model/names.h"
#include "search/pool.h"
#include "solver/cone.h"

/* The gates that some output depends on. */
static gate_set used_gates(const struct plan *plan, const fmpz_mat_t weights, size_t inputs) {
  gate_set used = first(plan->size) & ~plan_hidden(plan);
  for (size_t g = plan->size; g-- > 0;)
    for (size_t h = 0; has(used, g) && h < g; h++)
      if (!fmpz_is_zero(fmpz_mat_entry(weights, g, inputs + 1 + h))) used |= bit(h);
  return used;
}

char **circuit_names(const struct question *question, size_t hidden) {
  const struct wta_table *table = question->problem->table;
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  for (size_t i = 0; i < question->inputs; i++)
    g_ptr_array_add(names,
                    table ? g_strdup(table->input_names[i]) : g_strdup_printf("x%zu", i + 1));
  for (size_t o = 0; o < question->outputs; o++)
    g_ptr_array_add(names,
                    table ? g_strdup(table->output_names[o]) : g_strdup_printf("b%zu", o + 1));
  for (size_t h = 0; h < hidden; h++) g_ptr_array_add(names, g_strdup_printf("h%zu", h + 1));
  return names_map((const char *const *)names->pdata, names->len, TC_KEYWORDS);
}

void convert_weights(const struct question *question, enum coordinates to, const fmpz *weights,
                     size_t width, fmpz *converted) {
  const size_t n = question->inputs;
  const struct pool *pool = question->pool;
  fmpq *row = _fmpq_vec_init(width);
  for (size_t j = 0; j < width; j++) fmpz_set(&row[j].num, &weights[j]);
  for (size_t j = 0; pool && j < n; j++) {
    if (to == UNSCALED) {
      fmpq_mul(&row[j], &row[j], &pool->scale[j]);
      fmpq_submul(&row[n], &row[j], &pool->shift[j]);
    } else {
      fmpq_addmul(&row[n], &row[j], &pool->shift[j]);
      fmpq_div(&row[j], &row[j], &pool->scale[j]);
    }
  }
  g_auto(fmpz) denominator = 0;
  _fmpq_vec_get_fmpz_vec_fmpz(converted, &denominator, row, width);
  make_primitive(converted, width);
  _fmpq_vec_clear(row, width);
}

signal_id add_unscaled_gate(struct wta_circuit *circuit, const struct question *question,
                            const char *name, const fmpz *weights, const signal_id *gates,
                            size_t gate_count) {
  const size_t n = question->inputs, width = n + 1 + gate_count;
  fmpz *integers = _fmpz_vec_init(width);
  convert_weights(question, UNSCALED, weights, width, integers);
  for (size_t j = 0; j < width; j++)
    if (j != n && integers[j])
      circuit_term(circuit, j < n ? (signal_id)j : gates[j - n - 1], &(fmpq){integers[j], 1});
  fmpz_neg(&integers[n], &integers[n]);
  const signal_id signal = circuit_add_gate(circuit, name, &(fmpq){integers[n], 1});
  _fmpz_vec_clear(integers, width);
  return signal;
}

/* In a decision list, an earlier output that is on must outweigh the most that the sum can be. */
static void inhibit(const struct question *question, fmpz *weights, gate_set earlier, size_t g) {
  const size_t n = question->inputs;
  g_auto(fmpz) most = 1;
  for (size_t j = 0; j < n + 1 + g; j++)
    if (j == n || fmpz_sgn(&weights[j]) > 0)
      fmpz_addmul_ui(&most, &weights[j], j < n ? question->problem->inputs.values - 1 : 1);
  for (; earlier; earlier &= earlier - 1) fmpz_neg(&weights[n + 1 + lowest(earlier)], &most);
}

/* Adds the gate of one more output: a comparison of the last two inputs, or what the others leave.
 */
static void imply_output(const struct question *question, struct plan *plan, fmpz *weights) {
  const size_t n = question->inputs;
  const output_set left = question->wanted & ~plan->placed;
  if (count_of(left) == 2) {
    weights[n - 2] = 1;
    weights[n - 1] = -1;
  } else {
    weights[n] = (slong)question->problem->k - 1;
    for (size_t h = 0; h < plan->size; h++) weights[n + 1 + h] = plan->gates[h].outputs ? -1 : 0;
  }
  plan_take(plan, (struct step){STEP_OUTPUT, (uint8_t)lowest(left), false});
}

struct wta_circuit *realize(const struct question *question, const struct plan *plan,
                            const fmpz_mat_t weights) {
  const size_t n = question->inputs, width = n + 1 + MAX_GATES;
  const gate_set used = used_gates(plan, weights, n);
  g_auto(GStrv) names = circuit_names(question, plan->size);
  struct wta_circuit *circuit = circuit_new(n, (const char *const *)names);
  struct plan whole = *plan;
  signal_id gates[MAX_GATES] = {0}, outputs[MAX_GATES] = {0};
  fmpz *row = _fmpz_vec_init(width);
  for (size_t g = 0, hidden = 0; g < plan->size || whole.placed != question->wanted; g++) {
    if (g < plan->size && !has(used, g)) continue;
    _fmpz_vec_zero(row, width);
    if (g < plan->size)
      _fmpz_vec_set(row, fmpz_mat_entry(weights, g, 0), weights->c);
    else
      imply_output(question, &whole, row);
    const output_set serves = whole.gates[g].outputs;
    if (question->decision_list && serves) inhibit(question, row, first(g) & ~plan_hidden(plan), g);
    const char *name = names[n + (serves ? lowest(serves) : question->outputs + hidden++)];
    gates[g] = add_unscaled_gate(circuit, question, name, row, gates, g);
    for (output_set rest = serves; rest; rest &= rest - 1) outputs[lowest(rest)] = gates[g];
  }
  for (size_t o = 0; o < question->outputs; o++)
    circuit_add_output(circuit, outputs[question->stand_in[o]]);
  _fmpz_vec_clear(row, width);
  return circuit;
}
