#include "io/boolean.h"

#include "io/columns.h"
#include "model/circuit.h"
#include "wta/limits.h"

bool full_table_within_limits(size_t inputs, size_t outputs, struct wta_error *error) {
  if (inputs > WTA_MAX_BOOLEAN_INPUTS)
    return REFUSE(error, "%zu inputs make a table of 2^%zu rows; the limit is %d inputs", inputs,
                  inputs, WTA_MAX_BOOLEAN_INPUTS);
  return table_within_limits((size_t)1 << inputs, inputs, outputs, error);
}

bool table_fill(struct wta_table *table, const struct wta_budget *budget, struct wta_error *error) {
  if (!full_table_within_limits(table->inputs, table->outputs, error)) return false;
  g_autofree uint8_t *labels = g_new0(uint8_t, table->outputs + 1);
  fmpq point[WTA_MAX_BOOLEAN_INPUTS];
  for (size_t r = 0, output = 0; r < (size_t)1 << table->inputs; r++) {
    if (wta_budget_spent(budget)) {
      error_set(error, WTA_ERROR_STOPPED, "unknown: stopped while listing the rows");
      return false;
    }
    for (size_t i = 0; i < table->inputs; i++) point[i] = RATIONAL(r >> i & 1);
    table_add(table, point, labels, r + 1, &output);
  }
  return true;
}

struct wta_table *table_of_picked_outputs(size_t inputs, size_t outputs, const char *const *names,
                                          const struct wta_columns *columns, GArray **picked,
                                          struct wta_error *error) {
  if (columns && columns->inputs) {
    error_set(error, WTA_ERROR_INPUT, "only a CSV table has input columns to choose");
    return NULL;
  }
  if (!table_within_limits(0, inputs, outputs, error)) return NULL;
  g_autoptr(wta_table) numbered = wta_table_new(0, outputs);
  if (!names) names = (const char *const *)numbered->output_names;
  *picked = columns_choose(columns ? columns->outputs : NULL, names, outputs, "output", error);
  if (!*picked) return NULL;
  struct wta_table *table = wta_table_new(inputs, (*picked)->len);
  for (size_t o = 0; o < table->outputs; o++)
    table_rename(&table->output_names[o], names[choice_at(*picked, o)]);
  return table;
}

static bool label_row(const struct row *row, const struct wta_circuit *circuit, fmpq *values,
                      struct wta_error *error) {
  for (size_t i = 0; i < circuit->inputs; i++) fmpq_set(&values[i], &row->point[i]);
  circuit_eval(circuit, values);
  for (size_t o = 0; o < circuit->output_count; o++) {
    const fmpq *value = &values[circuit->outputs[o]];
    if (!fmpq_is_zero(value) && !fmpq_is_one(value))
      return REFUSE(error,
                    "output '%.60s' is not always 0 or 1, as a table's must be; 'wta eval' prints "
                    "its values",
                    wta_circuit_output_name(circuit, o));
    row->labels[o] = fmpq_is_one(value) ? WTA_ON : WTA_OFF;
  }
  return true;
}

struct wta_table *wta_circuit_tabulate(const struct wta_circuit *circuit, struct wta_error *error) {
  g_autoptr(wta_table) table = wta_table_new(circuit->inputs, circuit->output_count);
  if (!circuit_require_feedforward(circuit, error) || !table_fill(table, NULL, error)) return NULL;
  for (size_t i = 0; i < table->inputs; i++)
    table_rename(&table->input_names[i], wta_circuit_input_name(circuit, i));
  for (size_t o = 0; o < table->outputs; o++)
    table_rename(&table->output_names[o], wta_circuit_output_name(circuit, o));
  fmpq *values = _fmpq_vec_init(circuit->signals);
  bool boolean = true;
  for (size_t r = 0; boolean && r < table->rows->len; r++)
    boolean = label_row(table_row(table, r), circuit, values, error);
  _fmpq_vec_clear(values, circuit->signals);
  return boolean ? g_steal_pointer(&table) : NULL;
}
