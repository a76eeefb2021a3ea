/* Each answer of the cone solver and the separator is a certificate, a solution or Farkas
 * multipliers, and is checked here in plain GMP. */
#include "solver/separator.h"
#include "support/testing.h"

enum { MOST_COLUMNS = 10, MOST_ROWS = 30, SYSTEMS = 600, CHANGES = 40 };

struct system {
  GRand *random;
  int bits; /* some entries lie within 2 of plus or minus 2^bits */
  fmpz_mat_t rows;
  int signs[MOST_ROWS];
  bool strict[MOST_ROWS];
};

static int below(const struct system *system, slong bound) {
  return g_rand_int_range(system->random, 0, (int)bound);
}

static void draw_entry(const struct system *system, fmpz *entry) {
  fmpz_zero(entry);
  if (below(system, 3) == 0) fmpz_one_2exp(entry, system->bits);
  fmpz_add_si(entry, entry, below(system, 5) - 2);
  if (below(system, 2)) fmpz_neg(entry, entry);
}

static void system_init(struct system *system, uint32_t seed) {
  /* Around the limits of whole pivots, doubles, the guide, FLINT's small integers and words. */
  static const int bits[] = {0, 1, 5, 11, 23, 26, 31, 52, 53, 59, 60, 62, 63, 64, 130};
  *system = (struct system){.random = g_rand_new_with_seed(seed),
                            .bits = bits[seed % G_N_ELEMENTS(bits)]};
  const slong columns = 1 + below(system, MOST_COLUMNS);
  fmpz_mat_init(system->rows, 1 + below(system, 3 * columns), columns);
  for (slong r = 0; r < system->rows->r; r++) {
    for (slong j = 0; j < columns; j++) draw_entry(system, fmpz_mat_entry(system->rows, r, j));
    system->signs[r] = 1;
    system->strict[r] = below(system, 4);
  }
}

static void system_clear(struct system *system) {
  fmpz_mat_clear(system->rows);
  g_rand_free(system->random);
}

static void add_product(mpz_t sum, int sign, const fmpz *one, const fmpz *other) {
  mpz_t a, b;
  mpz_inits(a, b, NULL);
  fmpz_get_mpz(a, one);
  fmpz_get_mpz(b, other);
  mpz_mul_si(a, a, sign);
  mpz_addmul(sum, a, b);
  mpz_clears(a, b, NULL);
}

static bool solves(const struct system *system, const fmpz *solution) {
  bool holds = true;
  for (slong r = 0; r < system->rows->r; r++) {
    mpz_t sum;
    mpz_init(sum);
    for (slong j = 0; j < system->rows->c; j++)
      add_product(sum, system->signs[r], fmpz_mat_entry(system->rows, r, j), &solution[j]);
    holds &= !system->signs[r] || mpz_sgn(sum) >= system->strict[r];
    mpz_clear(sum);
  }
  return holds;
}

static void expect_to_refute(const struct system *system, const struct farkas *farkas) {
  bool strict = false;
  for (size_t k = 0; k < farkas->size; k++) {
    assert_true(fmpz_sgn(&farkas->multipliers[k]) > 0 && system->signs[farkas->rows[k]]);
    strict |= system->strict[farkas->rows[k]];
  }
  assert_true(strict);
  for (slong j = 0; j < system->rows->c; j++) {
    mpz_t sum;
    mpz_init(sum);
    for (size_t k = 0; k < farkas->size; k++)
      add_product(sum, system->signs[farkas->rows[k]],
                  fmpz_mat_entry(system->rows, farkas->rows[k], j), &farkas->multipliers[k]);
    assert_int_equal(mpz_sgn(sum), 0);
    mpz_clear(sum);
  }
}

