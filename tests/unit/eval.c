#include "model/circuit.h"
#include "support/testing.h"

static void a_sum_equals_plain_gmp_around_the_word_boundaries(void **state) {
  (void)state;
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int trial = 0; trial < 5000; trial++) {
    const size_t n = g_rand_int_range(random, 1, 6);
    g_autoptr(wta_circuit) circuit = circuit_new(n, NULL);
    struct wta_vector *point = wta_vector_new(n);
    g_auto(fmpq) number = RATIONAL(0);
    mpq_t wanted, product;
    mpq_inits(wanted, product, NULL);
    for (size_t i = 0; i < n; i++) {
      random_rational(&number, random);
      fmpq_get_mpq(point->at[i], &number);
    }
    for (size_t t = 0; t < 2 * n; t++) { /* signals repeat, in any order */
      const signal_id signal = g_rand_int_range(random, 0, (int)n);
      random_rational(&number, random);
      circuit_term(circuit, signal, &number);
      fmpq_get_mpq(product, &number);
      mpq_mul(product, product, point->at[signal]);
      mpq_add(wanted, wanted, product);
    }
    circuit_add_output(circuit, circuit_add_sum(circuit, "s", &RATIONAL(0)));
    struct wta_vector *outputs = wta_circuit_eval(circuit, point, NULL);
    assert_true(mpq_equal(outputs->at[0], wanted));
    mpq_clears(wanted, product, NULL);
    wta_vector_free(outputs);
    wta_vector_free(point);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_sum_equals_plain_gmp_around_the_word_boundaries),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
