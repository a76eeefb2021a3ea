#include "model/warp.h"

#include "model/interval.h"
#include "model/number.h"

#include <flint/fmpz_poly.h>
#include <flint/fmpz_poly_factor.h>
#include <flint/fmpz_poly_q.h>
#include <flint/qqbar.h>

struct warp {
  char *text;
  fmpz_poly_q_t ratio; /* used where there are no breakpoints */
  size_t breakpoints;
  fmpq *arguments, *values; /* both rise strictly from 0 to 1 */
};

static const struct {
  const char *name, *formula;
} named[] = {
    {"linear", "t"},
    {"quadratic", "t^2"},
    {"cubic", "t^3"},
    {"smoothstep", "t^2 (3 - 2t)"},
    {"hill", "t^2 / (t^2 + (1 - t)^2)"},
    {"saturating", "2t / (1 + t)"},
};

static bool read_breakpoints(struct warp *warp, struct wta_error *error) {
  g_auto(GStrv) pairs = g_strsplit(warp->text, ",", -1);
  const size_t n = warp->breakpoints = g_strv_length(pairs);
  fmpq *t = warp->arguments = _fmpq_vec_init(n), *g = warp->values = _fmpq_vec_init(n);
  for (size_t i = 0; i < n; i++) {
    g_auto(GStrv) pair = g_strsplit(g_strstrip(pairs[i]), ":", -1);
    if (g_strv_length(pair) != 2)
      return REFUSE(error, "breakpoint %zu is not of the form t:g, as in 0:0, 1/2:1/4, 1:1", i + 1);
    if (!number_parse(pair[0], &t[i], error) || !number_parse(pair[1], &g[i], error)) return false;
    if (i > 0 && fmpq_cmp(&t[i], &t[i - 1]) <= 0)
      return REFUSE(error, "breakpoint %zu is not to the right of the one before it", i + 1);
    if (i > 0 && fmpq_cmp(&g[i], &g[i - 1]) <= 0)
      return REFUSE(error, "it does not rise before breakpoint %zu, and a warp increases strictly",
                    i + 1);
  }
  return (fmpq_is_zero(t) && fmpq_is_zero(g) && fmpq_is_one(&t[n - 1]) && fmpq_is_one(&g[n - 1])) ||
         REFUSE(error, "the breakpoints must begin with 0:0 and end with 1:1");
}

/* Refuses a formula that is provably not `end` at `end`. It need not be a ratio of polynomials, so
 * that a sigmoid is turned down for what is really wrong with it. */
static bool check_end(const struct expression *formula, slong end, struct wta_error *error) {
  const struct interval point = {RATIONAL(end), RATIONAL(end)};
  struct interval *value = intervals_new(1);
  const struct step *culprit = NULL;
  const enum definedness found = expression_range(formula, &point, value, &culprit);
  const bool misses = fmpq_cmp_si(&value->low, end) > 0 || fmpq_cmp_si(&value->high, end) < 0;
  const double shown = fmpq_get_d(&value->low);
  intervals_free(value, 1);
  if (found == UNDEFINED) return REFUSE(error, "it is undefined at %ld", end);
  return found == DOUBTFUL || !misses ||
         REFUSE(error, "it is %.6g at %ld, and a warp is exactly 0 at 0 and exactly 1 at 1", shown,
                end);
}

static bool fits(const fmpz_poly_q_t f, ulong power) {
  const slong degree = MAX(fmpz_poly_degree(f->num), fmpz_poly_degree(f->den));
  const slong bits = MAX(labs(fmpz_poly_max_bits(f->num)), labs(fmpz_poly_max_bits(f->den)));
  return degree * power <= WTA_MAX_WARP_DEGREE && bits * power <= WTA_MAX_WARP_BITS;
}

