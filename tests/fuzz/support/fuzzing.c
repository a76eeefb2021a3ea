#include "support/fuzzing.h"

typedef bool exporter(const struct wta_circuit *, FILE *, struct wta_error *);

void check_refusal(const struct wta_error *error) {
  g_assert_true(error->kind == WTA_ERROR_INPUT || error->kind == WTA_ERROR_STOPPED);
  g_assert_cmpstr(error->message, !=, "");
}

/* Canonical text for a NULL `write`. NULL where the format cannot hold the circuit. */
static char *circuit_text(const struct wta_circuit *circuit, exporter *write) {
  char *text = NULL;
  size_t size = 0;
  FILE *stream = open_memstream(&text, &size);
  if (!write) wta_circuit_write(circuit, stream);
  const bool written = !write || write(circuit, stream, NULL);
  fclose(stream);
  g_assert_true(written == (size > 0));
  if (!written) g_clear_pointer(&text, free);
  return text;
}

static struct wta_circuit *read_back(const char *text, const char *name, unsigned flags) {
  struct wta_error error;
  struct wta_circuit *circuit = wta_circuit_parse(text, strlen(text), name, flags, &error);
  if (!circuit) g_error("%s\n%s", error.message, text);
  return circuit;
}

static void check_same_outputs(const struct wta_circuit *a, const struct wta_circuit *b) {
  g_assert_cmpuint(a->output_count, ==, b->output_count);
  struct wta_vector *point = wta_vector_new(a->inputs);
  for (size_t i = 0; i < a->inputs; i++) mpq_set_ui(point->at[i], i % 3 != 1, 1);
  struct wta_vector *left = wta_circuit_eval(a, point, NULL),
                    *right = wta_circuit_eval(b, point, NULL);
  for (size_t o = 0; o < left->size; o++) g_assert_true(mpq_equal(left->at[o], right->at[o]));
  wta_vector_free(left);
  wta_vector_free(right);
  wta_vector_free(point);
}

static void check_circuit(const struct wta_circuit *circuit, unsigned flags) {
  g_autofree char *text = circuit_text(circuit, NULL);
  g_autoptr(wta_circuit) again = read_back(text, "again.tc", flags);
  g_autofree char *same = circuit_text(again, NULL);
  g_assert_cmpstr(text, ==, same);
  if (flags) return;
  check_same_outputs(circuit, again);
  free(circuit_text(circuit, wta_circuit_write_verilog));
  free(circuit_text(circuit, wta_circuit_write_smtlib));
  g_autofree char *th = circuit_text(circuit, wta_circuit_write_th);
  g_autoptr(wta_circuit) network = th ? read_back(th, "again.th", 0) : NULL;
  if (network) check_same_outputs(circuit, network);
}

void fuzz_circuit(const uint8_t *data, size_t size, const char *name) {
  for (unsigned flags = 0; flags <= WTA_ALLOW_CYCLES; flags += WTA_ALLOW_CYCLES) {
    struct wta_error error = {0};
    g_autoptr(wta_circuit) circuit =
        wta_circuit_parse((const char *)data, size, name, flags, &error);
    if (circuit)
      check_circuit(circuit, flags);
    else
      check_refusal(&error);
  }
}

static void check_csv(const struct wta_table *table) {
  g_autofree char *text = NULL;
  size_t size = 0;
  FILE *stream = open_memstream(&text, &size);
  wta_table_write(table, stream);
  fclose(stream);
  struct wta_error error;
  g_autoptr(wta_table) again = wta_table_parse(text, size, "again.csv", NULL, NULL, &error);
  if (!again) g_error("%s\n%s", error.message, text);
  g_assert_true(again->inputs == table->inputs && again->outputs == table->outputs);
  g_assert_cmpuint(again->rows->len, ==, table->rows->len);
  for (size_t r = 0; r < table->rows->len; r++) {
    const struct row *row = table_row(table, r);
    g_assert_true(table_find(again, row->point) == table_row(again, r));
    g_assert_true(memcmp(row->labels, table_row(again, r)->labels, table->outputs) == 0);
  }
}

void check_table(struct wta_table *table, const struct wta_error *error) {
  const size_t small = 20000; /* cells; larger tables only slow the search down */
  if (!table)
    check_refusal(error);
  else if ((table->rows->len + 1) * (table->inputs + table->outputs) < small)
    check_csv(table);
  wta_table_free(table);
}

void fuzz_table(const uint8_t *data, size_t size, const char *name) {
  struct wta_budget *budget = wta_budget_new(0.02);
  struct wta_error error = {0};
  check_table(wta_table_parse((const char *)data, size, name, NULL, budget, &error), &error);
  wta_budget_free(budget);
}
