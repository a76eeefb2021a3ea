/* Compiled circuits against their sources, by brute force and with an evaluator written from the
 * definitions. The library's own check is off, except where it is the subject. */
#include "wta/compile.h"
#include "compile/exceptions.h"
#include "model/circuit.h"
#include "model/table.h"
#include "support/testing.h"
#include "wta/formats.h"
#include "wta/verify.h"

enum { INPUTS = 3 };

static void evaluate_node(const struct node *node, fmpq *values) {
  if (node->kind == NODE_KWTA) {
    for (size_t i = 0; i < node->size; i++) {
      const bool repeat = i && node->terms[i].signal == node->terms[i - 1].signal;
      size_t greater = 0;
      for (size_t j = 0; !repeat && j < node->size; j++)
        greater += fmpq_cmp(&values[node->terms[j].signal], &values[node->terms[i].signal]) > 0;
      fmpq *value = &values[node->signal + i];
      fmpq_set_ui(value, repeat ? fmpq_is_one(value - 1) : greater < node->k, 1);
    }
    return;
  }
  fmpq *value = &values[node->signal];
  for (size_t t = 0; t < node->size; t++)
    fmpq_addmul(value, &node->terms[t].weight, &values[node->terms[t].signal]);
  if (node->kind == NODE_SUM)
    fmpq_add(value, value, &node->constant);
  else
    fmpq_set_ui(value, fmpq_cmp(value, &node->constant) >= 0, 1);
}

static fmpq *evaluate(const struct wta_circuit *circuit, const fmpq *point) {
  fmpq *values = _fmpq_vec_init(circuit->signals);
  for (size_t i = 0; i < circuit->inputs; i++) fmpq_set(&values[i], &point[i]);
  for (size_t v = 0; v < circuit->node_count; v++) evaluate_node(&circuit->nodes[v], values);
  return values;
}

/* The outputs, a bit each. */
static unsigned outputs_at(const struct wta_circuit *circuit, const fmpq *point) {
  fmpq *values = evaluate(circuit, point);
  unsigned bits = 0;
  for (size_t o = 0; o < circuit->output_count; o++)
    bits |= (unsigned)fmpq_is_one(&values[circuit->outputs[o]]) << o;
  _fmpq_vec_clear(values, circuit->signals);
  return bits;
}

static void random_weight(fmpq *weight, GRand *random, bool wild) {
  if (wild && g_rand_int_range(random, 0, 3) == 0)
    random_rational(weight, random);
  else
    fmpq_set_si(weight, g_rand_int_range(random, -3, 4), g_rand_int_range(random, 0, 6) ? 1 : 2);
}

/* A threshold that the sum reaches on some bits, so that ties are common and constants are not. */
static void add_random_gate(struct wta_circuit *circuit, GRand *random, signal_id from,
                            signal_id to, bool wild) {
  g_auto(fmpq) weight = RATIONAL(0), threshold = RATIONAL(0);
  for (signal_id s = 0; s < to; s++) {
    if (s < from && (!wild || g_rand_int_range(random, 0, 4))) continue;
    random_weight(&weight, random, wild && g_rand_int_range(random, 0, 4) == 0);
    circuit_term(circuit, s, &weight);
    if (g_rand_boolean(random)) fmpq_add(&threshold, &threshold, &weight);
  }
  if (g_rand_int_range(random, 0, 8) == 0) random_weight(&threshold, random, wild);
  g_autofree char *name = g_strdup_printf("g%zu", circuit->node_count + 1);
  circuit_add_gate(circuit, name, &threshold);
}

/* A tame circuit is layered, and `even_gates` counts those on its even layers. A wild one has wires
 * that skip layers, some huge weights and an output from anywhere. */
