#include "model/circuit.h"
#include "support/testing.h"

static void assert_value(const char *text, slong p, ulong q, const char *wanted) {
  g_autoptr(warp_t) first = warp_parse(text, NULL);
  assert_non_null(first);
  g_autoptr(warp_t) again = warp_parse(warp_text(first), NULL);
  g_auto(fmpq) value = RATIONAL(0);
  fmpq_set_si(&value, p, q);
  warp_eval(&value, again, &value);
  g_autofree char *found = fmpq_get_str(NULL, 10, &value);
  assert_string_equal(found, wanted);
}

static void warps_are_exact_and_clamped(void **state) {
  (void)state;
  assert_value("linear", 1, 3, "1/3");
  assert_value("Quadratic", -1, 3, "0");
  assert_value("cubic", 4, 3, "1");
  assert_value("smoothstep", 1, 4, "5/32");
  assert_value("hill", 1, 3, "1/5");
  assert_value("saturating", 1, 3, "1/2");
  assert_value("x", 2, 7, "2/7");
  assert_value("((2t - 1)^3 + 1)/2", 3, 4, "9/16"); /* flat at 1/2, yet strictly increasing */
  assert_value("0:0, 0.5:1/4,\n1:1", 3, 4, "5/8");
  assert_value("0:0, 0.5:1/4, 1:1", 1, 2, "1/4");
}

static void an_inadmissible_warp_is_refused_with_the_reason(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"logistic", "never reaches 0 or 1"},
      {"1/(1 + exp(-t))", "it is 0.5 at 0"},
      {"1/(1 + exp(-40 (t - 1/2)))", "it is 2.06115e-09 at 0"},
      {"tanh(t)", "it is 0.761594 at 1"},
      {"t + 1e-60 t^2", "exactly 1 at 1"},
      {"sqrt(t)", "ratio of polynomials"},
      {"t (3 - 2t)", "turns round near 0.75"},
      {"((2t - 1)^3 - 1e-40 (2t - 1))/(2 - 2e-40) + 1/2", "turns round near 0.5"},
      {"t/(2t - 1)", "pole near 0.5"},
      {"t^2/t", "undefined at 0"},
      {"x y", "one variable"},
      {"t^25", "degree at most 24"},
      {"0:0, 1/3:1/2, 2/3:1/2, 1:1", "does not rise before breakpoint 3"},
      {"0:0, 1/2:1/3, 1/2:2/3, 1:1", "not to the right"},
      {"0:0.1, 1:1", "begin with 0:0"},
      {"0:0,", "not of the form"},
      {"wobble", "the names are"},
      {"", "expected a number"},
  };
  for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
    struct wta_error error;
    assert_null(warp_parse(cases[c][0], &error));
    if (!strstr(error.message, cases[c][1])) fail_msg("%s", error.message);
  }
}

static void a_soft_gate_equals_its_definition_with_ties(void **state) {
  (void)state;
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(warp_t) square = warp_parse("quadratic", NULL);
  for (int trial = 0; trial < 1000; trial++) {
    const int n = g_rand_int_range(random, 2, 12), k = g_rand_int_range(random, 1, n / 2 + 1);
    g_autoptr(wta_circuit) circuit = circuit_new(n, NULL);
    for (int i = 0; i < n; i++) circuit_term_si(circuit, i, 1);
    const signal_id first = circuit_add_softwta(circuit, "r", k, square);
    fmpq *values = _fmpq_vec_init(circuit->signals);
    for (int i = 0; i < n; i++) fmpq_set_si(&values[i], g_rand_int_range(random, -3, 4), 2);
    circuit_eval(circuit, values);
    for (int i = 0; i < n; i++) {
      slong twice = -n;
      for (int j = 0; j < n; j++) twice += fmpq_cmp(&values[i], &values[j]) >= 0 ? 2 : 0;
      twice = CLAMP(twice, 0, 2 * k);
      g_auto(fmpq) wanted = RATIONAL(0);
      fmpq_set_si(&wanted, twice * twice, 4 * k * k);
      assert_true(fmpq_equal(&values[first + i], &wanted));
    }
    _fmpq_vec_clear(values, circuit->signals);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(warps_are_exact_and_clamped),
      cmocka_unit_test(an_inadmissible_warp_is_refused_with_the_reason),
      cmocka_unit_test(a_soft_gate_equals_its_definition_with_ties),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
