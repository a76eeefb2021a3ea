#include "approx/affine.h"

#include <math.h>

#define PRECISION BALL_PRECISION

struct affine {
  const struct expression *expression;
  size_t variables;
  struct form *forms; /* one for each step, and a spare */
  arb_t range, other, value, slope, end;
  mag_t sway, other_sway;
};

struct affine *affine_new(const struct expression *expression) {
  struct affine *affine = g_new0(struct affine, 1); /* zeroed balls are initialised ones */
  affine->expression = expression;
  affine->variables = expression->variables;
  affine->forms = g_new0(struct form, expression->size + 1);
  for (size_t s = 0; s < expression->size; s++) {
    const struct step *step = &expression->steps[s];
    if (step->operation == OP_PI) arb_const_pi(affine->forms[s].centre, PRECISION);
    if (step->operation == OP_NUMBER)
      arb_set_fmpq(affine->forms[s].centre, &step->number, PRECISION);
  }
  return affine;
}

void affine_free(struct affine *affine) {
  if (!affine) return;
  for (size_t s = 0; s <= affine->expression->size; s++) {
    arb_clear(affine->forms[s].centre);
    for (size_t i = 0; i < WTA_MAX_VARIABLES; i++) arb_clear(&affine->forms[s].slope[i]);
  }
  arb_ptr balls[] = {affine->range, affine->other, affine->value, affine->slope, affine->end};
  for (size_t b = 0; b < G_N_ELEMENTS(balls); b++) arb_clear(balls[b]);
  mag_clear(affine->sway);
  mag_clear(affine->other_sway);
  g_free(affine->forms);
  g_free(affine);
}

/* A bound on the sum of slope_i * t_i. */
static void sway(mag_t bound, const struct affine *w, const struct form *form) {
  mag_t size;
  mag_init(size);
  mag_zero(bound);
  for (size_t i = 0; i < w->variables; i++) {
    arb_get_mag(size, &form->slope[i]);
    mag_add(bound, bound, size);
  }
  mag_clear(size);
}

void affine_range(arb_t range, const struct affine *affine, const struct form *form) {
  sway(arb_radref(range), affine, form);
  arf_set(arb_midref(range), arb_midref(form->centre));
  mag_add(arb_radref(range), arb_radref(range), arb_radref(form->centre));
}

static void add(const struct affine *w, struct form *r, const struct form *a, const struct form *b,
                bool subtract) {
  void (*const operation)(arb_ptr, arb_srcptr, arb_srcptr, slong) = subtract ? arb_sub : arb_add;
  operation(r->centre, a->centre, b->centre, PRECISION);
  for (size_t i = 0; i < w->variables; i++) {
    operation(&r->slope[i], &a->slope[i], &b->slope[i], PRECISION);
    r->blame[i] = a->blame[i] + b->blame[i];
  }
}

static double size_of(const struct form *form, const mag_t moves) {
  return fabs(ball_middle(form->centre)) + mag_get_d(arb_radref(form->centre)) + mag_get_d(moves);
}

/* `r` is neither `a` nor `b`. */
static void multiply(struct affine *w, struct form *r, const struct form *a, const struct form *b) {
  sway(w->sway, w, a);
  sway(w->other_sway, w, b);
  arb_mul(r->centre, a->centre, b->centre, PRECISION);
  mag_addmul(arb_radref(r->centre), w->sway, w->other_sway);
  for (size_t i = 0; i < w->variables; i++) {
    arb_mul(&r->slope[i], a->centre, &b->slope[i], PRECISION);
    arb_addmul(&r->slope[i], b->centre, &a->slope[i], PRECISION);
  }
  const double a_size = size_of(a, w->sway), b_size = size_of(b, w->other_sway);
  for (size_t i = 0; i < w->variables; i++)
    r->blame[i] = a_size * b->blame[i] + b_size * a->blame[i];
}

/* A function of one argument: `operation`, with the exponent that a power has. */
struct curve {
  enum operation operation; /* OP_DIVIDE stands for 1/x */
  ulong integer;
  arb_srcptr exponent;
};

static void real_power(arb_t r, const arb_t x, const arb_t exponent) {
  if (arb_is_nonpositive(x) && arb_is_positive(exponent))
    arb_zero(r);
  else
    arb_pow(r, x, exponent, PRECISION);
}

