/* The replay against plain evaluation, and its steps against the proof's own conditions. */
#include "wta/coverage.h"
#include "model/circuit.h"
#include "model/problem.h"
#include "support/testing.h"
#include "wta/witness.h"

static int pick(GRand *random, int least, int most) {
  return g_rand_int_range(random, least, most + 1);
}

/* Weights that cancel, that the first primes divide, or that pass a machine word. */
static void random_weight(fmpq *weight, GRand *random) {
  static const slong awkward[] = {1, 1, 1, 1, 2, 3, 4, 10, 11, 12, 13, 143, 2431};
  fmpq_set_si(weight, awkward[pick(random, 0, G_N_ELEMENTS(awkward) - 1)], 1);
  if (g_rand_boolean(random)) fmpq_neg(weight, weight);
  if (pick(random, 0, 9) == 0) random_rational(weight, random);
}

static void add_random_terms(struct wta_circuit *circuit, GRand *random, int count) {
  g_auto(fmpq) weight = RATIONAL(0);
  while (count-- > 0) {
    const size_t among = g_rand_boolean(random) ? circuit->inputs : circuit->signals;
    random_weight(&weight, random);
    circuit_term(circuit, pick(random, 0, (int)among - 1), &weight);
  }
}

/* A witness with scaled gates and random gates among them, and with a few random wires. */
static struct wta_circuit *random_circuit(const struct wta_problem *problem, GRand *random) {
  g_autoptr(wta_circuit) witness = wta_witness(problem, NULL);
  struct wta_circuit *circuit = circuit_new(problem->n, NULL);
  g_autofree signal_id *moved = g_new(signal_id, witness->signals);
  for (signal_id i = 0; i < problem->n; i++) moved[i] = i;
  g_auto(fmpq) scale = RATIONAL(0), number = RATIONAL(0);
  const int rarity = pick(random, 2, 30);
  for (size_t g = 0; g < witness->node_count; g++) {
    const struct node *node = &witness->nodes[g];
    if (g_rand_boolean(random)) {
      g_autofree char *name = g_strdup_printf("decoy%zu", g);
      add_random_terms(circuit, random, pick(random, 0, 4));
      fmpq_set_si(&number, pick(random, -8, 8), pick(random, 0, 1) ? 4 : 11);
      circuit_add_gate(circuit, name, &number);
    }
    random_rational(&scale, random);
    fmpq_abs(&scale, &scale);
    for (size_t t = 0; t < node->size; t++) {
      fmpq_mul(&number, &node->terms[t].weight, &scale);
      circuit_term(circuit, moved[node->terms[t].signal], &number);
    }
    add_random_terms(circuit, random, pick(random, 1, rarity) == 1);
    fmpq_mul(&number, &node->constant, &scale);
    moved[node->signal] = circuit_add_gate(circuit, node->name, &number);
  }
  for (size_t o = 0; o < problem->n; o++)
    circuit_add_output(circuit, moved[witness->outputs[pick(random, 0, 99) ? o : 0]]);
  return circuit;
}

static bool *gates_that_lead_to_outputs(const struct wta_circuit *circuit) {
  bool *used = g_new0(bool, circuit->signals);
  for (size_t o = 0; o < circuit->output_count; o++) used[circuit->outputs[o]] = true;
  for (size_t g = circuit->node_count; g-- > 0;)
    for (size_t t = 0; t < circuit->nodes[g].size; t++)
      used[circuit->nodes[g].terms[t].signal] |= used[circuit->nodes[g].signal];
  return used;
}

/* Evaluates every gate at `point`, with x_j moved by `halves` times gamma/2. */
static fmpq *evaluate(const struct wta_coverage *coverage, const struct wta_vector *point, size_t j,
                      slong halves) {
  fmpq *values = _fmpq_vec_init(coverage->circuit->signals);
  for (size_t l = 0; l < point->size; l++) fmpq_set_mpq(&values[l], point->at[l]);
  g_auto(fmpq) gamma = RATIONAL(0);
  fmpq_set_mpq(&gamma, coverage->gamma);
  fmpq_div_2exp(&gamma, &gamma, 1);
  fmpq_addmul(&values[j], &gamma, &RATIONAL(halves));
  circuit_eval(coverage->circuit, values);
  return values;
}

/* Also asserts that the point has no ties. */
static bool is_right(const struct wta_coverage *coverage, const fmpq *values) {
  const struct wta_problem problem = {.n = coverage->n, .k = coverage->k, .ties = WTA_TIES_IGNORE};
  uint8_t wanted[16];
  assert_true(problem_winners(&problem, values, wanted));
  bool right = true;
  for (size_t o = 0; o < coverage->n; o++)
    right &= fmpq_is_one(&values[coverage->circuit->outputs[o]]) == (wanted[o] == WTA_ON);
  return right;
}