static struct wta_circuit *random_circuit(GRand *random, int depth, bool wild, size_t *even_gates) {
  struct wta_circuit *circuit = circuit_new(INPUTS, NULL);
  signal_id from = 0, to = INPUTS;
  *even_gates = 0;
  for (int layer = 1; layer <= depth; layer++) {
    const int width = g_rand_int_range(random, layer < depth ? 2 : 1, layer < depth ? 5 : 4);
    for (int g = 0; g < width; g++) add_random_gate(circuit, random, from, to, wild);
    from = to;
    to += width;
    *even_gates += layer % 2 == 0 || layer == depth ? width : 0;
  }
  for (signal_id s = from; s < to; s++) circuit_add_output(circuit, s);
  if (wild) circuit_add_output(circuit, g_rand_int_range(random, INPUTS, (gint32)to));
  return circuit;
}

/* The points {least, ..., least + values - 1}^inputs, divided by `denominator`. */
static struct wta_table *lattice(size_t inputs, int least, int values, int denominator) {
  struct wta_table *table = wta_table_new(inputs, 0);
  fmpq *point = _fmpq_vec_init(inputs);
  for (size_t row = 0, output = 0;; row++) {
    size_t rest = row;
    for (size_t i = 0; i < inputs; i++, rest /= values)
      fmpq_set_si(&point[i], least + (slong)(rest % values), denominator);
    if (rest) break;
    table_add(table, point, (uint8_t[]){0}, row, &output);
  }
  _fmpq_vec_clear(point, inputs);
  return table;
}

static void assert_natural_sums(const struct wta_compilation *result) {
  size_t gates = 0, sums = 0;
  g_auto(fmpz) largest = 0, reported = 0;
  for (size_t v = 0; v < result->circuit->node_count; v++) {
    const struct node *node = &result->circuit->nodes[v];
    if (node->kind == NODE_KWTA) {
      assert_true(node->k >= 1 && node->k < node->size);
      assert_int_equal(node->k, result->k[gates++]);
      sums += node->size;
      continue;
    }
    assert_int_equal(node->kind, NODE_SUM);
    assert_true(fmpz_is_one(&node->constant.den) && fmpq_sgn(&node->constant) >= 0);
    for (size_t t = 0; t < node->size; t++) {
      const fmpq *weight = &node->terms[t].weight;
      assert_true(fmpz_is_one(&weight->den) && fmpq_sgn(weight) > 0);
      if (fmpz_cmp(&weight->num, &largest) > 0) fmpz_set(&largest, &weight->num);
    }
    if (result->wta_gates == 1) assert_int_equal(node->size, result->circuit->inputs);
  }
  fmpz_set_mpz(&reported, result->largest_weight);
  assert_true(fmpz_equal(&largest, &reported));
  assert_int_equal(gates, result->wta_gates);
  assert_int_equal(sums, result->sums);
}

/* Reads each listed equation back, as a sum over the signals of the source. */
static struct wta_circuit *exception_sums(const struct wta_circuit *source,
                                          const struct wta_compilation *result) {
  g_autoptr(GString) text = g_string_new("inputs");
  for (signal_id s = 0; s < source->signals; s++)
    g_string_append_printf(text, " %s", signal_name(source, s));
  for (size_t i = 0; i < result->exception_count; i++) {
    g_auto(GStrv) sides = g_strsplit(result->exceptions[i].equation, " = ", 2);
    const bool negative = *sides[1] == '-';
    g_string_append_printf(text, "\ne%zu = %s %c %s", i, sides[0], negative ? '+' : '-',
                           sides[1] + negative);
  }
  g_string_append(text, "\nnever = 1\noutputs never\n");
  struct wta_circuit *sums = wta_circuit_parse(text->str, text->len, "equations", 0, NULL);
  assert_non_null(sums);
  return sums;
}

static bool is_exceptional(const struct wta_circuit *source, const struct wta_compilation *result,
                           const fmpq *point) {
  g_autoptr(wta_circuit) sums = exception_sums(source, result);
  fmpq *signals = evaluate(source, point), *values = evaluate(sums, signals);
  bool on_one = false;
  for (size_t v = 0; v < sums->node_count; v++) on_one |= fmpq_is_zero(&values[sums->inputs + v]);
  _fmpq_vec_clear(signals, source->signals);
  _fmpq_vec_clear(values, sums->signals);
  return on_one;
}

