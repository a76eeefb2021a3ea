/* Tables and points from CSV: which columns are inputs and which are outputs. */
#include "io/cell.h"
#include "io/columns.h"
#include "io/readers.h"
#include "io/sheet.h"

struct reader {
  struct source *source;
  struct wta_error *error;
  struct sheet sheet;
  size_t width;
  GArray *columns;  /* where the columns that hold something are in the sheet */
  GPtrArray *names; /* of those; the choices below index these two */
  GArray *inputs, *outputs;
  struct marks marks;
};

#define REFUSE_LINE(reader, line, ...)                                                             \
  ((reader)->source->number = (line),                                                              \
   REFUSE_AT((reader)->source, NULL, (reader)->error, __VA_ARGS__))

static size_t rows_of(const struct reader *reader) { return reader->sheet.records->len; }

static const char *const *names_of(const struct reader *reader) {
  return (const char *const *)reader->names->pdata;
}

static const char *cell_at(const struct reader *reader, size_t row, size_t column) {
  return sheet_cell(&reader->sheet, sheet_row(&reader->sheet, row),
                    choice_at(reader->columns, column));
}

/* Whether a column is empty or, being the first, numbers the rows as pandas and R do. */
static bool is_idle(const struct reader *reader, size_t column) {
  const struct sheet *sheet = &reader->sheet;
  bool empty = true, index = column == 0 && sheet->header.size;
  for (size_t r = 0; r < rows_of(reader) && (empty || index); r++) {
    const char *cell = sheet_cell(sheet, sheet_row(sheet, r), column);
    const size_t first = *sheet_cell(sheet, sheet_row(sheet, 0), column) == '1';
    empty &= !*cell;
    index = index && g_ascii_string_to_unsigned(cell, 10, first + r, first + r, NULL, NULL);
  }
  return empty || index;
}

static bool find_columns(struct reader *reader) {
  const struct sheet *sheet = &reader->sheet;
  const struct record *top =
      sheet->header.size || !rows_of(reader) ? &sheet->header : sheet_row(sheet, 0);
  if (!table_within_limits(rows_of(reader), top->size, 0, reader->error))
    return source_locate(reader->source, NULL, reader->error);
  for (size_t r = 0; r < rows_of(reader); r++)
    if (sheet_row(sheet, r)->size > top->size)
      return REFUSE_LINE(reader, sheet_row(sheet, r)->line,
                         "this row has %u cells, but line %u has %u", sheet_row(sheet, r)->size,
                         top->line, top->size);
  for (size_t c = 0; c < top->size; c++) {
    const char *name = sheet_cell(sheet, &sheet->header, c);
    if (!*name && is_idle(reader, c)) continue;
    if (!*name && sheet->header.size)
      return REFUSE_LINE(reader, top->line, "column %zu has no name in the header", c + 1);
    g_array_append_val(reader->columns, c);
    /* A heading that was wrapped in its cell is one line here. */
    g_ptr_array_add(reader->names, *name ? g_strdelimit(g_strdup(name), "\r\n", ' ')
                                         : g_strdup_printf("%zu", c + 1));
  }
  reader->width = reader->columns->len;
  return true;
}

static bool is_note(const struct reader *reader, size_t column) {
  for (size_t r = 0; r < rows_of(reader); r++) {
    const char *cell = cell_at(reader, r, column);
    if (looks_numeric(cell) || label_of_word(cell) >= 0) return false;
  }
  return rows_of(reader) && !conventional_outputs(names_of(reader), column + 1);
}

/* How many columns come before those at the right that hold no values, such as remarks. */
static size_t width_before_notes(const struct reader *reader) {
  size_t width = reader->width;
  while (width && is_note(reader, width - 1)) width--;
  return width;
}

