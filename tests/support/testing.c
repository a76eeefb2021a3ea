#include "support/testing.h"

static void random_positive(fmpz_t value, GRand *random) {
  static const int bits[] = {2, 2, 2, 2, 2, 31, 32, 61, 62, 63, 64, 130};
  fmpz_one_2exp(value, bits[g_rand_int_range(random, 0, G_N_ELEMENTS(bits))]);
  fmpz_add_si(value, value, g_rand_int_range(random, -3, 3));
}

void random_rational(fmpq_t value, GRand *random) {
  random_positive(fmpq_numref(value), random);
  if (g_rand_boolean(random)) fmpz_neg(fmpq_numref(value), fmpq_numref(value));
  fmpz_one(fmpq_denref(value));
  if (g_rand_int_range(random, 0, 4) == 0) random_positive(fmpq_denref(value), random);
  fmpq_canonicalise(value);
}
