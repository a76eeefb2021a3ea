#include "cli.h"

#include <inttypes.h>

enum exit_code report_error(const struct wta_error *error) {
  const bool ours = error->kind == WTA_ERROR_INTERNAL;
  fprintf(stderr, "wta: %s%s\n", ours ? "internal fault: " : "", error->message);
  return ours ? EXIT_FAULT : error->kind == WTA_ERROR_STOPPED ? EXIT_UNKNOWN : EXIT_BAD_INPUT;
}

enum exit_code report_usage(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  fprintf(stderr, "wta: %s\n", message);
  return EXIT_BAD_INPUT;
}

bool parse_count(const char *option, const char *text, uint64_t least, uint64_t most,
                 uint64_t *value) {
  guint64 parsed = *value;
  if (text && !g_ascii_string_to_unsigned(text, 10, least, most, &parsed, NULL)) {
    report_usage("%s: '%s' is not a whole number from %" PRIu64 " to %" PRIu64, option, text, least,
                 most);
    return false;
  }
  *value = parsed;
  return true;
}

bool parse_input_set(const char *text, struct wta_input_set *set) {
  static const struct {
    const char *name;
    struct wta_input_set set;
  } named[] = {{"reals", {.kind = WTA_REALS}},
               {"box", {.kind = WTA_BOX}},
               {"integers", {.kind = WTA_INTEGERS}},
               {"boolean", {.kind = WTA_GRID, .values = 2}}};
  if (!text) return true;
  for (size_t i = 0; i < G_N_ELEMENTS(named); i++) {
    if (g_ascii_strcasecmp(text, named[i].name) != 0) continue;
    *set = named[i].set;
    return true;
  }
  if (g_ascii_strncasecmp(text, "grid:", 5) == 0) {
    *set = (struct wta_input_set){.kind = WTA_GRID};
    return parse_count("--inputs grid:M", text + 5, 1, INT64_MAX, &set->values);
  }
  report_usage("--inputs: '%s' is not an input set; write reals, box, boolean, grid:M with a "
               "number M or, for compile and equal, integers",
               text);
  return false;
}

void print_json(json_t *object) {
  json_dumpf(object, stdout, 0);
  putchar('\n');
  json_decref(object);
}

json_t *vector_to_json(const struct wta_vector *vector) {
  if (!vector) return json_null();
  json_t *list = json_array();
  for (size_t i = 0; i < vector->size; i++) {
    g_autofree char *number = mpq_get_str(NULL, 10, vector->at[i]);
    json_array_append_new(list, json_string(number));
  }
  return list;
}

void print_vector(FILE *stream, const struct wta_vector *vector, char separator) {
  for (size_t i = 0; i < vector->size; i++) {
    if (i) fputc(separator, stream);
    mpq_out_str(stream, 10, vector->at[i]);
  }
}