/* Takes the tags off the names. Returns the columns that the header marks as outputs. */
static GArray *marked_outputs(struct reader *reader) {
  GArray *marked = choice_new();
  const size_t end = width_before_notes(reader),
               first = end - conventional_outputs(names_of(reader), end);
  for (size_t c = 0; c < reader->width; c++) {
    char *name = reader->names->pdata[c];
    const bool output = g_ascii_strncasecmp(name, OUTPUT_TAG, strlen(OUTPUT_TAG)) == 0;
    if (output) g_array_append_val(marked, c);
    if (!output && g_ascii_strncasecmp(name, INPUT_TAG, strlen(INPUT_TAG)) != 0) continue;
    const char *bare = strchr(name, ':') + 1;
    memmove(name, bare, strlen(bare) + 1);
  }
  if (!marked->len)
    for (size_t c = first; c < end; c++) g_array_append_val(marked, c);
  return marked;
}

static bool is_label(const char *cell) {
  uint8_t label = 0;
  return cell_label(cell, 0, &(struct marks){0}, &label, NULL);
}

static bool holds_only_labels(const struct reader *reader, size_t column) {
  for (size_t r = 0; r < rows_of(reader); r++)
    if (!is_label(cell_at(reader, r, column))) return false;
  return true;
}

/* Whether a column may be an output that is written wrongly: most of its cells are labels, or it
 * has two values, such as -1 and 1, or "pass" and "fail". */
static bool resembles_output(const struct reader *reader, size_t column) {
  g_autoptr(GHashTable) values = g_hash_table_new(g_str_hash, g_str_equal);
  size_t labels = 0;
  for (size_t r = 0; r < rows_of(reader); r++) {
    const char *cell = cell_at(reader, r, column);
    labels += is_label(cell);
    if (*cell && g_hash_table_size(values) <= 2) g_hash_table_add(values, (void *)cell);
  }
  return g_hash_table_size(values) == 2 || 2 * labels > rows_of(reader);
}

static bool *membership(const struct reader *reader, const GArray *choice) {
  bool *member = g_new0(bool, reader->width + 1);
  for (size_t i = 0; choice && i < choice->len; i++) member[choice_at(choice, i)] = true;
  return member;
}

/* The columns that are neither `outputs` nor notes that directly follow one. */
static GArray *complement(const struct reader *reader, const GArray *outputs) {
  g_autofree bool *member = membership(reader, outputs);
  const size_t before = width_before_notes(reader);
  const size_t end = before && member[before - 1] ? before : reader->width;
  GArray *others = choice_new();
  for (size_t c = 0; c < end; c++)
    if (!member[c]) g_array_append_val(others, c);
  return others;
}

/* How many columns of `part` are in `whole`. */
static size_t overlap(const struct reader *reader, const GArray *part, const GArray *whole) {
  g_autofree bool *member = membership(reader, whole);
  size_t count = 0;
  for (size_t i = 0; i < part->len; i++) count += member[choice_at(part, i)];
  return count;
}

/* The columns of `labelled` that are not named x1, x2, ..., if they are all of one family of
 * outputs. So the b1 and b0 of "a1,a0,b1,b0,greater" are not taken. */
static GArray *named_outputs(const struct reader *reader, const GArray *labelled) {
  g_autoptr(GArray) outputs = choice_new();
  enum family common = NO_FAMILY;
  for (size_t i = 0; i < labelled->len; i++) {
    const size_t column = choice_at(labelled, i);
    const enum family family = family_of(names_of(reader)[column]);
    if (family == FAMILY_X) continue;
    if (family == NO_FAMILY || (outputs->len && family != common)) return NULL;
    common = family;
    g_array_append_val(outputs, column);
  }
  return outputs->len ? g_steal_pointer(&outputs) : NULL;
}

/* Whether the names, or a column further right, suggest other outputs than these. */
static bool has_rival(const struct reader *reader, const GArray *outputs) {
  g_autofree bool *input = membership(reader, reader->inputs),
                  *output = membership(reader, outputs);
  for (size_t c = 0; c < reader->width; c++) {
    const enum family family = family_of(names_of(reader)[c]);
    if (output[c] && family == FAMILY_X) return true;
    if (output[c] || input[c] || family == FAMILY_X) continue;
    if (family != NO_FAMILY || (c > choice_at(outputs, 0) && resembles_output(reader, c)))
      return true;
  }
  return false;
}