struct tally {
  size_t compiled, refused, varying, differing;
};

static struct wta_compilation *
compile_and_compare(const struct wta_circuit *source, const struct wta_input_set *set,
                    enum wta_method method, const struct wta_table *points, struct tally *tally) {
  struct wta_error error;
  struct wta_compilation *result = wta_compile(source, set, method, 0, NULL, &error);
  if (!result) {
    assert_non_null(strstr(error.message, "the limit is"));
    tally->refused++;
    return NULL;
  }
  if (method != WTA_METHOD_THRESHOLD) assert_natural_sums(result);
  if (set->kind != WTA_REALS && set->kind != WTA_BOX) assert_int_equal(result->exception_count, 0);
  const unsigned first = outputs_at(source, table_row(points, 0)->point);
  bool varying = false;
  for (size_t r = 0; r < points->rows->len; r++) {
    const fmpq *point = table_row(points, r)->point;
    const unsigned wanted = outputs_at(source, point);
    varying |= wanted != first;
    if (outputs_at(result->circuit, point) == wanted) continue;
    assert_true(is_exceptional(source, result, point));
    tally->differing++;
  }
  tally->compiled++;
  tally->varying += varying;
  return result;
}

/* Every method in turn, on circuits of depth 1 to 5. */
static struct tally try_random_circuits(guint32 seed, size_t count, struct wta_input_set set,
                                        const struct wta_table *points, enum wta_method last) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  struct tally tally = {0};
  for (size_t i = 0; i < count; i++) {
    size_t even_gates = 0;
    g_autoptr(wta_circuit) source = random_circuit(random, (int)(1 + i % 5), i % 3, &even_gates);
    for (enum wta_method method = WTA_METHOD_AUTO; method <= last; method++)
      wta_compilation_free(compile_and_compare(source, &set, method, points, &tally));
    wta_compilation_free(compile_and_compare(source, &set, WTA_METHOD_LAYERS, points, &tally));
  }
  assert_true(tally.refused * 100 <= tally.compiled);
  assert_true(tally.varying * 2 > tally.compiled);
  return tally;
}

static void random_circuits_agree_on_every_boolean_input(void **state) {
  (void)state;
  g_autoptr(wta_table) points = lattice(INPUTS, 0, 2, 1);
  try_random_circuits(1, 3000, (struct wta_input_set){WTA_GRID, 2, NULL}, points,
                      WTA_METHOD_CLAUSES);
}

static void random_circuits_agree_on_a_grid(void **state) {
  (void)state;
  g_autoptr(wta_table) points = lattice(INPUTS, 0, 3, 1);
  try_random_circuits(2, 2000, (struct wta_input_set){WTA_GRID, 3, NULL}, points,
                      WTA_METHOD_COLLAPSE);
}

static void random_circuits_agree_on_integers_of_either_sign(void **state) {
  (void)state;
  g_autoptr(wta_table) points = lattice(INPUTS, -2, 4, 1);
  try_random_circuits(3, 400, (struct wta_input_set){.kind = WTA_INTEGERS}, points,
                      WTA_METHOD_PAIRS);
}

static void random_circuits_agree_on_given_fractions(void **state) {
  (void)state;
  g_autoptr(wta_table) points = lattice(INPUTS, -1, 4, 2);
  try_random_circuits(4, 400, (struct wta_input_set){WTA_POINTS, 0, points}, points,
                      WTA_METHOD_COLLAPSE);
}

static void on_the_reals_and_the_box_they_differ_only_on_the_listed_hyperplanes(void **state) {
  (void)state;
  g_autoptr(wta_table) points = lattice(INPUTS, -1, 4, 2), inside = lattice(INPUTS, 0, 3, 2);
  const struct wta_input_set reals = {.kind = WTA_REALS}, box = {.kind = WTA_BOX};
  assert_true(try_random_circuits(5, 300, reals, points, WTA_METHOD_PAIRS).differing > 0);
  assert_true(try_random_circuits(6, 300, box, inside, WTA_METHOD_PAIRS).differing > 0);
}

