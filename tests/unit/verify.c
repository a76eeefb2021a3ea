/* The verifier against enumeration, on grids. tests/cli/test_verify.py has the reals, against Z3.
 */
#include "wta/verify.h"
#include "model/problem.h"
#include "support/testing.h"
#include "verify/decide.h"
#include "verify/question.h"
#include "verify/rows.h"
#include "verify/translate.h"
#include "wta/witness.h"

static int between(GRand *random, int least, int most) {
  return g_rand_int_range(random, least, most + 1);
}

static void random_terms(struct wta_circuit *circuit, GRand *random, int count) {
  for (int t = 0; t < count; t++) {
    g_auto(fmpq) weight = RATIONAL(0);
    if (between(random, 0, 15))
      fmpq_set_si(&weight, between(random, -4, 4), between(random, 1, 2));
    else
      random_rational(&weight, random);
    circuit_term(circuit, between(random, 0, (int)circuit->signals - 1), &weight);
  }
}

static struct wta_circuit *random_circuit(GRand *random, size_t inputs, size_t outputs) {
  struct wta_circuit *circuit = circuit_new(inputs, NULL);
  for (int nodes = between(random, 2, 9); nodes > 0; nodes--) {
    const fmpq constant = RATIONAL(between(random, -3, 4));
    const int kind = between(random, 0, 7), size = between(random, 1, 5);
    if (kind == 0) {
      for (int t = 0; t < size; t++)
        circuit_term_si(circuit, between(random, 0, (int)circuit->signals - 1), 1);
      circuit_add_kwta(circuit, "w", between(random, 1, size));
    } else {
      random_terms(circuit, random, size);
      (kind == 1 ? circuit_add_sum : circuit_add_gate)(circuit, "g", &constant);
    }
  }
  for (size_t o = 0; o < outputs; o++)
    circuit_add_output(circuit, (signal_id)(circuit->signals - 1 - o));
  return circuit;
}

/* A copy in which about `changes` nodes get another threshold or one more term. */
static struct wta_circuit *mutant_of(const struct wta_circuit *circuit, GRand *random,
                                     int changes) {
  struct wta_circuit *mutant = circuit_new(circuit->inputs, NULL);
  for (const struct node *node = circuit->nodes; node < circuit->nodes + circuit->node_count;
       node++) {
    for (size_t t = 0; t < node->size; t++)
      circuit_term(mutant, node->terms[t].signal, &node->terms[t].weight);
    if (node->kind == NODE_KWTA) {
      circuit_add_kwta(mutant, node->name, node->k);
      continue;
    }
    g_auto(fmpq) constant = RATIONAL(0);
    if (between(random, 1, (int)circuit->node_count) <= changes) {
      if (g_rand_boolean(random))
        fmpq_set_si(&constant, between(random, -2, 2), 2);
      else
        random_terms(mutant, random, 1);
    }
    fmpq_add(&constant, &constant, &node->constant);
    (node->kind == NODE_SUM ? circuit_add_sum : circuit_add_gate)(mutant, node->name, &constant);
  }
  for (size_t o = 0; o < circuit->output_count; o++)
    circuit_add_output(mutant, circuit->outputs[o]);
  return mutant;
}

static bool enumeration_finds_error(const struct question *question) {
  fmpq *point = _fmpq_vec_init(question->circuit->inputs);
  const enum sat_answer answer = question_list(question, point);
  _fmpq_vec_clear(point, question->circuit->inputs);
  return answer == SAT_SATISFIABLE;
}

static void expect(struct wta_verdict *verdict, bool wrong) {
  assert_non_null(verdict);
  assert_int_equal(verdict->status, wrong ? WTA_VERDICT_WRONG : WTA_VERDICT_CORRECT);
  assert_int_equal(verdict->counterexample != NULL, wrong);
  wta_verdict_free(verdict);
}

static struct wta_problem random_problem(GRand *random, size_t n, size_t k) {
  const enum wta_ties ties = between(random, WTA_TIES_FREE, WTA_TIES_ALL);
  const int fewest = ties == WTA_TIES_IGNORE ? (int)n : 2;
  return (struct wta_problem){
      .n = n, .k = k, .ties = ties, .inputs = {WTA_GRID, between(random, fewest, 5), NULL}};
}

