/* The verifier against enumeration, on grids. tests/cli/test_verify.py has the reals, against Z3.
 */
#include "wta/verify.h"
#include "model/problem.h"
#include "support/testing.h"
#include "verify/decide.h"
#include "verify/question.h"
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

/* Asks each method whether the first circuit's output ever exceeds the second's. */
static void check_both_methods(const struct question *question, bool wrong) {
  g_autoptr(owned_formula) formula = formula_new(question->circuit->inputs, &question->set, 0);
  g_autoptr(owned_translation) first = translate(formula, question->reference, NULL, NULL, NULL);
  g_autoptr(owned_translation) second = translate(formula, question->circuit, NULL, NULL, NULL);
  literal exceeds[2];
  for (int way = 0; way < 2; way++) {
    translation_add_output(first, 0, way ? 1 : -1);
    translation_add_output(second, 0, way ? -1 : 1);
    exceeds[way] = formula_compare(formula, true);
  }
  formula_require(formula, formula_at_least(formula, exceeds, 2, 1));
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
      cmocka_unit_test(a_spent_budget_gives_unknown),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