static void layered_circuits_take_no_more_gates_than_the_corollary_says(void **state) {
  (void)state;
  g_autoptr(GRand) random = g_rand_new_with_seed(7);
  g_autoptr(wta_table) points = lattice(INPUTS, -1, 3, 2);
  const struct wta_input_set reals = {.kind = WTA_REALS};
  struct tally tally = {0};
  for (int i = 0; i < 500; i++) {
    const size_t depth = 1 + i % 5;
    size_t even_gates = 0;
    g_autoptr(wta_circuit) source = random_circuit(random, (int)depth, false, &even_gates);
    struct wta_compilation *pairs =
        compile_and_compare(source, &reals, WTA_METHOD_PAIRS, points, &tally);
    struct wta_compilation *collapse =
        compile_and_compare(source, &reals, WTA_METHOD_COLLAPSE, points, &tally);
    struct wta_compilation *layers =
        compile_and_compare(source, &reals, WTA_METHOD_LAYERS, points, &tally);
    assert_true(pairs->wta_gates <= even_gates);
    assert_true(wta_circuit_depth(pairs->circuit) <= (depth + 1) / 2);
    assert_true(collapse->wta_gates <= MIN(even_gates, 4 + source->output_count));
    assert_true(wta_circuit_depth(collapse->circuit) <= 2);
    assert_true(layers->wta_gates <= depth && layers->sums <= 2 * source->node_count);
    assert_int_equal(layers->exception_count, 0);
    wta_compilation_free(pairs);
    wta_compilation_free(collapse);
    wta_compilation_free(layers);
  }
}

static void the_way_back_is_exact_even_on_ties(void **state) {
  (void)state;
  g_autoptr(GRand) random = g_rand_new_with_seed(8);
  g_autoptr(wta_table) points = lattice(INPUTS, -1, 3, 2);
  const struct wta_input_set reals = {.kind = WTA_REALS};
  struct tally tally = {0};
  for (int i = 0; i < 400; i++) {
    size_t even_gates = 0;
    g_autoptr(wta_circuit) source = random_circuit(random, 1 + i % 5, false, &even_gates);
    const enum wta_method method = i % 2 ? WTA_METHOD_PAIRS : WTA_METHOD_LAYERS;
    struct wta_compilation *there = wta_compile(source, &reals, method, 0, NULL, NULL);
    struct wta_compilation *back =
        compile_and_compare(there->circuit, &reals, WTA_METHOD_THRESHOLD, points, &tally);
    assert_true(circuit_require_threshold(back->circuit, NULL));
    assert_int_equal(back->exception_count, 0);
    if (there->wta_gates == 1 && method == WTA_METHOD_PAIRS)
      assert_true(back->circuit->node_count <= there->sums);
    if (method == WTA_METHOD_LAYERS) assert_true(back->circuit->node_count <= source->node_count);
    wta_compilation_free(there);
    wta_compilation_free(back);
  }
}

static void a_boolean_table_becomes_one_plain_wta_gate_an_output(void **state) {
  (void)state;
  g_autoptr(GRand) random = g_rand_new_with_seed(9);
  for (size_t i = 0; i < 400; i++) {
    const size_t inputs = 1 + i % 6;
    g_autoptr(wta_table) cube = lattice(inputs, 0, 2, 1), table = wta_table_new(inputs, 2);
    for (size_t r = 0, output = 0; r < cube->rows->len; r++) {
      const uint8_t labels[] = {g_rand_boolean(random), (uint8_t)g_rand_int_range(random, 0, 3)};
      if (i % 5 || g_rand_boolean(random))
        table_add(table, table_row(cube, r)->point, labels, r, &output);
    }
    struct wta_compilation *result = wta_compile_table(table, 0, NULL, NULL);
    assert_natural_sums(result);
    assert_true(result->wta_gates == 2 && result->k[0] == 1 && result->k[1] == 1);
    for (size_t r = 0; r < table->rows->len; r++) {
      const struct row *row = table_row(table, r);
      const unsigned got = outputs_at(result->circuit, row->point);
      for (size_t o = 0; o < 2; o++)
        if (row->labels[o] != WTA_DONT_CARE) assert_int_equal(got >> o & 1, row->labels[o]);
    }
    wta_compilation_free(result);
  }
}

