#include "compile/shrink.h"
#include "support/testing.h"

static bool is_on(const fmpz *weights, size_t size, const fmpz *threshold, unsigned bits) {
  g_auto(fmpz) sum = 0;
  for (size_t j = 0; j < size; j++)
    if (bits >> j & 1) fmpz_add(&sum, &sum, &weights[j]);
  return fmpz_cmp(&sum, threshold) >= 0;
}

static void shrinking_keeps_the_function_and_reaches_the_known_bounds(void **state) {
  (void)state;
  /* The largest weight that any threshold function of n bits needs, for n up to 8. */
  static const int needed[] = {0, 1, 1, 2, 3, 5, 9, 18, 42};
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (size_t i = 0; i < 1200; i++) {
    const size_t size = 1 + i % 12;
    fmpz *before = _fmpz_vec_init(size), *after = _fmpz_vec_init(size);
    g_auto(fmpz) threshold = 1, shrunk = 0, largest = 0;
    for (size_t j = 0; j < size; j++) {
      fmpz_set_ui(&before[j], g_rand_int_range(random, 1, i % 5 ? 1000000 : 8));
      if (i % 7 == 0) fmpz_mul_2exp(&before[j], &before[j], 70);
      fmpz_add_ui(&before[j], &before[j], g_rand_boolean(random));
      if (j && g_rand_boolean(random)) fmpz_add(&threshold, &threshold, &before[j]);
    }
    _fmpz_vec_set(after, before, (slong)size);
    fmpz_set(&shrunk, &threshold);
    shrink(after, size, &shrunk);
    for (unsigned bits = 0; bits < 1U << size; bits++)
      assert_int_equal(is_on(after, size, &shrunk, bits), is_on(before, size, &threshold, bits));
    _fmpz_vec_height(&largest, after, (slong)size);
    if (size < G_N_ELEMENTS(needed)) assert_true(fmpz_cmp_si(&largest, needed[size]) <= 0);
    _fmpz_vec_clear(before, size);
    _fmpz_vec_clear(after, size);
  }
}

static void a_noisy_majority_of_many_bits_becomes_a_plain_one(void **state) {
  (void)state;
  enum { SIZE = 201 };
  fmpz weights[SIZE], threshold = 100500000;
  for (int j = 0; j < SIZE; j++) weights[j] = 1000000 + j * j % 97;
  shrink(weights, SIZE, &threshold);
  for (int j = 0; j < SIZE; j++) assert_int_equal(weights[j], 1);
  assert_int_equal(threshold, 101);
}

/* x1 or (x2 and (x3 or ...)) needs the Fibonacci numbers, and nothing more. */
static void an_alternating_chain_gets_fibonacci_weights(void **state) {
  (void)state;
  enum { SIZE = 16 };
  fmpz weights[SIZE], threshold = 0;
  for (int j = 0; j < SIZE; j++) {
    weights[j] = 1 << j;
    if (j % 2 == 0) threshold += weights[j];
  }
  shrink(weights, SIZE, &threshold);
  assert_true(weights[0] == 1 && weights[1] == 1);
  for (int j = 2; j < SIZE; j++) assert_int_equal(weights[j], weights[j - 1] + weights[j - 2]);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(shrinking_keeps_the_function_and_reaches_the_known_bounds),
      cmocka_unit_test(a_noisy_majority_of_many_bits_becomes_a_plain_one),
      cmocka_unit_test(an_alternating_chain_gets_fibonacci_weights),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
