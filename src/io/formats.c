/* Picks the reader for a text. */
#include "wta/formats.h"

#include "io/readers.h"

struct wta_circuit *wta_circuit_read(const char *path, unsigned flags, struct wta_error *error) {
  g_auto(text_source) text = {0};
  return source_read(&text, path, error) ? tc_read(&text, flags, error) : NULL;
}

struct wta_circuit *wta_circuit_parse(const char *text, size_t size, const char *name,
                                      unsigned flags, struct wta_error *error) {
  g_auto(text_source) copy = {0};
  return source_copy(&copy, text, size, name, error) ? tc_read(&copy, flags, error) : NULL;
}

static struct wta_table *read_table(struct source *source, const struct wta_columns *columns,
                                    const struct wta_budget *budget, struct wta_error *error) {
  static const struct wta_columns usual = {0};
  source->budget = budget;
  return csv_read(source, columns ? columns : &usual, error);
}

struct wta_table *wta_table_read(const char *path, const struct wta_columns *columns,
                                 const struct wta_budget *budget, struct wta_error *error) {
  g_auto(text_source) text = {0};
  return source_read(&text, path, error) ? read_table(&text, columns, budget, error) : NULL;
}

struct wta_table *wta_table_parse(const char *text, size_t size, const char *name,
                                  const struct wta_columns *columns,
                                  const struct wta_budget *budget, struct wta_error *error) {
  g_auto(text_source) copy = {0};
  return source_copy(&copy, text, size, name, error) ? read_table(&copy, columns, budget, error)
                                                     : NULL;
}

struct wta_table *wta_points_read(const char *path, const struct wta_circuit *circuit,
                                  struct wta_error *error) {
  g_auto(text_source) text = {0};
  return source_read(&text, path, error) ? csv_read_points(&text, circuit, error) : NULL;
}
