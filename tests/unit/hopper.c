#include "search/hopper.h"
#include "search/blur.h"
#include "search/realize.h"
#include "support/testing.h"
#include "wta/verify.h"

#include <math.h>

static struct wta_problem grid(size_t n, size_t k, uint64_t values) {
  return (struct wta_problem){.n = n, .k = k, .inputs = {.kind = WTA_GRID, .values = values}};
}

static struct question *listed(const struct wta_problem *problem) {
  struct question *question = question_new(problem, NULL);
  assert_true(question_list_points(question, NULL));
  return question;
}

/* That the gates from g on are all right, straight from the definition. */
static double chance_from(const struct blur *blur, const double *weights, uint32_t point,
                          double *signals, size_t g) {
  if (g == blur->plan->size) return 1;
  const size_t own = blur->pool->inputs + 1 + g;
  const output_set outputs = blur->plan->gates[g].outputs;
  const int label = pool_label(blur->pool, point, outputs);
  double sum = 0, chance = 0;
  for (size_t j = 0; j < own; j++) sum += weights[g * blur->width + j] * signals[j];
  for (int value = -1; value <= 1; value += 2) {
    if (value == -label) continue;
    signals[own] = value;
    chance += chance_from(blur, weights, point, signals, g + 1) / (1 + exp(-value * sum));
  }
  return chance;
}

static double loss_by_definition(const struct blur *blur, const double *weights) {
  const struct pool *pool = blur->pool;
  g_autoptr(GArray) points = pool_close_races(pool);
  double loss = 0, signals[MOST_BLURRED_WEIGHTS] = {0};
  for (size_t i = 0; i < points->len; i++) {
    const uint32_t point = g_array_index(points, uint32_t, i);
    for (size_t j = 0; j < pool->inputs; j++)
      signals[j] = pool->columns[j * pool->stride + point] - pool->reach / 2;
    signals[pool->inputs] = 1;
    loss -= log(chance_from(blur, weights, point, signals, 0));
  }
  return loss;
}

static void the_loss_and_its_gradient_follow_the_definition(void **state) {
  (void)state;
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (size_t k = 1; k <= 2; k++) {
    const struct wta_problem problem = grid(4, k, 4);
    struct question *question = listed(&problem);
    struct plan plan = {0};
    for (uint8_t g = 0; g < 5; g++)
      plan_take(&plan, (struct step){g == 1 || g == 4 ? STEP_OUTPUT : STEP_HIDDEN, g / 4, false});
    struct blur *blur = blur_new(question, &plan, random);
    double weights[MOST_BLURRED_WEIGHTS] = {0}, gradient[MOST_BLURRED_WEIGHTS];
    for (size_t w = 0; w < blur->size; w++)
      if (blur->reads[w]) weights[w] = g_rand_double_range(random, -1, 1);
    const double loss = loss_by_definition(blur, weights), nudge = 1e-6;
    assert_true(fabs(blur_loss(blur, weights, gradient) - loss) < 1e-3 * loss);
    for (size_t w = 0; w < blur->size; w++) {
      weights[w] += nudge;
      const double slope = blur->reads[w] ? (loss_by_definition(blur, weights) - loss) / nudge : 0;
      assert_true(fabs(gradient[w] - slope) < 0.02);
      weights[w] -= nudge;
    }
    blur_free(blur);
    question_free(question);
  }
}

static bool hops_to_a_correct_circuit(struct wta_problem problem, size_t gates, uint64_t effort) {
  struct question *question = listed(&problem);
  struct plan plan;
  assert_true(plan_first_complete(question, gates, &plan));
  struct hopper *hopper = hopper_new(question, &plan, 1, NULL);
  const fmpz_mat_struct *weights = hopper_run(hopper, effort);
  if (weights) {
    g_autoptr(wta_circuit) circuit = realize(question, &plan, weights);
    struct wta_verdict *verdict = wta_verify(circuit, &problem, NULL, NULL);
    assert_int_equal(verdict->status, WTA_VERDICT_CORRECT);
    assert_true(wta_circuit_gates(circuit) <= gates);
    wta_verdict_free(verdict);
  }
  hopper_free(hopper);
  question_free(question);
  return weights;
}

static void hopping_finds_circuits_of_the_known_least_sizes(void **state) {
  (void)state;
  assert_true(hops_to_a_correct_circuit(grid(4, 1, 7), 6, 100000000));
  assert_true(hops_to_a_correct_circuit(grid(5, 1, 6), 8, 100000000));
  assert_true(hops_to_a_correct_circuit(grid(4, 2, 6), 6, 100000000));
}

static void hopping_gives_up_on_a_size_that_is_just_too_small(void **state) {
  (void)state;
  assert_false(hops_to_a_correct_circuit(grid(4, 1, 8), 6, 500000));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_loss_and_its_gradient_follow_the_definition),
      cmocka_unit_test(hopping_finds_circuits_of_the_known_least_sizes),
      cmocka_unit_test(hopping_gives_up_on_a_size_that_is_just_too_small),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