static void mutants_of_wta_circuits_get_the_verdict_of_enumeration(void **state) {
  (void)state;
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  int wrong_count = 0;
  const int trials = 5000;
  for (int trial = 0; trial < trials; trial++) {
    const size_t n = between(random, 2, 5), k = between(random, 1, (int)n - 1);
    const struct wta_problem problem = random_problem(random, n, k);
    struct wta_problem source = g_rand_boolean(random) ? problem : random_problem(random, n, k);
    source.inputs.kind = between(random, WTA_REALS, WTA_GRID);
    g_autoptr(wta_circuit) witness = wta_witness(&source, NULL);
    g_autoptr(wta_circuit) circuit = mutant_of(witness, random, between(random, 0, 1));
    const bool wrong =
        enumeration_finds_error(&(struct question){circuit, NULL, &problem, problem.inputs, NULL});
    expect(wta_verify(circuit, &problem, NULL, NULL), wrong);
    wrong_count += wrong;
  }
  assert_int_in_range(wrong_count, trials / 4, trials * 3 / 4);
}

static void check_both_methods(const struct question *question, bool wrong) {
  g_autoptr(owned_formula) formula = formula_new(question->circuit->inputs, &question->set, 0);
  g_autoptr(owned_translation) first = translate(formula, question->reference, NULL, NULL, NULL);
  g_autoptr(owned_translation) second = translate(formula, question->circuit, NULL, NULL, NULL);
  formula_require(formula, translations_differ(first, second));
  fmpq *point = _fmpq_vec_init(formula->inputs);
  for (int method = 0; method < 2; method++) {
    const enum sat_answer answer = method ? decide_by_solver(formula, 0, NULL, point)
                                          : decide_by_halving(formula, NULL, point);
    assert_int_equal(answer, wrong ? SAT_SATISFIABLE : SAT_UNSATISFIABLE);
    if (wrong) expect(question_confirm(question, point), true);
  }
  _fmpq_vec_clear(point, formula->inputs);
}

static void the_solver_and_halving_agree_with_enumeration_on_random_circuits(void **state) {
  (void)state;
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  int wrong_count = 0;
  const int trials = 8000;
  for (int trial = 0; trial < trials; trial++) {
    const struct wta_input_set grid = {WTA_GRID, between(random, 1, 6), NULL};
    g_autoptr(wta_circuit) first = random_circuit(random, between(random, 1, 4), 1);
    g_autoptr(wta_circuit) second = mutant_of(first, random, 3);
    const struct question question = {second, first, NULL, grid, NULL};
    const bool wrong = enumeration_finds_error(&question);
    expect(wta_equal(first, second, &grid, NULL, NULL), wrong);
    check_both_methods(&question, wrong);
    wrong_count += wrong;
  }
  assert_int_in_range(wrong_count, trials / 8, trials * 7 / 8);
}

/* Operands that mostly lie in pairs around a centre, and a k that is mostly half of them. */
static struct wta_circuit *nearly_balanced(GRand *random, bool as_gates) {
  struct wta_circuit *circuit = circuit_new(3, NULL);
  const int size = between(random, 2, 7);
  slong offsets[4] = {0};
  for (int t = 0; t < size; t++) {
    for (int i = 0; i < 4; i++) {
      const bool mirrored = t % 2 && between(random, 0, 15), alone = t == size - 1 && t % 2 == 0;
      offsets[i] = mirrored ? -offsets[i] : alone ? 0 : between(random, -2, 2);
      if (i < 3) circuit_term_si(circuit, i, 3 + offsets[i]);
    }
    circuit_add_sum(circuit, "s", &RATIONAL(offsets[3]));
  }
  const int k = between(random, 0, 5) ? (size + 1) / 2 : between(random, 1, size);
  const int own = between(random, 0, size - 1);
  if (!as_gates) {
    for (int t = 0; t < size; t++) circuit_term_si(circuit, 3 + t, 1);
    circuit_add_output(circuit, circuit_add_kwta(circuit, "w", k) + own);
    return circuit;
  }
  for (int t = 0; t < size; t++) {
    circuit_term_si(circuit, 3 + own, 1);
    circuit_term_si(circuit, 3 + t, -1);
    circuit_add_gate(circuit, "g", &RATIONAL(0));
  }
  for (int t = 0; t < size; t++) circuit_term_si(circuit, 3 + size + t, 1);
  circuit_add_output(circuit, circuit_add_gate(circuit, "y", &RATIONAL(size - k + 1)));
  return circuit;
}

static void a_kwta_node_equals_its_definition_whether_balanced_or_not(void **state) {
  (void)state;
  for (guint32 seed = 0; seed < 1000; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed), again = g_rand_copy(random);
    g_autoptr(wta_circuit) node = nearly_balanced(random, false);
    g_autoptr(wta_circuit) gates = nearly_balanced(again, true);
    const struct wta_input_set set = {seed % 3, 3, NULL};
    expect(wta_equal(node, gates, &set, NULL, NULL), false);
  }
}

