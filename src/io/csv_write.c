/* A table as CSV. Where bare names would not read back as the same columns, or a spreadsheet would
 * take one for a formula, the header tags them. */
#include "io/cell.h"
#include "io/columns.h"
#include "io/export.h"
#include "model/table.h"

static bool is_plain(const char *name) {
  return (starts_identifier(*name) || *name & 0x80) && !strpbrk(name, ":=") &&
         label_of_word(name) < 0;
}

static bool is_boolean_input(const struct wta_table *table, size_t input) {
  for (size_t r = 0; r < table->rows->len; r++) {
    const fmpq *value = &table_row(table, r)->point[input];
    if (!fmpq_is_zero(value) && !fmpq_is_one(value)) return false;
  }
  return true;
}

static bool outputs_are_evident(const struct wta_table *table, const char *const *names) {
  for (size_t o = 0; o < table->outputs; o++)
    if (!is_plain(table->output_names[o])) return false;
  const size_t conventional = conventional_outputs(names, table->inputs + table->outputs);
  if (conventional || table->outputs != 1) return conventional == table->outputs;
  for (size_t i = 0; i < table->inputs; i++)
    if (is_boolean_input(table, i)) return false;
  return true;
}

static void append_name(GString *line, const char *tag, const char *name) {
  const char *quote = strpbrk(name, "\",;| \t\r\n") ? "\"" : "";
  g_string_append_printf(line, "%s%s", quote, tag);
  for (; *name; name++)
    g_string_append_len(line, *name == '"' ? "\"\"" : name, *name == '"' ? 2 : 1);
  g_string_append(line, quote);
}

static void append_header(GString *line, const struct wta_table *table) {
  const size_t width = table->inputs + table->outputs;
  g_autofree const char **names = g_new(const char *, width + 1);
  for (size_t c = 0; c < width; c++)
    names[c] = c < table->inputs ? table->input_names[c] : table->output_names[c - table->inputs];
  const char *output_tag = outputs_are_evident(table, names) ? "" : OUTPUT_TAG;
  for (size_t c = 0; c < width; c++) {
    if (c) g_string_append_c(line, ',');
    append_name(line,
                c >= table->inputs   ? output_tag
                : is_plain(names[c]) ? ""
                                     : INPUT_TAG,
                names[c]);
  }
}

void wta_table_write(const struct wta_table *table, FILE *stream) {
  static const char symbols[] = {[WTA_OFF] = '0', [WTA_ON] = '1', [WTA_DONT_CARE] = '-'};
  g_autoptr(GString) line = g_string_new(NULL);
  append_header(line, table);
  line_write(line, stream);
  for (size_t r = 0; r < table->rows->len && !ferror(stream); r++) {
    const struct row *row = table_row(table, r);
    for (size_t c = 0; c < table->inputs + table->outputs; c++) {
      if (c) g_string_append_c(line, ',');
      if (c < table->inputs)
        number_append(line, &row->point[c]);
      else
        g_string_append_c(line, symbols[row->labels[c - table->inputs]]);
    }
    line_write(line, stream);
  }
}
