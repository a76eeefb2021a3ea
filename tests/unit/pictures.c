#include "wta/pictures.h"
#include "model/circuit.h"
#include "support/testing.h"
#include "wta/formats.h"

/* Circuit text cannot hold such names, but other formats can. */
static void names_stay_text_in_both_pictures(void **state) {
  (void)state;
  const char *const inputs[] = {"<a>&\"", "\\N\n\xff"};
  const char *const gates[] = {"</text>", "a name that is far too long to be drawn in a picture"};
  g_autoptr(wta_circuit) circuit = circuit_new(2, inputs);
  for (signal_id i = 0; i < 2; i++) {
    circuit_term_si(circuit, i, 1);
    circuit_term_si(circuit, 1 - i, -1);
    circuit_add_output(circuit, circuit_add_gate(circuit, gates[i], &RATIONAL(0)));
  }
  const struct wta_problem problem = {.n = 2, .k = 1};
  struct wta_coverage *coverage = wta_coverage_replay(circuit, &problem, 0, NULL, NULL);
  g_autofree char *text = NULL;
  size_t size = 0;
  FILE *stream = open_memstream(&text, &size);
  wta_circuit_write_dot(circuit, stream);
  wta_coverage_write_svg(coverage, stream);
  fclose(stream);
  wta_coverage_free(coverage);

  assert_true(g_utf8_validate(text, -1, NULL));
  assert_non_null(strstr(text, "label=\"&#60;a&#62;&#38;&#34;\""));
  assert_non_null(strstr(text, "label=\"\\\\N��\""));
  assert_non_null(strstr(text, "label=\"a name that is far too lon… in a picture:"));
  assert_non_null(strstr(text, ">&#60;a&#62;&#38;&#34;</text>"));
  assert_non_null(strstr(text, ">\\N��</text>"));
  assert_non_null(strstr(text, ">&#60;/text&#62;</text>"));
}

static void a_recurrent_circuit_is_drawn_with_its_feedback_dashed(void **state) {
  (void)state;
  const char latch[] = "inputs x y\na = x - b >= 0\nb = y + a >= 1\noutputs a b\n";
  g_autoptr(wta_circuit) circuit =
      wta_circuit_parse(latch, strlen(latch), "latch", WTA_ALLOW_CYCLES, NULL);
  g_autofree char *text = NULL;
  size_t size = 0;
  FILE *stream = open_memstream(&text, &size);
  wta_circuit_write_dot(circuit, stream);
  fclose(stream);
  assert_true(g_regex_match_simple("s3 -> s2 .*dashed", text, 0, 0));
  assert_non_null(strstr(text, "s2 -> s3 [label=\"\"];"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(names_stay_text_in_both_pictures),
      cmocka_unit_test(a_recurrent_circuit_is_drawn_with_its_feedback_dashed),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
