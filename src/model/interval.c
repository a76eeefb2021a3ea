#include "model/interval.h"

#include <flint/arb.h>

enum {
  PRECISION = 128,
  EXACT_BITS = 2048, /* longer numbers are rounded, and those beyond 2^EXACT_BITS given up */
};

typedef void arb_function(arb_ptr result, arb_srcptr argument, slong precision);

struct interval *intervals_new(size_t size) {
  struct interval *intervals = g_new(struct interval, size);
  for (size_t i = 0; i < size; i++) intervals[i] = (struct interval){RATIONAL(0), RATIONAL(0)};
  return intervals;
}

static void clear(struct interval *interval) {
  fmpq_clear(&interval->low);
  fmpq_clear(&interval->high);
}

void intervals_free(struct interval *intervals, size_t size) {
  for (size_t i = 0; intervals && i < size; i++) clear(&intervals[i]);
  g_free(intervals);
}

typedef struct interval interval_t;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(interval_t, clear)

static void set(struct interval *r, const fmpq *low, const fmpq *high) {
  fmpq_set(&r->low, low);
  fmpq_set(&r->high, high);
}

static const fmpq *lesser(const fmpq *a, const fmpq *b) { return fmpq_cmp(a, b) <= 0 ? a : b; }
static const fmpq *greater(const fmpq *a, const fmpq *b) { return fmpq_cmp(a, b) >= 0 ? a : b; }

/* Widens `r` to hold `part`, or for the first part sets it. */
static void include(struct interval *r, const struct interval *part, bool first) {
  set(r, first ? &part->low : lesser(&r->low, &part->low),
      first ? &part->high : greater(&r->high, &part->high));
}

static void to_ball(arb_t ball, const struct interval *a) {
  arb_t high;
  arb_init(high);
  arb_set_fmpq(ball, &a->low, PRECISION);
  arb_set_fmpq(high, &a->high, PRECISION);
  arb_union(ball, ball, high, PRECISION);
  arb_clear(high);
}

static bool from_ball(struct interval *r, const arb_t ball) {
  mag_t size;
  arf_t end;
  mag_init(size);
  arf_init(end);
  arb_get_mag(size, ball);
  const bool held = mag_cmp_2exp_si(size, EXACT_BITS) < 0;
  if (!mag_is_zero(size) && mag_cmp_2exp_si(size, -EXACT_BITS) < 0) {
    fmpq_set_si(&r->low, arb_is_nonnegative(ball) ? 0 : -1, 1);
    fmpq_set_si(&r->high, arb_is_nonpositive(ball) ? 0 : 1, 1);
    fmpq_div_2exp(&r->low, &r->low, EXACT_BITS);
    fmpq_div_2exp(&r->high, &r->high, EXACT_BITS);
  } else if (held) {
    arb_get_lbound_arf(end, ball, PRECISION);
    arf_get_fmpq(&r->low, end);
    arb_get_ubound_arf(end, ball, PRECISION);
    arf_get_fmpq(&r->high, end);
  }
  mag_clear(size);
  arf_clear(end);
  return held;
}

/* Sets `r` to hold f on all of `a`, in one call to Arb. */
static bool apply(struct interval *r, arb_function *f, const struct interval *a) {
  arb_t ball;
  arb_init(ball);
  to_ball(ball, a);
  f(ball, ball, PRECISION);
  const bool held = from_ball(r, ball);
  arb_clear(ball);
  return held;
}

/* For an increasing f. `r` and `a` may be the same. */
static enum definedness increasing(struct interval *r, arb_function *f, const struct interval *a) {
  g_auto(interval_t) part = {RATIONAL(0), RATIONAL(0)};
  if (!apply(&part, f, &(struct interval){a->high, a->high}) ||
      !apply(r, f, &(struct interval){a->low, a->low}))
    return DOUBTFUL;
  fmpq_set(&r->high, &part.high);
  return DEFINED;
}

static bool holds_zero(const struct interval *a) {
  return fmpq_cmp_si(&a->low, 0) <= 0 && fmpq_cmp_si(&a->high, 0) >= 0;
}

/* The sine or the cosine; `other` is the one that f is not, and so vanishes where f turns. Between
 * turns the two ends bound f, which keeps sin from going below 0 on an interval that starts at 0.
 */
static enum definedness wave(struct interval *r, arb_function *f, arb_function *other,
                             const struct interval *a) {
  g_auto(interval_t) part = {RATIONAL(0), RATIONAL(0)};
  if (!apply(&part, other, a)) return DOUBTFUL;
  if (holds_zero(&part)) {
    if (!apply(r, f, a)) return DOUBTFUL;
  } else {
    if (!apply(r, f, &(struct interval){a->low, a->low}) ||
        !apply(&part, f, &(struct interval){a->high, a->high}))
      return DOUBTFUL;
    include(r, &part, false);
  }
  set(r, greater(&r->low, &RATIONAL(-1)), lesser(&r->high, &RATIONAL(1)));
  return DEFINED;
}

/* Binary operations on numbers. Each is monotone in either argument, so the corners bound it. */
typedef bool corner_function(struct interval *r, const fmpq *a, const fmpq *b);

static bool product(struct interval *r, const fmpq *a, const fmpq *b) {
  fmpq_mul(&r->low, a, b);
  fmpq_set(&r->high, &r->low);
  return true;
}

static bool quotient(struct interval *r, const fmpq *a, const fmpq *b) {
  fmpq_div(&r->low, a, b);
  fmpq_set(&r->high, &r->low);
  return true;
}

