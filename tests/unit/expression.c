#include "approx/affine.h"
#include "model/interval.h"
#include "support/testing.h"

#include <math.h>

static void assert_reads_as(const char *text, size_t variables, const char *wanted) {
  g_autoptr(expression_t) expression = expression_parse(text, NULL);
  assert_non_null(expression);
  assert_int_equal(expression->variables, variables);
  const struct interval point[] = {{RATIONAL(2), RATIONAL(2)},
                                   {RATIONAL(3), RATIONAL(3)},
                                   {RATIONAL(5), RATIONAL(5)},
                                   {RATIONAL(-7), RATIONAL(-7)}};
  struct interval *value = intervals_new(1);
  const struct step *culprit = NULL;
  assert_int_equal(expression_range(expression, point, value, &culprit), DEFINED);
  assert_true(fmpq_equal(&value->low, &value->high));
  g_autofree char *found = fmpq_get_str(NULL, 10, &value->low);
  assert_string_equal(found, wanted);
  intervals_free(value, 1);
}

static void operators_bind_as_in_mathematics(void **state) {
  (void)state;
  assert_reads_as("-x^2", 1, "-4");
  assert_reads_as("2^3^2", 0, "512");
  assert_reads_as("x - y - z", 3, "-6");
  assert_reads_as("x / y / z", 3, "2/15");
  assert_reads_as("2x y^2 + 1", 2, "37");
  assert_reads_as("x -y", 2, "-1");
  assert_reads_as("X**-2 * --3", 1, "3/4");
  assert_reads_as("w^(6/3) + w^2^2", 4, "2450");
  assert_reads_as("(z1 + 1)(z2 - .5)", 2, "15/2");
  assert_reads_as("1e-2 x3", 3, "1/20");
  assert_reads_as("min(x, y, w) + max(x, y) + abs(w)", 4, "3");
  assert_reads_as("z", 1, "2");
  assert_reads_as("y + z", 3, "8");
}

static void assert_refused(const char *text, const char *reason) {
  struct wta_error error;
  assert_null(expression_parse(text, &error));
  if (!strstr(error.message, reason)) fail_msg("%s", error.message);
}

static void bad_text_is_refused_with_its_column(void **state) {
  (void)state;
  assert_refused("x +", "column 4: expected a number");
  assert_refused("(x", "column 3: expected ')'");
  assert_refused("x)", "column 2: this ')' closes nothing");
  assert_refused("x 2", "column 3: expected one of");
  assert_refused("1/2x", "ambiguous");
  assert_refused("sin x", "expected '('");
  assert_refused("min(x)", "two or more");
  assert_refused("1 + z5", "column 5: 'z5' is not known");
  assert_refused("x z1", "mixes two ways");
  assert_refused("x^10001", "at most 10000");
  assert_refused("x^-1e30", "at most 10000");
  assert_refused("1e9999", "column 1: the exponent");
}

static void nesting_and_size_are_limited(void **state) {
  (void)state;
  static const char *const openers[] = {"(", "sin(", "x^", "-(", "min(x,"};
  for (size_t o = 0; o < G_N_ELEMENTS(openers); o++) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (int depth = 0; depth <= WTA_MAX_NESTING; depth++) g_string_append(text, openers[o]);
    assert_refused(text->str, "nests more than 100");
  }
  g_autofree char *signs = g_strnfill(WTA_MAX_EXPRESSION + 1, '-');
  assert_refused(signs, "at most 4096 characters");
  signs[WTA_MAX_EXPRESSION] = 'x';
  assert_reads_as(signs + 1, 1, "-2");
}

enum { POINTS = 6 };

/* A random expression, with what libm makes of it at some points; NaN where it is ill-conditioned,
 * overflows or has no value. */
struct formula {
  char *text;
  long double value[POINTS];
};

static long double square(long double x) { return x * x; }
static long double cube(long double x) { return x * x * x; }
static long double add(long double a, long double b) { return a + b; }
static long double subtract(long double a, long double b) { return a - b; }
static long double multiply(long double a, long double b) { return a * b; }
static long double divide(long double a, long double b) { return a / b; }
static long double power(long double a, long double b) { return a > 0 ? powl(a, b) : NAN; }

static const struct {
  const char *before, *between, *after;
  long double (*unary)(long double), (*binary)(long double, long double);
} operations[] = {
    {"abs(", "", ")", fabsl, NULL},    {"sqrt(", "", ")", sqrtl, NULL},
    {"exp(", "", ")", expl, NULL},     {"log(", "", ")", logl, NULL},
    {"sin(", "", ")", sinl, NULL},     {"cos(", "", ")", cosl, NULL},
    {"tan(", "", ")", tanl, NULL},     {"asin(", "", ")", asinl, NULL},
    {"acos(", "", ")", acosl, NULL},   {"atan(", "", ")", atanl, NULL},
    {"sinh(", "", ")", sinhl, NULL},   {"cosh(", "", ")", coshl, NULL},
    {"tanh(", "", ")", tanhl, NULL},   {"(", "", ")^2", square, NULL},
    {"(", "", ")^3", cube, NULL},      {"(", ")+(", ")", NULL, add},
    {"(", ")-(", ")", NULL, subtract}, {"(", ")*(", ")", NULL, multiply},
    {"(", ")/(", ")", NULL, divide},   {"(", ")^(", ")", NULL, power},
    {"min(", ",", ")", NULL, fminl},   {"max(", ",", ")", NULL, fmaxl},
};

