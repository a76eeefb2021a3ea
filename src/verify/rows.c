#include "verify/rows.h"

#include "model/table.h"
#include "verify/decide.h"
#include "verify/translate.h"

enum { FEWEST_ROWS = 256 };

static bool is_boolean(const struct wta_table *table) {
  for (size_t r = 0; r < table->rows->len; r++) {
    const fmpq *point = table_row(table, r)->point;
    for (size_t i = 0; i < table->inputs; i++)
      if (!fmpq_is_zero(&point[i]) && !fmpq_is_one(&point[i])) return false;
  }
  return true;
}

/* One hyperplane cuts a corner off the cube. */
static literal corner(struct formula *formula, const fmpq *point) {
  slong ones = 0;
  for (size_t i = 0; i < formula->inputs; i++) {
    ones += fmpq_is_one(&point[i]);
    formula_add_input(formula, i, &RATIONAL(fmpq_is_one(&point[i]) ? 1 : -1));
  }
  formula_add_constant(formula, &RATIONAL(-ones));
  return formula_compare(formula, false);
}

/* That the input is a row, and the circuit does not give one of its labels. */
static literal misses_a_label(struct formula *formula, const struct translation *circuit,
                              const struct wta_table *table, const literal *corners,
                              const struct wta_budget *budget) {
  g_autofree literal *misses = g_new0(literal, 2 * table->outputs);
  g_autofree literal *labelled = g_new(literal, table->rows->len);
  for (size_t m = 0; m < 2 * table->outputs && !wta_budget_spent(budget); m++) {
    const size_t output = m / 2;
    const bool on = m % 2;
    size_t count = 0;
    for (size_t r = 0; r < table->rows->len; r++)
      if (table_row(table, r)->labels[output] == (on ? WTA_ON : WTA_OFF))
        labelled[count++] = corners[r];
    const literal both[] = {formula_at_least(formula, labelled, count, 1),
                            translation_misses(circuit, output, on)};
    misses[m] = formula_at_least(formula, both, 2, 2);
  }
  return formula_at_least(formula, misses, 2 * table->outputs, 1);
}

bool search_boolean_rows(const struct question *question, enum sat_answer *answer, fmpq *point) {
  const struct wta_table *table = question->set.points;
  const struct wta_budget *budget = question->budget;
  const size_t rows = table->rows->len;
  if (rows < FEWEST_ROWS || table->inputs > HALVING_DEPTH || !is_boolean(table)) return false;
  g_autoptr(owned_formula) formula =
      formula_new(table->inputs, &(struct wta_input_set){.kind = WTA_GRID, .values = 2}, 0);
  g_autoptr(owned_translation) circuit = translate(formula, question->circuit, NULL, budget, NULL);
  if (!circuit) return false;
  g_autofree literal *corners = g_new0(literal, rows);
  for (size_t r = 0; r < rows && !wta_budget_spent(budget); r++)
    corners[r] = corner(formula, table_row(table, r)->point);
  if (question->reference) {
    g_autoptr(owned_translation) other =
        translate(formula, question->reference, NULL, budget, NULL);
    if (!other) return false;
    formula_require(formula, translations_differ(other, circuit));
    formula_require(formula, formula_at_least(formula, corners, rows, 1));
  } else {
    formula_require(formula, misses_a_label(formula, circuit, table, corners, budget));
  }
  /* A budget that ran out above has left the formula unfinished. */
  *answer = wta_budget_spent(budget) ? SAT_UNKNOWN : decide_by_halving(formula, budget, point);
  return true;
}
