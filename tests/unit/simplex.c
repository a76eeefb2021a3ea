#include "solver/simplex.h"
#include "support/testing.h"

enum { UNKNOWNS = 3, FORMS = 8, STEPS = 30 };

/* at[0..2]·x + at[3] >= 0, or > 0. */
struct inequality {
  int128 at[UNKNOWNS + 1];
  bool strict;
};

/* Fourier-Motzkin elimination, of the unknowns from `first` on. */
static bool feasible(const GArray *system, int first) {
  const struct inequality *begin = (struct inequality *)system->data, *end = begin + system->len;
  g_autoptr(GArray) rest = g_array_new(false, false, sizeof(struct inequality));
  for (const struct inequality *a = begin; a < end; a++) {
    if (first == UNKNOWNS && a->at[UNKNOWNS] < a->strict) return false;
    if (first == UNKNOWNS) continue;
    if (!a->at[first]) g_array_append_val(rest, *a);
    for (const struct inequality *b = begin; a->at[first] > 0 && b < end; b++) {
      if (b->at[first] >= 0) continue;
      struct inequality sum = {.strict = a->strict || b->strict};
      for (int i = 0; i <= UNKNOWNS; i++)
        sum.at[i] = b->at[i] * a->at[first] - a->at[i] * b->at[first];
      g_array_append_val(rest, sum);
    }
  }
  return !rest->len || feasible(rest, first + 1);
}

static void expect_to_hold(const struct inequality *inequality, const fmpq *point) {
  g_auto(fmpq) sum = RATIONAL((slong)inequality->at[UNKNOWNS]);
  for (int i = 0; i < UNKNOWNS; i++)
    fmpq_addmul(&sum, &point[i], &RATIONAL((slong)inequality->at[i]));
  assert_true(fmpq_sgn(&sum) >= inequality->strict);
}

static struct inequality push_bound(struct simplex *simplex, GRand *random, uint32_t form,
                                    const struct addend *terms, int reason) {
  const slong numerator = g_rand_int_range(random, -3, 4);
  const slong denominator = g_rand_int_range(random, 1, 6);
  const slong sign = g_rand_boolean(random) ? 1 : -1;
  struct inequality inequality = {.strict = g_rand_boolean(random)};
  for (int i = 0; i < UNKNOWNS; i++) inequality.at[i] = sign * denominator * terms[i].weight;
  inequality.at[UNKNOWNS] = -sign * numerator;
  g_auto(fmpq) value = RATIONAL(0);
  fmpq_set_si(&value, numerator, denominator);
  simplex_bound(simplex, form, sign > 0 ? BOUND_LOWER : BOUND_UPPER, &value, inequality.strict,
                reason);
  return inequality;
}

static void every_point_holds_and_every_conflict_is_infeasible(void **state) {
  (void)state;
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(GArray) conflict = g_array_new(false, false, sizeof(int));
  g_autoptr(GArray) blamed = g_array_new(false, false, sizeof(struct inequality));
  fmpq *point = _fmpq_vec_init(UNKNOWNS);
  int conflicts = 0;
  for (int trial = 0; trial < 2000; trial++) {
    struct simplex *simplex = simplex_new(UNKNOWNS);
    struct addend terms[FORMS][UNKNOWNS];
    for (int f = 0; f < FORMS; f++) {
      for (uint32_t i = 0; i < UNKNOWNS; i++)
        terms[f][i] = (struct addend){2 * g_rand_int_range(random, -2, 2) + 1, i};
      simplex_add_form(simplex, terms[f], UNKNOWNS);
    }
    struct inequality stack[STEPS];
    size_t heights[STEPS];
    for (int step = 0, size = 0; step < STEPS; step++) {
      const int f = g_rand_int_range(random, 0, FORMS);
      heights[size] = simplex_height(simplex);
      stack[size] = push_bound(simplex, random, UNKNOWNS + f, terms[f], size);
      size++;
      if (simplex_check(simplex, NULL, conflict) == SIMPLEX_FEASIBLE) {
        simplex_point(simplex, point);
        for (int b = 0; b < size; b++) expect_to_hold(&stack[b], point);
        continue;
      }
      g_array_set_size(blamed, 0);
      for (guint c = 0; c < conflict->len; c++) {
        assert_true(g_array_index(conflict, int, c) < size);
        g_array_append_val(blamed, stack[g_array_index(conflict, int, c)]);
      }
      assert_false(feasible(blamed, 0));
      conflicts++;
      size = g_rand_int_range(random, size / 2, size);
      simplex_retract(simplex, heights[size]);
    }
    simplex_free(simplex);
  }
  assert_true(conflicts > 2000);
  _fmpq_vec_clear(point, UNKNOWNS);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_point_holds_and_every_conflict_is_infeasible),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