static void assert_compares(const struct node *gate, size_t i, size_t j, size_t n) {
  assert_true(gate->size >= 2 && gate->terms[0].signal == i && gate->terms[1].signal == j);
  assert_true(gate->size == 2 || gate->terms[2].signal >= n);
  g_auto(fmpq) sum = RATIONAL(0);
  fmpq_add(&sum, &gate->terms[0].weight, &gate->terms[1].weight);
  assert_true(fmpq_is_zero(&sum));
}

static void assert_as_evaluated(const struct wta_coverage *coverage, size_t i, size_t j) {
  const struct wta_circuit *circuit = coverage->circuit;
  const struct wta_pair *pair = wta_coverage_pair(coverage, i, j);
  struct wta_vector *probe = wta_coverage_probe(coverage, i, j);
  assert_true(mpq_equal(probe->at[i], coverage->h) && mpq_equal(probe->at[j], coverage->h));
  fmpq *below = evaluate(coverage, probe, j, -1), *above = evaluate(coverage, probe, j, 1);
  g_autofree bool *used = gates_that_lead_to_outputs(circuit);
  const struct node *first = NULL;
  for (size_t s = circuit->signals; s-- > coverage->n;)
    if (used[s] && !fmpq_equal(&below[s], &above[s])) first = signal_node(circuit, (signal_id)s);
  assert_ptr_equal(pair->gate, first ? first->name : NULL);
  if (first) assert_compares(first, i, j, coverage->n);
  assert_int_equal(pair->right, is_right(coverage, below) && is_right(coverage, above));
  assert_true(pair->right || coverage->failure);
  _fmpq_vec_clear(below, circuit->signals);
  _fmpq_vec_clear(above, circuit->signals);
  wta_vector_free(probe);
}

static void assert_failure_holds(const struct wta_coverage *coverage, bool box) {
  fmpq *values = evaluate(coverage, coverage->failure->counterexample, 0, 0);
  assert_false(is_right(coverage, values));
  for (size_t i = 0; box && i < coverage->n; i++)
    assert_true(fmpq_sgn(&values[i]) >= 0 && fmpq_cmp_si(&values[i], 1) <= 0);
  _fmpq_vec_clear(values, coverage->circuit->signals);
}

static struct wta_problem random_problem(GRand *random, int most_inputs) {
  const int n = pick(random, 2, most_inputs);
  return (struct wta_problem){.n = n,
                              .k = pick(random, 1, n - 1),
                              .ties = pick(random, WTA_TIES_FREE, WTA_TIES_ALL),
                              .inputs.kind = pick(random, WTA_REALS, WTA_BOX),
                              .depth = pick(random, 2, 3)};
}

static void the_replay_finds_what_plain_evaluation_finds(void **state) {
  (void)state;
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  size_t passed = 0, failed_at_probes = 0, failed_at_outputs = 0;
  for (int trial = 0; trial < 3000; trial++) {
    struct wta_problem problem = random_problem(random, trial % 10 ? 5 : 11);
    g_autoptr(wta_circuit) circuit = random_circuit(&problem, random);
    if (trial % 3 == 0) problem.inputs.kind = WTA_REALS;
    struct wta_coverage *coverage =
        wta_coverage_replay(circuit, &problem, WTA_KEEP_PROBES, NULL, NULL);
    assert_non_null(coverage);
    bool right = true;
    for (size_t j = 0; j < problem.n; j++) {
      for (size_t i = 0; i < j; i++) {
        assert_as_evaluated(coverage, i, j);
        right &= wta_coverage_pair(coverage, i, j)->right;
      }
    }
    if (coverage->failure) assert_failure_holds(coverage, problem.inputs.kind == WTA_BOX);
    ++*(!coverage->failure ? &passed : right ? &failed_at_outputs : &failed_at_probes);
    wta_coverage_free(coverage);
  }
  assert_true(passed > 100 && failed_at_probes > 100 && failed_at_outputs > 100);
}

/* Steps 1 to 3 as the paper has them: for every value of the gates that this gate reads, it is
 * further from switching than rho |a_j| or delta |a_others|_1, and gamma |a_j| < delta |a_l|. */
