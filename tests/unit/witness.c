#include "wta/witness.h"
#include "model/circuit.h"
#include "model/problem.h"
#include "support/testing.h"

/* Evaluates the circuit on `values`^n evenly spaced points of the input set. With n values, they
 * show every ordering and every pattern of ties. */
static void assert_right_on_a_lattice(const struct wta_circuit *circuit,
                                      const struct wta_problem *problem, size_t values) {
  fmpq *signals = _fmpq_vec_init(circuit->signals);
  size_t points = 1;
  for (size_t i = 0; i < problem->n; i++) points *= values;
  for (size_t point = 0; point < points; point++) {
    for (size_t i = 0, rest = point; i < problem->n; i++, rest /= values) {
      const slong digit = (slong)(rest % values);
      if (problem->inputs.kind == WTA_REALS)
        fmpq_set_si(&signals[i], 1000 * digit - 1500, 7);
      else
        fmpq_set_si(&signals[i], digit, problem->inputs.kind == WTA_BOX ? values - 1 : 1);
    }
    uint8_t wanted[8];
    if (!problem_winners(problem, signals, wanted)) continue;
    circuit_eval(circuit, signals);
    for (size_t i = 0; i < problem->n; i++)
      assert_int_equal(fmpq_is_one(&signals[circuit->outputs[i]]), wanted[i] == WTA_ON);
  }
  _fmpq_vec_clear(signals, circuit->signals);
}

static void assert_witness_serves(const struct wta_problem *problem) {
  g_autoptr(wta_circuit) circuit = wta_witness(problem, NULL);
  if (!circuit) {
    assert_true(problem->depth == 1 || !wta_problem_check(problem, NULL));
    assert_int_equal(wta_witness_gates(problem), 0);
    return;
  }
  assert_true(circuit_require_threshold(circuit, NULL));
  assert_int_equal(wta_circuit_gates(circuit), wta_witness_gates(problem));
  assert_true(wta_lower_bound(problem).gates <= wta_circuit_gates(circuit));
  assert_true(!problem->depth || wta_circuit_depth(circuit) <= problem->depth);
  assert_true(!problem->layered || wta_circuit_is_layered(circuit));
  const bool grid = problem->inputs.kind == WTA_GRID;
  assert_true(grid || wta_lower_bound(problem).gates == wta_circuit_gates(circuit));
  assert_right_on_a_lattice(circuit, problem, grid ? problem->inputs.values : problem->n);
}

static void every_witness_is_right_and_has_the_shape_asked_for(void **state) {
  (void)state;
  const struct wta_input_set sets[] = {{.kind = WTA_REALS}, {.kind = WTA_BOX},
                                       {WTA_GRID, 2, NULL}, {WTA_GRID, 3, NULL},
                                       {WTA_GRID, 4, NULL}, {WTA_GRID, 5, NULL}};
  struct wta_problem problem = {0};
  for (problem.n = 2; problem.n <= 5; problem.n++)
    for (problem.k = 1; problem.k < problem.n; problem.k++)
      for (problem.ties = WTA_TIES_FREE; problem.ties <= WTA_TIES_ALL; problem.ties++)
        for (size_t set = 0; set < G_N_ELEMENTS(sets); set++)
          for (size_t shape = 0; shape < 6; shape++) {
            problem.inputs = sets[set];
            problem.depth = shape / 2;
            problem.layered = shape % 2;
            assert_witness_serves(&problem);
          }
}

static void sizes_and_bounds_are_those_of_the_table(void **state) {
  (void)state;
  const struct wta_input_set reals = {.kind = WTA_REALS}, box = {.kind = WTA_BOX};
  const struct {
    struct wta_problem problem;
    size_t lower, upper;
  } rows[] = {
      {{NULL, 7, 3, WTA_TIES_FIRST, reals, 0, false}, 28, 28},
      {{NULL, 7, 3, WTA_TIES_ALL, reals, 0, false}, 49, 49},
      {{NULL, 7, 3, WTA_TIES_LAST, box, 0, false}, 22, 22},
      {{NULL, 7, 3, WTA_TIES_FREE, box, 3, false}, 22, 22},
      {{NULL, 7, 3, WTA_TIES_IGNORE, box, 2, false}, 25, 25},
      {{NULL, 7, 3, WTA_TIES_FIRST, box, 2, false}, 28, 28},
      {{NULL, 7, 3, WTA_TIES_FREE, box, 0, true}, 28, 28},
      {{NULL, 7, 3, WTA_TIES_ALL, box, 0, false}, 42, 42},
      {{NULL, 7, 3, WTA_TIES_ALL, box, 0, true}, 49, 49},
      {{NULL, 7, 1, WTA_TIES_FREE, {WTA_GRID, 3, NULL}, 0, false}, 7, 7},
      {{NULL, 7, 1, WTA_TIES_FREE, {WTA_GRID, INT64_MAX, NULL}, 0, false}, 7, 22},
      {{NULL, 2, 1, WTA_TIES_ALL, reals, 0, false}, 2, 2},
      {{NULL, 2, 1, WTA_TIES_FIRST, reals, 0, false}, 2, 2},
      {{NULL, 2, 1, WTA_TIES_FIRST, reals, 0, true}, 3, 3},
  };
  for (size_t r = 0; r < G_N_ELEMENTS(rows); r++) {
    assert_int_equal(wta_lower_bound(&rows[r].problem).gates, rows[r].lower);
    assert_int_equal(wta_witness_gates(&rows[r].problem), rows[r].upper);
  }
}

static void a_table_has_no_witness_and_no_known_bound(void **state) {
  (void)state;
  g_autoptr(wta_table) table = wta_table_new(2, 1);
  const struct wta_problem problem = {.table = table};
  struct wta_error error;
  assert_null(wta_witness(&problem, &error));
  assert_int_equal(error.kind, WTA_ERROR_INPUT);
  assert_int_equal(wta_lower_bound(&problem).gates, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_witness_is_right_and_has_the_shape_asked_for),
      cmocka_unit_test(sizes_and_bounds_are_those_of_the_table),
      cmocka_unit_test(a_table_has_no_witness_and_no_known_bound),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