static bool power(struct interval *r, const fmpq *a, const fmpq *b) {
  if (fmpz_is_one(&b->den) && fmpz_sgn(&b->num) >= 0 &&
      fmpz_cmp_ui(&b->num, EXACT_BITS / fmpq_height_bits(a)) <= 0) {
    fmpq_pow_si(&r->low, a, fmpz_get_si(&b->num));
    fmpq_set(&r->high, &r->low);
    return true;
  }
  arb_t base, exponent;
  arb_init(base);
  arb_init(exponent);
  arb_set_fmpq(base, a, PRECISION);
  arb_set_fmpq(exponent, b, PRECISION);
  if (!fmpq_is_zero(a)) arb_pow(base, base, exponent, PRECISION);
  const bool held = from_ball(r, base);
  arb_clear(base);
  arb_clear(exponent);
  return held;
}

static enum definedness corners(struct interval *r, corner_function *f, const struct interval *a,
                                const struct interval *b) {
  g_auto(interval_t) part = {RATIONAL(0), RATIONAL(0)};
  for (int corner = 0; corner < 4; corner++) {
    if (!f(&part, corner & 1 ? &a->high : &a->low, corner & 2 ? &b->high : &b->low))
      return DOUBTFUL;
    include(r, &part, corner == 0);
  }
  return DEFINED;
}

static bool is_zero(const struct interval *a) { return a->low.num == 0 && a->high.num == 0; }

static void absolute(struct interval *r, const struct interval *a) {
  g_auto(interval_t) mirror = {RATIONAL(0), RATIONAL(0)};
  fmpq_sub(&mirror.low, &RATIONAL(0), &a->high);
  fmpq_sub(&mirror.high, &RATIONAL(0), &a->low);
  set(r, greater(greater(&a->low, &mirror.low), &RATIONAL(0)), greater(&a->high, &mirror.high));
}

static enum definedness natural_power(struct interval *r, const struct interval *a, ulong n) {
  g_auto(interval_t) size = {RATIONAL(0), RATIONAL(0)};
  absolute(&size, a);
  return corners(r, power, n % 2 ? a : &size,
                 &(struct interval){RATIONAL((slong)n), RATIONAL((slong)n)});
}

static enum definedness real_power(struct interval *r, const struct interval *a,
                                   const struct interval *b) {
  if (fmpq_sgn(&a->high) < 0 || (is_zero(a) && fmpq_sgn(&b->high) <= 0)) return UNDEFINED;
  if (fmpq_sgn(&a->low) < 0 || (fmpq_is_zero(&a->low) && fmpq_sgn(&b->low) <= 0)) return DOUBTFUL;
  return corners(r, power, a, b);
}

static void pi(arb_ptr result, G_GNUC_UNUSED arb_srcptr argument, slong precision) {
  arb_const_pi(result, precision);
}

static enum definedness take_step(struct interval *r, const struct step *step,
                                  const struct interval *values, const struct interval *box) {
  const struct interval *a = &values[step->left], *b = &values[step->right];
  switch (step->operation) {
  case OP_NUMBER: set(r, &step->number, &step->number); break;
  case OP_PI: apply(r, pi, r); break;
  case OP_VARIABLE: set(r, &box[step->integer].low, &box[step->integer].high); break;
  case OP_ADD:
    fmpq_add(&r->low, &a->low, &b->low);
    fmpq_add(&r->high, &a->high, &b->high);
    break;
  case OP_SUBTRACT:
    fmpq_sub(&r->low, &a->low, &b->high);
    fmpq_sub(&r->high, &a->high, &b->low);
    break;
  case OP_MULTIPLY: return corners(r, product, a, b);
  case OP_DIVIDE:
    return is_zero(b) ? UNDEFINED : holds_zero(b) ? DOUBTFUL : corners(r, quotient, a, b);
  case OP_MIN: set(r, lesser(&a->low, &b->low), lesser(&a->high, &b->high)); break;
  case OP_MAX: set(r, greater(&a->low, &b->low), greater(&a->high, &b->high)); break;
  case OP_POWER: return real_power(r, a, b);
  case OP_NATURAL_POWER: return natural_power(r, a, step->integer);
  case OP_ABS: absolute(r, a); break;
  case OP_EXP: return increasing(r, arb_exp, a);
  case OP_LOG:
    if (fmpq_sgn(&a->high) <= 0) return UNDEFINED;
    return fmpq_sgn(&a->low) <= 0 ? DOUBTFUL : increasing(r, arb_log, a);
  case OP_SIN: return wave(r, arb_sin, arb_cos, a);
  case OP_COS: return wave(r, arb_cos, arb_sin, a);
  case OP_TANH: return increasing(r, arb_tanh, a);
  case OP_ATAN: return increasing(r, arb_atan, a);
  case OP_ASIN:
    if (fmpq_cmp_si(&a->low, 1) > 0 || fmpq_cmp_si(&a->high, -1) < 0) return UNDEFINED;
    if (fmpq_cmp_si(&a->low, -1) < 0 || fmpq_cmp_si(&a->high, 1) > 0) return DOUBTFUL;
    return increasing(r, arb_asin, a);
  }
  return DEFINED;
}

enum definedness expression_range(const struct expression *expression, const struct interval *box,
                                  struct interval *range, const struct step **culprit) {
  struct interval *values = intervals_new(expression->size);
  enum definedness found = DEFINED;
  for (size_t s = 0; found == DEFINED && s < expression->size; s++) {
    struct interval *r = &values[s];
    *culprit = &expression->steps[s];
    found = take_step(r, *culprit, values, box);
    if (found == DEFINED && MAX(fmpq_height_bits(&r->low), fmpq_height_bits(&r->high)) > EXACT_BITS)
      found = increasing(r, arb_set_round, r);
  }
  if (found == DEFINED) include(range, &values[expression->size - 1], true);
  intervals_free(values, expression->size);
  return found;
}
