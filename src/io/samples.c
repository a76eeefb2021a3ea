/* Samples of a function are points, read as if for a circuit with an input for each column. */
#include "io/readers.h"
#include "io/sheet.h"
#include "wta/approx.h"

/* Reading a sheet cuts up its text, so this reads a copy. */
static bool count_columns(const struct source *source, size_t *count, struct wta_error *error) {
  g_auto(text_source) copy = {0};
  if (!source_copy(&copy, source->text, strlen(source->text), source->name, error)) return false;
  copy.budget = source->budget;
  struct sheet sheet;
  const bool read = sheet_read(&sheet, &copy, error);
  const struct record *top =
      !read || sheet.header.size || !sheet.records->len ? &sheet.header : sheet_row(&sheet, 0);
  for (size_t c = 0; read && c < top->size; c++) *count += *sheet_cell(&sheet, top, c) != '\0';
  sheet_clear(&sheet);
  return read;
}

struct wta_table *wta_samples_read(const char *path, const struct wta_budget *budget,
                                   struct wta_error *error) {
  g_auto(text_source) source = {0};
  size_t count = 0;
  if (!source_read(&source, path, error)) return NULL;
  source.budget = budget;
  if (!count_columns(&source, &count, error)) return NULL;
  /* No column has an empty name, so they are taken in order. */
  g_autofree const char **names = g_new(const char *, count + 1);
  for (size_t c = 0; c < count; c++) names[c] = "";
  g_autoptr(wta_circuit) circuit = circuit_new(count, names);
  return csv_read_points(&source, circuit, error);
}
