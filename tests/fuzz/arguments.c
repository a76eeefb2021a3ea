/* What comes from the command line, and text that must show its own format. */
#include "support/fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const char csv[] = "a,A,sum,y1,y2,note\n0,2,1,0,-,x\n1,3,0,1,1,\n";
  g_autofree char *text = g_strndup(size ? (const char *)data : "", size);
  struct wta_error error = {0};
  struct wta_vector *point = wta_vector_parse(text, &error);
  if (!point) check_refusal(&error);
  wta_vector_free(point);
  check_table(wta_table_from_digits(text, 2, NULL, &error), &error);
  check_table(wta_table_from_digits(text, 16, NULL, &error), &error);
  const struct wta_columns choices[] = {{.inputs = text}, {.outputs = text}};
  for (size_t c = 0; c < G_N_ELEMENTS(choices); c++)
    check_table(wta_table_parse(csv, strlen(csv), "t.csv", &choices[c], NULL, &error), &error);
  fuzz_table(data, size, "no extension");
  return 0;
}