/* f(x). An argument past the edge of a closed domain counts as the edge. */
static void value_of(arb_t r, const struct curve *f, const arb_t x) {
  switch (f->operation) {
  case OP_DIVIDE: arb_inv(r, x, PRECISION); break;
  case OP_POWER: real_power(r, x, f->exponent); break;
  case OP_NATURAL_POWER: arb_pow_ui(r, x, f->integer, PRECISION); break;
  case OP_ABS: arb_abs(r, x); break;
  case OP_EXP: arb_exp(r, x, PRECISION); break;
  case OP_LOG: arb_log(r, x, PRECISION); break;
  case OP_SIN: arb_sin(r, x, PRECISION); break;
  case OP_COS: arb_cos(r, x, PRECISION); break;
  case OP_TANH: arb_tanh(r, x, PRECISION); break;
  case OP_ATAN: arb_atan(r, x, PRECISION); break;
  case OP_ASIN:
    arb_set(r, x);
    if (arb_is_exact(r) && arf_cmpabs_ui(arb_midref(r), 1) > 0)
      arb_set_si(r, arf_sgn(arb_midref(r)));
    arb_asin(r, r, PRECISION);
    break;
  default: g_assert_not_reached();
  }
}

/* Sets `r` to hold every difference quotient of f on `x`. It is not finite unless f is defined on
 * all of `x`. */
static void slope_of(arb_t r, const struct curve *f, const arb_t x) {
  switch (f->operation) {
  case OP_DIVIDE:
    arb_inv(r, x, PRECISION);
    arb_sqr(r, r, PRECISION);
    arb_neg(r, r);
    break;
  case OP_POWER:
    arb_sub_ui(r, f->exponent, 1, PRECISION);
    arb_pow(r, x, r, PRECISION);
    arb_mul(r, r, f->exponent, PRECISION);
    if (!arb_is_positive(x)) arb_indeterminate(r);
    break;
  case OP_NATURAL_POWER:
    arb_pow_ui(r, x, MAX(f->integer, 1) - 1, PRECISION);
    arb_mul_ui(r, r, f->integer, PRECISION);
    break;
  case OP_ABS: arb_sgn(r, x); break;
  case OP_EXP: arb_exp(r, x, PRECISION); break;
  case OP_LOG:
    arb_inv(r, x, PRECISION);
    if (!arb_is_positive(x)) arb_indeterminate(r);
    break;
  case OP_SIN: arb_cos(r, x, PRECISION); break;
  case OP_COS:
    arb_sin(r, x, PRECISION);
    arb_neg(r, r);
    break;
  case OP_TANH:
    arb_sech(r, x, PRECISION);
    arb_sqr(r, r, PRECISION);
    break;
  case OP_ATAN:
    arb_sqr(r, x, PRECISION);
    arb_add_ui(r, r, 1, PRECISION);
    arb_inv(r, r, PRECISION);
    break;
  case OP_ASIN:
    arb_sqr(r, x, PRECISION);
    arb_sub_ui(r, r, 1, PRECISION);
    arb_neg(r, r);
    arb_rsqrt(r, r, PRECISION);
    break;
  default: g_assert_not_reached();
  }
}

/* The image of `x`. Apart from the waves, each f is monotone on either side of 0. */
static void image(struct affine *w, arb_t r, const struct curve *f, const arb_t x) {
  if (f->operation == OP_SIN || f->operation == OP_COS || arb_is_exact(x)) {
    value_of(r, f, x);
    return;
  }
  arb_zero(w->end);
  arb_get_lbound_arf(arb_midref(w->end), x, PRECISION);
  value_of(r, f, w->end);
  arb_get_ubound_arf(arb_midref(w->end), x, PRECISION);
  value_of(w->value, f, w->end);
  arb_union(r, r, w->value, PRECISION);
  if (!arb_contains_zero(x)) return;
  arb_zero(w->end);
  value_of(w->value, f, w->end);
  arb_union(r, r, w->value, PRECISION);
}

static void set_interval(const struct affine *w, struct form *r, const arb_t interval) {
  arb_set(r->centre, interval);
  for (size_t i = 0; i < w->variables; i++) arb_zero(&r->slope[i]);
}

/* The mean value theorem. With c the middle of a's range, D the slopes of f there, and d the middle
 * of D:  f(a) = f(c) + d (a - c) + (D - d)(a - c). `r` and `a` may be the same. */
static void apply(struct affine *w, struct form *r, const struct curve *f, const struct form *a) {
  affine_range(w->range, w, a);
  if (!arb_is_finite(w->range)) {
    set_interval(w, r, w->range);
    return;
  }
  const double spread = mag_get_d(arb_radref(w->range));
  double steepness = INFINITY, doubt = INFINITY;
  if (spread > 0) slope_of(w->slope, f, w->range);
  if (spread > 0 && arb_is_finite(w->slope)) {
    steepness = fabs(ball_middle(w->slope));
    doubt = mag_get_d(arb_radref(w->slope));
  }
  if (doubt >= steepness / 2) {
    image(w, w->other, f, w->range);
    const double stretch = spread > 0 ? mag_get_d(arb_radref(w->other)) / spread : 0;
    if (doubt >= stretch) { /* the plain interval is tighter */
      set_interval(w, r, w->other);
      for (size_t i = 0; i < w->variables; i++) r->blame[i] = stretch * a->blame[i];
      return;
    }
  }
  mag_mul(w->sway, arb_radref(w->slope), arb_radref(w->range));
  arb_get_mid_arb(w->slope, w->slope);
  arb_get_mid_arb(w->end, w->range);
  value_of(w->value, f, w->end);
  arb_sub(w->end, a->centre, w->end, PRECISION);
  arb_addmul(w->value, w->slope, w->end, PRECISION);
  arb_add_error_mag(w->value, w->sway);
  arb_swap(r->centre, w->value);
  for (size_t i = 0; i < w->variables; i++) {
    arb_mul(&r->slope[i], &a->slope[i], w->slope, PRECISION);
    r->blame[i] = (steepness + doubt) * a->blame[i];
  }
}

