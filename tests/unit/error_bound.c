#include "approx/bound.h"
#include "support/testing.h"

#include <math.h>

/* The largest error at random points and corners, from the model's evaluator and libm. */
static double sampled_error(const struct wta_circuit *circuit, const struct wta_target *target,
                            double (*function)(double, double), GRand *random) {
  fmpq *values = _fmpq_vec_init(circuit->signals);
  double largest = 0;
  for (int p = 0; p < 40; p++) {
    for (int i = 0; i < 2; i++)
      fmpq_set_si(&values[i], p < 4 ? 1024 * (p >> i & 1) : g_rand_int_range(random, 0, 1025),
                  1024);
    target_from_cube(values, target, values);
    circuit_eval(circuit, values);
    const double wanted = function(fmpq_get_d(&values[0]), fmpq_get_d(&values[1]));
    largest = fmax(largest, fabs(fmpq_get_d(&values[circuit->outputs[0]]) - wanted));
  }
  _fmpq_vec_clear(values, circuit->signals);
  return largest;
}

/* With eps = 1 and no tightening the bound comes from a single box, so each box is tested alone. */
static void check_boxes(const char *text, double (*function)(double, double), const char *warp) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(wta_target) target = wta_target_parse(text, "0:1,0:1", NULL, NULL);
  mpq_t eps;
  mpq_init(eps);
  mpq_set_ui(eps, 1, 20);
  struct wta_approx *approx = wta_approximate(target, eps, warp, NULL, NULL);
  assert_int_equal(approx->status, WTA_APPROX_WITHIN);
  int sharp = 0;
  for (int trial = 0; trial < 300; trial++) {
    for (int i = 0; i < 2; i++) {
      const int width = 4 << g_rand_int_range(random, 0, 8);
      fmpq_set_si(&target->width[i], width, 1000);
      fmpq_set_si(&target->low[i], g_rand_int_range(random, 0, 1001 - width), 1000);
    }
    g_autoptr(staircase_t) stairs = staircase_new(approx->circuit, target, NULL);
    g_auto(verdict_t) verdict =
        bound_error(stairs, target, &RATIONAL(1), (struct effort){.boxes = 100});
    assert_int_equal(verdict.status, WTA_APPROX_WITHIN);
    const double sampled = sampled_error(approx->circuit, target, function, random);
    assert_true(sampled <= fmpq_get_d(&verdict.bound));
    assert_true(sampled <= mpq_get_d(approx->error));
    sharp += sampled > 0.9 * fmpq_get_d(&verdict.bound);
  }
  assert_true(sharp > 30);
  wta_approx_free(approx);
  mpq_clear(eps);
}

static double product(double x, double y) { return x * y; }
static double kink(double x, double y) { return fabs(x - y); }
static double wave(double x, double y) { return (1 + sin(5 * x - 2 * y)) / 2; }

static void the_bound_on_any_box_is_above_the_errors_in_it(void **state) {
  (void)state;
  check_boxes("x y", product, "linear");
  check_boxes("abs(x - y)", kink, "smoothstep");
  check_boxes("(1 + sin(5x - 2y))/2", wave, "0:0, 1/3:2/3, 1:1");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_bound_on_any_box_is_above_the_errors_in_it),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