static void multiples_of_a_gate_on_bits_become_one_test(void **state) {
  (void)state;
  g_autoptr(GRand) random = g_rand_new_with_seed(4);
  g_autoptr(owned_formula) formula = formula_new(6, &(struct wta_input_set){.kind = WTA_REALS}, 0);
  for (int trial = 0; trial < 1000; trial++) {
    slong weights[5];
    for (size_t t = 0; t < 5; t++) weights[t] = between(random, -9, 9);
    const slong threshold = between(random, -15, 15), scales[] = {1, between(random, 2, 6)};
    literal gates[2], bits[5];
    for (size_t t = 0; t < 5; t++) bits[t] = formula_order(formula, t, 5, false);
    for (size_t g = 0; g < 2; g++) {
      for (size_t t = 0; t < 5; t++)
        formula_add_literal(formula, bits[t], &RATIONAL(scales[g] * weights[t]));
      formula_add_constant(
          formula, &RATIONAL(between(random, 0, (int)scales[g] - 1) - scales[g] * threshold));
      gates[g] = formula_compare(formula, false);
    }
    assert_int_equal(gates[0], gates[1]);
  }
}

/* Random Boolean rows with the circuit's own outputs, some left open and a few wrong. */
static struct wta_table *table_of(const struct wta_circuit *circuit, GRand *random) {
  struct wta_table *table = wta_table_new(circuit->inputs, circuit->output_count);
  fmpq *values = _fmpq_vec_init(circuit->signals);
  for (int row = 0; row < 700; row++) {
    for (size_t i = 0; i < circuit->inputs; i++) fmpq_set_si(&values[i], g_rand_boolean(random), 1);
    circuit_eval(circuit, values);
    uint8_t labels[2];
    for (size_t o = 0; o < 2; o++)
      labels[o] = between(random, 0, 3)
                      ? fmpq_is_one(&values[circuit->outputs[o]]) != !between(random, 0, 2000)
                      : WTA_DONT_CARE;
    table_add(table, values, labels, row, &(size_t){0});
  }
  _fmpq_vec_clear(values, circuit->signals);
  return table;
}

static void long_boolean_tables_get_the_verdict_of_enumeration(void **state) {
  (void)state;
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  int wrong_count = 0;
  const int trials = 150;
  for (int trial = 0; trial < trials; trial++) {
    g_autoptr(wta_circuit) circuit = random_circuit(random, between(random, 10, 14), 2);
    g_autoptr(wta_circuit) mutant = mutant_of(circuit, random, 2);
    g_autoptr(wta_table) table = table_of(circuit, random);
    const struct wta_problem problem = {.table = table};
    const struct wta_input_set rows = {WTA_POINTS, 0, table};
    const struct question questions[] = {{circuit, NULL, &problem, rows, NULL},
                                         {mutant, circuit, NULL, rows, NULL}};
    for (const struct question *question = questions; question < questions + 2; question++) {
      const bool wrong = enumeration_finds_error(question);
      fmpq *point = _fmpq_vec_init(circuit->inputs);
      enum sat_answer answer = SAT_UNKNOWN;
      assert_true(search_boolean_rows(question, &answer, point));
      assert_int_equal(answer, wrong ? SAT_SATISFIABLE : SAT_UNSATISFIABLE);
      if (wrong) expect(question_confirm(question, point), true);
      _fmpq_vec_clear(point, circuit->inputs);
      wrong_count += wrong;
    }
  }
  assert_int_in_range(wrong_count, trials / 2, trials * 3 / 2);
}

static void a_spent_budget_gives_unknown(void **state) {
  (void)state;
  const struct wta_problem problem = {.n = 4, .k = 2};
  g_autoptr(wta_circuit) circuit = wta_witness(&problem, NULL);
  struct wta_budget *budget = wta_budget_new(0);
  wta_budget_cancel(budget);
  struct wta_verdict *verdicts[] = {wta_verify(circuit, &problem, budget, NULL),
                                    wta_equal(circuit, circuit, &problem.inputs, budget, NULL)};
  for (size_t v = 0; v < G_N_ELEMENTS(verdicts); v++) {
    assert_int_equal(verdicts[v]->status, WTA_VERDICT_UNKNOWN);
    wta_verdict_free(verdicts[v]);
  }
  wta_budget_free(budget);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(mutants_of_wta_circuits_get_the_verdict_of_enumeration),
      cmocka_unit_test(the_solver_and_halving_agree_with_enumeration_on_random_circuits),
      cmocka_unit_test(a_kwta_node_equals_its_definition_whether_balanced_or_not),
      cmocka_unit_test(multiples_of_a_gate_on_bits_become_one_test),
      cmocka_unit_test(long_boolean_tables_get_the_verdict_of_enumeration),
      cmocka_unit_test(a_spent_budget_gives_unknown),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
