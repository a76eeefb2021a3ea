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