static bool take_step(fmpz_poly_q_struct *r, const struct step *step,
                      const fmpz_poly_q_struct *values, struct wta_error *error) {
  const fmpz_poly_q_struct *a = &values[step->left], *b = &values[step->right];
  bool small = true;
  switch (step->operation) {
  case OP_NUMBER:
    fmpz_poly_set_fmpz(r->num, &step->number.num);
    fmpz_poly_set_fmpz(r->den, &step->number.den);
    break;
  case OP_VARIABLE: fmpz_poly_set_coeff_si(r->num, 1, 1); break;
  case OP_ADD: fmpz_poly_q_add(r, a, b); break;
  case OP_SUBTRACT: fmpz_poly_q_sub(r, a, b); break;
  case OP_MULTIPLY: fmpz_poly_q_mul(r, a, b); break;
  case OP_DIVIDE:
    if (fmpz_poly_q_is_zero(b)) return REFUSE(error, "it divides by zero");
    fmpz_poly_q_div(r, a, b);
    break;
  case OP_NATURAL_POWER:
    small = fits(a, step->integer);
    if (small) fmpz_poly_q_pow(r, a, step->integer);
    break;
  default:
    return REFUSE(error, "circuits are evaluated exactly, so a warp must be a ratio of polynomials "
                         "with rational coefficients, or breakpoints such as 0:0, 1/2:1/4, 1:1");
  }
  return (small && fits(r, 1)) ||
         REFUSE(error, "a warp may have degree at most %d, and coefficients of at most %d bits",
                WTA_MAX_WARP_DEGREE, WTA_MAX_WARP_BITS);
}

static bool to_ratio(fmpz_poly_q_t ratio, const struct expression *formula,
                     struct wta_error *error) {
  g_autofree fmpz_poly_q_struct *values = g_new(fmpz_poly_q_struct, formula->size);
  for (size_t s = 0; s < formula->size; s++) fmpz_poly_q_init(&values[s]);
  bool ok = true;
  for (size_t s = 0; ok && s < formula->size; s++)
    ok = take_step(&values[s], &formula->steps[s], values, error);
  fmpz_poly_q_swap(ratio, &values[formula->size - 1]);
  for (size_t s = 0; s < formula->size; s++) fmpz_poly_q_clear(&values[s]);
  return ok;
}

/* Decides, with algebraic numbers, whether f has a root strictly between 0 and 1; with
 * `crossing`, one where it changes sign. `near` is for messages. */
static bool has_inner_root(const fmpz_poly_t f, bool crossing, double *near) {
  fmpz_poly_factor_t factors;
  qqbar_t one;
  fmpz_poly_factor_init(factors);
  qqbar_init(one);
  qqbar_one(one);
  fmpz_poly_factor(factors, f);
  bool found = false;
  for (slong i = 0; !found && i < factors->num; i++) {
    if (crossing && factors->exp[i] % 2 == 0) continue;
    const slong degree = fmpz_poly_degree(&factors->p[i]);
    qqbar_ptr roots = _qqbar_vec_init(degree);
    qqbar_roots_fmpz_poly(roots, &factors->p[i], QQBAR_ROOTS_IRREDUCIBLE | QQBAR_ROOTS_UNSORTED);
    for (qqbar_ptr root = roots; !found && root < roots + degree; root++) {
      found = qqbar_is_real(root) && qqbar_sgn_re(root) > 0 && qqbar_cmp_re(root, one) < 0;
      *near = arf_get_d(arb_midref(acb_realref(QQBAR_ENCLOSURE(root))), ARF_RND_NEAR);
    }
    _qqbar_vec_clear(roots, degree);
  }
  qqbar_clear(one);
  fmpz_poly_factor_clear(factors);
  return found;
}

static bool fixes(const fmpz_poly_q_t g, slong end) {
  g_auto(fmpq) value = RATIONAL(0);
  return fmpz_poly_q_evaluate_fmpq(&value, g, &RATIONAL(end)) == 0 && fmpq_equal_si(&value, end);
}

/* A ratio that goes from 0 to 1 without a pole increases strictly iff its slope keeps its sign. */
static bool check_ratio(const fmpz_poly_q_t g, struct wta_error *error) {
  double near = 0;
  if (!fixes(g, 0) || !fixes(g, 1))
    return REFUSE(error, "a warp is exactly 0 at 0 and exactly 1 at 1, and this is not");
  if (has_inner_root(g->den, false, &near))
    return REFUSE(error, "it has a pole near %.6g, and a warp is continuous", near);
  fmpz_poly_q_t slope;
  fmpz_poly_q_init(slope);
  fmpz_poly_q_derivative(slope, g);
  const bool turns = has_inner_root(slope->num, true, &near);
  fmpz_poly_q_clear(slope);
  return !turns ||
         REFUSE(error, "it turns round near %.6g, and a warp increases strictly from 0 to 1", near);
}

