/* Picks the reader for a text: by the file's extension or, where that says nothing, its content. */
#include "wta/formats.h"

#include "io/readers.h"
#include "wta/approx.h"

struct format {
  const char *extension;
  const char *telltale; /* a pattern that the start of such a text has, and no earlier format's */
  struct wta_circuit *(*read_circuit)(struct source *, unsigned, struct wta_error *);
  struct wta_table *(*read_table)(struct source *, const struct wta_columns *, struct wta_error *);
};

enum { TH, PLA, TC, TRUTH, CSV, FORMATS };

static const struct format formats[FORMATS] = {
    [TH] = {".th", "^\\h*+\\.(threshold|inputs?)\\h", .read_circuit = th_read},
    [PLA] = {".pla", "^\\h*+\\.(i|mv)\\h", .read_table = pla_read},
    [TC] = {".tc", "^\\h*+(?!sep=)[a-z_]\\w*+\\h*+=(?!=)|^\\h*+outputs\\h++\\w",
            .read_circuit = tc_read},
    [TRUTH] = {".truth", "\\A\\s*+[01][01\\s]*+\\z", .read_table = truth_read},
    [CSV] = {".csv", NULL, .read_table = csv_read},
};

static const struct format *format_of(const struct source *source, int otherwise) {
  const char *extension = strrchr(source->name, '.');
  for (int f = 0; extension && f < FORMATS; f++)
    if (g_ascii_strcasecmp(extension, formats[f].extension) == 0) return &formats[f];
  const size_t enough = 1 << 20;
  g_autofree char *start = g_strndup(source->text, strnlen(source->text, enough));
  for (int f = 0; formats[f].telltale; f++)
    if (g_regex_match_simple(formats[f].telltale, start,
                             G_REGEX_MULTILINE | G_REGEX_CASELESS | G_REGEX_RAW, 0))
      return &formats[f];
  return &formats[otherwise];
}

/* A reader writes into its text, so this tries a copy. */
static struct wta_circuit *try_feedforward(const struct format *format,
                                           const struct source *source) {
  g_auto(text_source) copy = {0};
  if (!source_copy(&copy, source->text, strlen(source->text), source->name, NULL)) return NULL;
  copy.budget = source->budget;
  return format->read_circuit(&copy, 0, NULL);
}

static struct wta_circuit *read_circuit(struct source *source, unsigned flags,
                                        struct wta_error *error) {
  const struct format *format = format_of(source, TC);
  if (!format->read_circuit) {
    error_set(error, WTA_ERROR_INPUT, "%s is a table, but a circuit is needed here (.tc or .th)",
              source->name);
    return NULL;
  }
  struct wta_circuit *sorted =
      flags & WTA_PREFER_FEEDFORWARD ? try_feedforward(format, source) : NULL;
  return sorted ? sorted : format->read_circuit(source, flags, error);
}

struct wta_circuit *wta_circuit_read(const char *path, unsigned flags,
                                     const struct wta_budget *budget, struct wta_error *error) {
  g_auto(text_source) text = {0};
  return source_read(&text, path, budget, error) ? read_circuit(&text, flags, error) : NULL;
}

struct wta_circuit *wta_circuit_parse(const char *text, size_t size, const char *name,
                                      unsigned flags, struct wta_error *error) {
  g_auto(text_source) copy = {0};
  return source_copy(&copy, text, size, name, error) ? read_circuit(&copy, flags, error) : NULL;
}

static const struct wta_columns usual_columns = {0};

static struct wta_table *read_table(struct source *source, const struct wta_columns *columns,
                                    struct wta_error *error) {
  const struct format *format = format_of(source, CSV);
  if (format->read_table)
    return format->read_table(source, columns ? columns : &usual_columns, error);
  error_set(error, WTA_ERROR_INPUT,
            "%s is a circuit, but a table is needed here; 'wta convert --to csv' tabulates it",
            source->name);
  return NULL;
}

struct wta_table *wta_table_read(const char *path, const struct wta_columns *columns,
                                 const struct wta_budget *budget, struct wta_error *error) {
  g_auto(text_source) text = {0};
  return source_read(&text, path, budget, error) ? read_table(&text, columns, error) : NULL;
}

struct wta_table *wta_table_parse(const char *text, size_t size, const char *name,
                                  const struct wta_columns *columns,
                                  const struct wta_budget *budget, struct wta_error *error) {
  g_auto(text_source) copy = {0};
  if (!source_copy(&copy, text, size, name, error)) return NULL;
  copy.budget = budget;
  return read_table(&copy, columns, error);
}

bool wta_file_read(const char *path, unsigned flags, const struct wta_columns *columns,
                   struct wta_circuit **circuit, struct wta_table **table,
                   struct wta_error *error) {
  g_auto(text_source) text = {0};
  *circuit = NULL;
  *table = NULL;
  if (!source_read(&text, path, NULL, error)) return false;
  if (format_of(&text, CSV)->read_table)
    *table = read_table(&text, columns, error);
  else if (columns && (columns->inputs || columns->outputs))
    return REFUSE(error, "%s is a circuit, and only a table has columns to choose", text.name);
  else
    *circuit = read_circuit(&text, flags, error);
  return *circuit || *table;
}

struct wta_table *wta_points_read(const char *path, const struct wta_circuit *circuit,
                                  const struct wta_budget *budget, struct wta_error *error) {
  g_auto(text_source) text = {0};
  return source_read(&text, path, budget, error) ? csv_read_points(&text, circuit, error) : NULL;
}

struct wta_table *wta_samples_read(const char *path, const struct wta_budget *budget,
                                   struct wta_error *error) {
  g_auto(text_source) text = {0};
  return source_read(&text, path, budget, error) ? csv_read_points(&text, NULL, error) : NULL;
}