static void a_cone_has_a_solution_or_multipliers_that_refute_it(void **state) {
  (void)state;
  int empty = 0;
  fmpz *solution = _fmpz_vec_init(MOST_COLUMNS), *multipliers = _fmpz_vec_init(MOST_ROWS);
  for (uint32_t seed = 0; seed < SYSTEMS; seed++) {
    struct system system;
    system_init(&system, seed);
    const struct cone cone = {system.rows, system.strict, NULL};
    if (cone_solve(&cone, NULL, solution, multipliers) == CONE_SOLVED) {
      assert_true(solves(&system, solution));
    } else {
      uint32_t rows[MOST_ROWS];
      struct farkas farkas = {0, rows, multipliers};
      for (uint32_t r = 0; r < system.rows->r; r++) {
        if (fmpz_is_zero(&multipliers[r])) continue;
        fmpz_swap(&multipliers[farkas.size], &multipliers[r]);
        rows[farkas.size++] = r;
      }
      expect_to_refute(&system, &farkas);
      empty++;
    }
    system_clear(&system);
  }
  assert_true(MIN(empty, SYSTEMS - empty) > SYSTEMS / 5);
  _fmpz_vec_clear(solution, MOST_COLUMNS);
  _fmpz_vec_clear(multipliers, MOST_ROWS);
}

static void a_solution_keeps_the_signs_that_are_asked_for(void **state) {
  (void)state;
  fmpz *solution = _fmpz_vec_init(MOST_COLUMNS), *multipliers = _fmpz_vec_init(MOST_ROWS);
  for (uint32_t seed = 0; seed < SYSTEMS; seed++) {
    struct system system;
    system_init(&system, seed);
    struct cone cone = {system.rows, system.strict, NULL};
    if (cone_solve(&cone, NULL, solution, multipliers) == CONE_SOLVED) {
      int signs[MOST_COLUMNS] = {0};
      for (slong j = 0; j < system.rows->c; j++) signs[j] = fmpz_sgn(&solution[j]) < 0 ? -1 : 1;
      cone.signs = signs;
      assert_int_equal(cone_solve(&cone, NULL, solution, NULL), CONE_SOLVED);
      assert_true(solves(&system, solution));
      for (slong j = 0; j < system.rows->c; j++) assert_true(fmpz_sgn(&solution[j]) != -signs[j]);
    }
    system_clear(&system);
  }
  _fmpz_vec_clear(solution, MOST_COLUMNS);
  _fmpz_vec_clear(multipliers, MOST_ROWS);
}

static void demand(struct system *system, struct separator *separator, uint32_t row, int sign) {
  system->signs[row] = sign;
  system->strict[row] = below(system, 4);
  separator_demand(
      separator, row,
      (struct demand){(int8_t)sign, system->strict[row], (float)(1 + below(system, 99))});
}

static void change(struct system *system, struct separator *separator) {
  const uint32_t row = below(system, system->rows->r), column = below(system, system->rows->c);
  if (below(system, 2)) {
    demand(system, separator, row, below(system, 3) - 1);
    return;
  }
  draw_entry(system, fmpz_mat_entry(system->rows, row, column));
  separator_set_entry(separator, row, column, fmpz_mat_entry(system->rows, row, column));
}

static void a_separator_stays_exact_while_its_rows_change(void **state) {
  (void)state;
  int conflicts = 0, solutions = 0;
  fmpz *solution = _fmpz_vec_init(MOST_COLUMNS);
  for (uint32_t seed = 0; seed < SYSTEMS; seed++) {
    struct system system;
    system_init(&system, seed);
    struct separator *separator = separator_new(system.rows->c, NULL);
    for (slong r = 0; r < system.rows->r; r++)
      demand(&system, separator, separator_add_row(separator, fmpz_mat_entry(system.rows, r, 0)),
             1);
    for (int step = 0; step < CHANGES; step++) {
      change(&system, separator);
      struct farkas farkas;
      const bool exactly = below(&system, 2);
      if (exactly ? !separator_solve(separator, solution, &farkas)
                  : !separator_check(separator, &farkas)) {
        expect_to_refute(&system, &farkas);
        conflicts++;
      } else if (exactly) {
        assert_true(solves(&system, solution));
        solutions++;
      }
    }
    separator_free(separator);
    system_clear(&system);
  }
  assert_true(MIN(conflicts, solutions) > SYSTEMS * CHANGES / 10);
  _fmpz_vec_clear(solution, MOST_COLUMNS);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_cone_has_a_solution_or_multipliers_that_refute_it),
      cmocka_unit_test(a_solution_keeps_the_signs_that_are_asked_for),
      cmocka_unit_test(a_separator_stays_exact_while_its_rows_change),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