static void power(struct affine *w, struct form *r, struct form *spare, const struct form *a,
                  const struct form *b) {
  arb_t exponent;
  arb_init(exponent);
  affine_range(exponent, w, b);
  affine_range(w->range, w, a);
  sway(w->sway, w, b);
  if (!mag_is_zero(w->sway) && arb_is_positive(w->range)) {
    apply(w, spare, &(struct curve){.operation = OP_LOG}, a);
    multiply(w, r, spare, b);
    apply(w, r, &(struct curve){.operation = OP_EXP}, r);
  } else {
    apply(w, r, &(struct curve){.operation = OP_POWER, .exponent = exponent}, a);
    for (size_t i = 0; i < w->variables; i++) r->blame[i] += b->blame[i];
  }
  arb_clear(exponent);
}

/* The larger or the smaller of two values is (a + b +- |a - b|) / 2. */
static void extreme(struct affine *w, struct form *r, struct form *spare, const struct form *a,
                    const struct form *b, bool least) {
  add(w, spare, a, b, true);
  affine_range(w->range, w, spare);
  if (!arb_contains_zero(w->range)) {
    const struct form *chosen = arb_is_negative(w->range) == least ? a : b;
    arb_set(r->centre, chosen->centre);
    _arb_vec_set(r->slope, chosen->slope, (slong)w->variables);
    memcpy(r->blame, chosen->blame, sizeof r->blame);
    return;
  }
  apply(w, spare, &(struct curve){.operation = OP_ABS}, spare);
  add(w, r, a, b, false);
  add(w, r, r, spare, least);
  arb_mul_2exp_si(r->centre, r->centre, -1);
  _arb_vec_scalar_mul_2exp_si(r->slope, r->slope, (slong)w->variables, -1);
}

const struct form *affine_eval(struct affine *affine, arb_srcptr middle, arb_srcptr radius) {
  const size_t size = affine->expression->size;
  struct form *forms = affine->forms, *spare = &forms[size];
  for (size_t s = 0; s < size; s++) {
    const struct step *step = &affine->expression->steps[s];
    const struct form *a = &forms[step->left], *b = &forms[step->right];
    struct form *r = &forms[s];
    switch (step->operation) {
    case OP_NUMBER:
    case OP_PI: break;
    case OP_VARIABLE:
      arb_set(r->centre, &middle[step->integer]);
      arb_set(&r->slope[step->integer], &radius[step->integer]);
      r->blame[step->integer] = ball_middle(&radius[step->integer]);
      break;
    case OP_ADD:
    case OP_SUBTRACT: add(affine, r, a, b, step->operation == OP_SUBTRACT); break;
    case OP_MULTIPLY: multiply(affine, r, a, b); break;
    case OP_DIVIDE:
      apply(affine, spare, &(struct curve){.operation = OP_DIVIDE}, b);
      multiply(affine, r, a, spare);
      break;
    case OP_MIN:
    case OP_MAX: extreme(affine, r, spare, a, b, step->operation == OP_MIN); break;
    case OP_POWER: power(affine, r, spare, a, b); break;
    default: apply(affine, r, &(struct curve){step->operation, step->integer, NULL}, a);
    }
  }
  return &forms[size - 1];
}

static bool step_is_defined(struct affine *w, const struct step *step) {
  affine_range(w->range, w, &w->forms[step->operation == OP_DIVIDE ? step->right : step->left]);
  switch (step->operation) {
  case OP_DIVIDE: return arb_is_nonzero(w->range);
  case OP_POWER:
  case OP_LOG: return arb_is_positive(w->range);
  case OP_ASIN: arb_get_mag(w->sway, w->range); return mag_cmp_2exp_si(w->sway, 0) <= 0;
  default: return true;
  }
}

bool affine_shows_defined(struct affine *affine, const struct step *first) {
  const struct step *end = affine->expression->steps + affine->expression->size;
  while (first < end && step_is_defined(affine, first)) first++;
  return first == end;
}