/* Where the header marks no outputs: the last column, if no other could be one. Failing that, the
 * columns that their names or their values leave no doubt about. */
static bool guess_outputs(struct reader *reader) {
  const size_t last = reader->width - 1;
  g_autofree bool *input = membership(reader, reader->inputs);
  g_autoptr(GArray) labelled = choice_new();
  for (size_t c = 0; c <= last && rows_of(reader); c++)
    if (!input[c] && holds_only_labels(reader, c)) g_array_append_val(labelled, c);
  if (!labelled->len || choice_at(labelled, 0) == last) {
    reader->outputs = choice_new();
    g_array_append_val(reader->outputs, last);
    return true;
  }
  reader->outputs = labelled->len == 1 ? g_array_ref(labelled) : named_outputs(reader, labelled);
  return (reader->outputs && !has_rival(reader, reader->outputs)) ||
         REFUSE(reader->error,
                "'%.60s' holds nothing but 0 and 1, so the outputs are not clear; name them "
                "with --outputs, or put them last as y1, y2, ...",
                names_of(reader)[choice_at(labelled, 0)]);
}

static bool choose(struct reader *reader, const char *list, GArray **choice) {
  if (list)
    *choice = columns_choose(list, names_of(reader), reader->width, "column", reader->error);
  return !list || *choice;
}

static bool choose_table_columns(struct reader *reader, const struct wta_columns *wanted) {
  g_autoptr(GArray) marked = marked_outputs(reader);
  if (!choose(reader, wanted->inputs, &reader->inputs) ||
      !choose(reader, wanted->outputs, &reader->outputs))
    return false;
  if (!reader->outputs && marked->len) reader->outputs = g_array_ref(marked);
  if (!reader->outputs && !guess_outputs(reader)) return false;
  /* Picking among marked outputs drops the others, rather than make inputs of them. */
  const bool picked = overlap(reader, reader->outputs, marked) == reader->outputs->len;
  if (!reader->inputs) reader->inputs = complement(reader, picked ? marked : reader->outputs);
  return !overlap(reader, reader->inputs, reader->outputs) ||
         REFUSE(reader->error, "a column is both an input and an output; set --outputs and "
                               "--input-columns apart");
}

static bool choose_point_columns(struct reader *reader, const struct wta_circuit *circuit) {
  g_autoptr(GArray) marked = marked_outputs(reader);
  reader->outputs = choice_new();
  if (!circuit) {
    reader->inputs = complement(reader, NULL);
    return true;
  }
  if (reader->sheet.header.size)
    reader->inputs = columns_named_like(circuit, wta_circuit_input_name, circuit->inputs,
                                        names_of(reader), reader->width);
  if (!reader->inputs)
    reader->inputs = complement(reader, reader->width > circuit->inputs ? marked : NULL);
  return reader->inputs->len == circuit->inputs ||
         REFUSE(reader->error,
                "the circuit has %zu inputs, and the number of columns here is %zu; give a column "
                "for each input, in order or under its name",
                circuit->inputs, reader->width);
}

static bool parse_row(struct reader *reader, size_t row, fmpq *point, uint8_t *labels) {
  const size_t line = sheet_row(&reader->sheet, row)->line, inputs = reader->inputs->len;
  for (size_t i = 0; i < inputs + reader->outputs->len; i++) {
    const size_t column =
        i < inputs ? choice_at(reader->inputs, i) : choice_at(reader->outputs, i - inputs);
    const char *cell = cell_at(reader, row, column);
    if (i < inputs ? cell_value(cell, line, &reader->marks, &point[i], reader->error)
                   : cell_label(cell, line, &reader->marks, &labels[i - inputs], reader->error))
      continue;
    if (i < inputs && reader->outputs->len && *cell && is_note(reader, column) &&
        rows_of(reader) > 1)
      error_set(reader->error, WTA_ERROR_INPUT,
                "it holds text such as '%.60s', and no numbers; to leave it out, list the inputs "
                "with --input-columns",
                cell);
    error_prefix(reader->error, "column %.60s: ", names_of(reader)[column]);
    return false;
  }
  return true;
}