static void the_verifier_confirms_results_off_their_hyperplanes(void **state) {
  (void)state;
  g_autoptr(GRand) random = g_rand_new_with_seed(11);
  const struct wta_input_set sets[] = {{.kind = WTA_REALS}, {.kind = WTA_BOX}, {WTA_GRID, 9, NULL}};
  for (int i = 0; i < 300; i++) {
    size_t even_gates = 0;
    g_autoptr(wta_circuit) source = random_circuit(random, 1 + i % 4, i % 5 == 0, &even_gates);
    struct wta_compilation *result =
        wta_compile(source, &sets[i % 3], WTA_METHOD_PAIRS, 600, NULL, NULL);
    assert_true(result && result->checked);
    wta_compilation_free(result);
  }
}

static struct wta_circuit *parse(const char *text) {
  return wta_circuit_parse(text, strlen(text), "text", 0, NULL);
}

static void masking_hides_a_difference_on_a_hyperplane_and_no_other(void **state) {
  (void)state;
  g_autoptr(wta_circuit) open = parse("inputs x\ng = 3 x >= 1\ny = -g >= 0\noutputs y");
  g_autoptr(wta_circuit) closed = parse("inputs x\ny = 3 x <= 1\noutputs y");
  g_autoptr(wta_circuit) moved = parse("inputs x\ny = 3 x <= 1.001\noutputs y");
  g_autoptr(owned_plan) plan = plan_new(open, NULL);
  plan->exceptional[1] = true;
  g_autoptr(wta_circuit) source = mask_exceptions(plan, open);
  g_autoptr(wta_circuit) right = mask_exceptions(plan, closed),
                         wrong = mask_exceptions(plan, moved);
  const struct wta_input_set reals = {.kind = WTA_REALS};
  struct wta_verdict *same = wta_equal(source, right, &reals, NULL, NULL);
  struct wta_verdict *different = wta_equal(source, wrong, &reals, NULL, NULL);
  assert_int_equal(same->status, WTA_VERDICT_CORRECT);
  assert_int_equal(different->status, WTA_VERDICT_WRONG);
  wta_verdict_free(same);
  wta_verdict_free(different);
}

static void a_spent_budget_stops_it(void **state) {
  (void)state;
  g_autoptr(GRand) random = g_rand_new_with_seed(10);
  size_t even_gates = 0;
  g_autoptr(wta_circuit) source = random_circuit(random, 2, false, &even_gates);
  struct wta_budget *budget = wta_budget_new(0);
  wta_budget_cancel(budget);
  struct wta_error error;
  const struct wta_input_set reals = {.kind = WTA_REALS};
  assert_null(wta_compile(source, &reals, WTA_METHOD_AUTO, 0, budget, &error));
  assert_int_equal(error.kind, WTA_ERROR_STOPPED);
  wta_budget_free(budget);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(random_circuits_agree_on_every_boolean_input),
      cmocka_unit_test(random_circuits_agree_on_a_grid),
      cmocka_unit_test(random_circuits_agree_on_integers_of_either_sign),
      cmocka_unit_test(random_circuits_agree_on_given_fractions),
      cmocka_unit_test(on_the_reals_and_the_box_they_differ_only_on_the_listed_hyperplanes),
      cmocka_unit_test(layered_circuits_take_no_more_gates_than_the_corollary_says),
      cmocka_unit_test(the_way_back_is_exact_even_on_ties),
      cmocka_unit_test(a_boolean_table_becomes_one_plain_wta_gate_an_output),
      cmocka_unit_test(the_verifier_confirms_results_off_their_hyperplanes),
      cmocka_unit_test(masking_hides_a_difference_on_a_hyperplane_and_no_other),
      cmocka_unit_test(a_spent_budget_stops_it),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