static struct formula random_formula(GRand *random, int depth, double points[POINTS][2]) {
  struct formula formula = {0};
  if (depth == 0) {
    const int leaf = g_rand_int_range(random, 0, 5), quarters = g_rand_int_range(random, -7, 8);
    formula.text = leaf < 4 ? g_strdup(leaf % 2 ? "y" : "x") : g_strdup_printf("%d/4", quarters);
    for (int p = 0; p < POINTS; p++)
      formula.value[p] = leaf < 4 ? points[p][leaf % 2] : quarters / 4.0;
    return formula;
  }
  const int o = g_rand_int_range(random, 0, G_N_ELEMENTS(operations));
  const struct formula a = random_formula(random, depth - 1, points);
  const struct formula b = random_formula(random, g_rand_int_range(random, 0, depth), points);
  formula.text = g_strconcat(operations[o].before, a.text, operations[o].between,
                             operations[o].unary ? "" : b.text, operations[o].after, NULL);
  for (int p = 0; p < POINTS; p++) {
    const long double value = operations[o].unary ? operations[o].unary(a.value[p])
                                                  : operations[o].binary(a.value[p], b.value[p]);
    const bool tame = fabsl(value) < 1e3 && !isnan(a.value[p] + b.value[p]);
    formula.value[p] = tame ? value : NAN;
  }
  g_free(a.text);
  g_free(b.text);
  return formula;
}

static void both_enclosures_hold_what_libm_computes(void **state) {
  (void)state;
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  const double noise = 1e-8;
  int forms = 0, ranges = 0;
  arb_ptr middle = _arb_vec_init(2), radius = _arb_vec_init(2);
  struct interval *box = intervals_new(3), *range = &box[2];
  for (int trial = 0; trial < 20000; trial++) {
    double t[POINTS][2], points[POINTS][2];
    for (int i = 0; i < 2; i++) {
      const slong at = g_rand_int_range(random, -8, 9) * 1024,
                  size = 1 << g_rand_int_range(random, 0, 14);
      arb_set_d(&middle[i], (double)at / 4096);
      arb_set_d(&radius[i], (double)size / 4096);
      fmpq_set_si(&box[i].low, at - size, 4096);
      fmpq_set_si(&box[i].high, at + size, 4096);
      for (int p = 0; p < POINTS; p++) {
        t[p][i] = p < 4 ? 2 * (p >> i & 1) - 1 : g_rand_int_range(random, -64, 65) / 64.0;
        points[p][i] = ((double)at + t[p][i] * (double)size) / 4096;
      }
    }
    const struct formula formula = random_formula(random, 1 + trial % 3, points);
    g_autoptr(expression_t) expression = expression_parse(formula.text, NULL);
    g_autoptr(affine_t) affine = affine_new(expression);
    const struct form *form = affine_eval(affine, middle, radius);
    const struct step *culprit = NULL;
    const enum definedness found = expression_range(expression, box, range, &culprit);
    for (int p = 0; p < POINTS; p++) {
      const double value = (double)formula.value[p];
      if (isnan(value)) continue;
      double off = value - ball_middle(form->centre), allowed = mag_get_d(arb_radref(form->centre));
      for (int i = 0; i < 2; i++) {
        off -= ball_middle(&form->slope[i]) * t[p][i];
        allowed += mag_get_d(arb_radref(&form->slope[i])) * fabs(t[p][i]);
      }
      forms += allowed < 0.01;
      ranges += found == DEFINED;
      if (fabs(off) > allowed * (1 + noise) + noise || found == UNDEFINED ||
          (found == DEFINED &&
           (value < fmpq_get_d(&range->low) - noise || value > fmpq_get_d(&range->high) + noise)))
        fail_msg("%s at %g, %g is %g", formula.text, points[p][0], points[p][1], value);
    }
    g_free(formula.text);
  }
  assert_true(forms > 40000 && ranges > 60000);
  _arb_vec_clear(middle, 2);
  _arb_vec_clear(radius, 2);
  intervals_free(box, 3);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(operators_bind_as_in_mathematics),
      cmocka_unit_test(bad_text_is_refused_with_its_column),
      cmocka_unit_test(nesting_and_size_are_limited),
      cmocka_unit_test(both_enclosures_hold_what_libm_computes),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