/* The line that gave `merged` its label for `output`: its first may have had a don't-care there. */
static size_t line_of_label(struct reader *reader, const struct wta_table *table,
                            const struct row *merged, size_t output, fmpq *point, uint8_t *labels) {
  size_t row = 0;
  while (parse_row(reader, row, point, labels) &&
         (labels[output] == WTA_DONT_CARE || table_find(table, point) != merged))
    row++;
  return sheet_row(&reader->sheet, row)->line;
}

static bool read_row(struct reader *reader, size_t row, struct wta_table *table, fmpq *point,
                     uint8_t *labels) {
  const size_t line = reader->source->number = sheet_row(&reader->sheet, row)->line;
  if (!parse_row(reader, row, point, labels)) return false;
  if (!table->outputs) {
    table_append(table, point, line);
    return true;
  }
  size_t output = 0;
  const struct row *earlier = table_add(table, point, labels, line, &output);
  return !earlier || REFUSE(reader->error,
                            "line %zu has the same inputs and the opposite value of %.60s; delete "
                            "or correct one of the two rows",
                            line_of_label(reader, table, earlier, output, point, labels),
                            table->output_names[output]);
}

static struct wta_table *read_rows(struct reader *reader) {
  g_autoptr(wta_table) table = wta_table_new(reader->inputs->len, reader->outputs->len);
  for (size_t i = 0; i < table->inputs && reader->sheet.header.size; i++)
    table_rename(&table->input_names[i], names_of(reader)[choice_at(reader->inputs, i)]);
  for (size_t o = 0; o < table->outputs; o++)
    table_rename(&table->output_names[o], names_of(reader)[choice_at(reader->outputs, o)]);

  fmpq *point = _fmpq_vec_init(table->inputs + 1);
  g_autofree uint8_t *labels = g_new(uint8_t, table->outputs + 1);
  bool read = true;
  for (size_t r = 0; read && r < rows_of(reader); r++)
    read = source_in_time(reader->source, reader->error) &&
           (read_row(reader, r, table, point, labels) ||
            source_locate(reader->source, NULL, reader->error));
  _fmpq_vec_clear(point, table->inputs + 1);
  read =
      read && marks_check(&reader->marks, reader->sheet.separator, reader->source, reader->error);
  return read ? g_steal_pointer(&table) : NULL;
}

static bool start(struct reader *reader, struct source *source, struct wta_error *error) {
  *reader = (struct reader){.source = source,
                            .error = error,
                            .columns = choice_new(),
                            .names = g_ptr_array_new_with_free_func(g_free)};
  if (!sheet_read(&reader->sheet, source, error)) return false;
  return reader->sheet.header.size || rows_of(reader) ||
         REFUSE(error, "%s: the file is empty", source->name);
}

static void finish(struct reader *reader) {
  sheet_clear(&reader->sheet);
  g_array_unref(reader->columns);
  g_ptr_array_unref(reader->names);
  if (reader->inputs) g_array_unref(reader->inputs);
  if (reader->outputs) g_array_unref(reader->outputs);
}

static bool require_header(struct reader *reader) {
  return reader->sheet.header.size ||
         REFUSE_LINE(reader, sheet_row(&reader->sheet, 0)->line,
                     "a table needs a header; start it with a line of names, such as x1,x2,y");
}

struct wta_table *csv_read(struct source *source, const struct wta_columns *columns,
                           struct wta_error *error) {
  struct reader reader;
  const bool ready = start(&reader, source, error) && require_header(&reader) &&
                     find_columns(&reader) &&
                     (choose_table_columns(&reader, columns) || source_blame(source, error));
  struct wta_table *table = ready ? read_rows(&reader) : NULL;
  finish(&reader);
  return table;
}

struct wta_table *csv_read_points(struct source *source, const struct wta_circuit *circuit,
                                  struct wta_error *error) {
  struct reader reader;
  const bool ready = start(&reader, source, error) && find_columns(&reader) &&
                     (choose_point_columns(&reader, circuit) || source_blame(source, error));
  struct wta_table *table = ready ? read_rows(&reader) : NULL;
  finish(&reader);
  return table;
}