static bool read_formula(struct warp *warp, const char *text, struct wta_error *error) {
  g_autoptr(expression_t) formula = expression_parse(text, error);
  if (!formula) return false;
  if (formula->variables > 1) return REFUSE(error, "a warp has one variable; call it t");
  return check_end(formula, 0, error) && check_end(formula, 1, error) &&
         to_ratio(warp->ratio, formula, error) && check_ratio(warp->ratio, error);
}

bool warp_is_named(const struct warp *warp) {
  for (const char *c = warp->text; *c; c++)
    if (!g_ascii_isalpha(*c)) return false;
  return strlen(warp->text) > 1;
}

static bool read_warp(struct warp *warp, struct wta_error *error) {
  if (strlen(warp->text) > WTA_MAX_EXPRESSION)
    return REFUSE(error, "a warp may have at most %d characters", WTA_MAX_EXPRESSION);
  if (strchr(warp->text, ':')) return read_breakpoints(warp, error);
  if (!warp_is_named(warp)) return read_formula(warp, warp->text, error);
  for (size_t i = 0; i < G_N_ELEMENTS(named); i++)
    if (g_str_equal(warp->text, named[i].name)) return read_formula(warp, named[i].formula, error);
  if (g_str_equal(warp->text, "logistic") || g_str_equal(warp->text, "sigmoid"))
    return REFUSE(error, "the logistic function never reaches 0 or 1, and a warp is exactly 0 at 0 "
                         "and exactly 1 at 1; 'hill' and 'smoothstep' are S-shaped warps");
  return REFUSE(error, "the names are linear, quadratic, cubic, smoothstep, hill and saturating; "
                       "or give a formula in t, or breakpoints such as 0:0, 1/2:1/4, 1:1");
}

struct warp *warp_parse(const char *text, struct wta_error *error) {
  g_autoptr(warp_t) result = g_atomic_rc_box_new0(struct warp);
  result->text = g_strstrip(g_strdelimit(g_ascii_strdown(text, -1), "\t\n\v\f\r", ' '));
  fmpz_poly_q_init(result->ratio);
  if (read_warp(result, error)) return g_steal_pointer(&result);
  error_prefix(error, "'%.60s' is not a warp: ", result->text);
  return NULL;
}

static void clear(void *data) {
  struct warp *warp = data;
  g_free(warp->text);
  fmpz_poly_q_clear(warp->ratio);
  if (!warp->breakpoints) return;
  _fmpq_vec_clear(warp->arguments, warp->breakpoints);
  _fmpq_vec_clear(warp->values, warp->breakpoints);
}

struct warp *warp_ref(struct warp *warp) {
  return g_atomic_rc_box_acquire(warp);
}

void warp_unref(struct warp *warp) {
  if (warp) g_atomic_rc_box_release_full(warp, clear);
}

const char *warp_text(const struct warp *warp) { return warp->text; }

static void interpolate(fmpq *value, const struct warp *warp, const fmpq *t) {
  size_t left = 0, right = warp->breakpoints - 1;
  while (right - left > 1) {
    const size_t middle = (left + right) / 2;
    *(fmpq_cmp(t, &warp->arguments[middle]) < 0 ? &right : &left) = middle;
  }
  g_auto(fmpq) run = RATIONAL(0), rise = RATIONAL(0);
  fmpq_sub(&run, &warp->arguments[right], &warp->arguments[left]);
  fmpq_sub(&rise, &warp->values[right], &warp->values[left]);
  fmpq_sub(value, t, &warp->arguments[left]);
  fmpq_mul(value, value, &rise);
  fmpq_div(value, value, &run);
  fmpq_add(value, value, &warp->values[left]);
}

void warp_eval(fmpq *value, const struct warp *warp, const fmpq *t) {
  g_auto(fmpq) result = RATIONAL(0);
  if (fmpq_cmp_si(t, 1) >= 0)
    fmpq_one(&result);
  else if (fmpq_sgn(t) > 0 && warp->breakpoints)
    interpolate(&result, warp, t);
  else if (fmpq_sgn(t) > 0)
    fmpz_poly_q_evaluate_fmpq(&result, warp->ratio, t);
  fmpq_swap(value, &result);
}

void warp_at_rank(fmpq *value, const struct warp *warp, size_t rank, size_t n, size_t k) {
  fmpq_set_si(value, 2 * (slong)rank - (slong)n, 2 * k);
  warp_eval(value, warp, value);
}
