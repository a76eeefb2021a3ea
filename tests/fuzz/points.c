#include "io/readers.h"
#include "support/fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_autoptr(wta_circuit) circuit = circuit_new(2, NULL);
  g_auto(text_source) text = {0};
  struct wta_error error = {0};
  const bool is_text = source_copy(&text, (const char *)data, size, "fuzz.csv", &error);
  g_autoptr(wta_table) points = is_text ? csv_read_points(&text, circuit, &error) : NULL;
  if (points)
    g_assert_true(points->inputs == 2 && points->outputs == 0);
  else
    check_refusal(&error);
  return 0;
}