static void assert_steps_hold(const struct wta_coverage *coverage, const struct node *gate,
                              size_t i, size_t j) {
  struct wta_vector *probe = wta_coverage_probe(coverage, i, j);
  fmpq *values = evaluate(coverage, probe, j, 0);
  g_auto(fmpq) rho = RATIONAL(0), delta = RATIONAL(0), gamma = RATIONAL(0), own = RATIONAL(0),
               others = RATIONAL(0), number = RATIONAL(0);
  fmpq_set_mpq(&rho, coverage->rho);
  fmpq_set_mpq(&delta, coverage->delta);
  fmpq_set_mpq(&gamma, coverage->gamma);
  assert_true(fmpq_sgn(&gamma) > 0 && fmpq_cmp(&gamma, &rho) < 0);
  size_t inputs = 0;
  for (; inputs < gate->size && gate->terms[inputs].signal < coverage->n; inputs++)
    if (gate->terms[inputs].signal == j) fmpq_abs(&own, &gate->terms[inputs].weight);
  fmpq_mul(&gamma, &gamma, &own);
  fmpq_mul(&own, &own, &rho);
  for (size_t t = 0; t < inputs; t++) {
    if (gate->terms[t].signal == i || gate->terms[t].signal == j) continue;
    fmpq_abs(&number, &gate->terms[t].weight);
    fmpq_mul(&number, &number, &delta);
    assert_true(fmpq_cmp(&gamma, &number) < 0);
    fmpq_add(&others, &others, &number);
  }
  for (unsigned bits = 0; inputs && bits < 1U << (gate->size - inputs); bits++) {
    for (size_t t = inputs; t < gate->size; t++)
      fmpq_set_si(&values[gate->terms[t].signal], bits >> (t - inputs) & 1, 1);
    node_sum(&number, gate, values);
    fmpq_sub(&number, &number, &gate->constant);
    fmpq_abs(&number, &number);
    if (fmpq_is_zero(&number))
      assert_compares(gate, i, j, coverage->n);
    else
      assert_true(fmpq_cmp(&number, &own) > 0 && fmpq_cmp(&number, &others) > 0);
  }
  _fmpq_vec_clear(values, coverage->circuit->signals);
  wta_vector_free(probe);
}

/* One sum under every threshold that it can reach, so that no probe is far from all of them. */
static struct wta_circuit *random_ladder(size_t n, GRand *random) {
  struct wta_circuit *circuit = circuit_new(n, NULL);
  slong weights[16] = {0}, least = 0, most = 0;
  const size_t used = g_rand_boolean(random) ? 2 : n;
  for (size_t i = 0; i < used; i++) {
    weights[i] = pick(random, -10, 10);
    *(weights[i] < 0 ? &least : &most) += weights[i];
  }
  for (slong threshold = least; threshold <= most; threshold++) {
    for (signal_id i = 0; i < n; i++) circuit_term_si(circuit, i, weights[i]);
    circuit_add_gate(circuit, "rung", &RATIONAL(threshold));
  }
  for (size_t o = 0; o < n; o++) circuit_add_output(circuit, (signal_id)n);
  return circuit;
}

static void the_steps_meet_the_conditions_of_the_proof(void **state) {
  (void)state;
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  for (int trial = 0; trial < 1000; trial++) {
    const struct wta_problem problem = random_problem(random, 5);
    g_autoptr(wta_circuit) circuit =
        trial % 3 ? random_ladder(problem.n, random) : random_circuit(&problem, random);
    struct wta_coverage *coverage =
        wta_coverage_replay(circuit, &problem, WTA_KEEP_PROBES, NULL, NULL);
    for (size_t g = 0; g < circuit->node_count; g++)
      for (size_t j = 0; j < problem.n; j++)
        for (size_t i = 0; i < j; i++) assert_steps_hold(coverage, &circuit->nodes[g], i, j);
    wta_coverage_free(coverage);
  }
}

static void a_spent_budget_stops_the_replay_without_a_verdict(void **state) {
  (void)state;
  const struct wta_problem problem = {.n = 5, .k = 1};
  g_autoptr(wta_circuit) circuit = wta_witness(&problem, NULL);
  struct wta_budget *budget = wta_budget_new(0);
  wta_budget_cancel(budget);
  struct wta_error error;
  assert_null(wta_coverage_replay(circuit, &problem, 0, budget, &error));
  assert_int_equal(error.kind, WTA_ERROR_STOPPED);
  wta_budget_free(budget);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_replay_finds_what_plain_evaluation_finds),
      cmocka_unit_test(the_steps_meet_the_conditions_of_the_proof),
      cmocka_unit_test(a_spent_budget_stops_the_replay_without_a_verdict),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
