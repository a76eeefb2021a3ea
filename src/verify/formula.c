#include "verify/formula.h"

/* In a sum, the variables are the inputs and then the tests. */
struct part {
  fmpq weight;
  uint32_t variable;
};

struct linear_sum {
  fmpq constant;
  size_t size;
  struct part parts[]; /* nonzero weights on increasing variables */
};

static uint64_t hash_step(uint64_t hash, const fmpz *number, uint32_t tag) {
  const uint64_t word =
      COEFF_IS_MPZ(*number) ? fmpz_fdiv_ui(number, UINT64_MAX - 58) : (ulong)*number;
  hash = (hash + word) * 0x9E3779B97F4A7C15 + tag;
  return (hash ^ hash >> 29) * 0xBF58476D1CE4E5B9;
}

static guint hash_terms(uint64_t hash, const struct addend *terms, size_t size) {
  for (size_t t = 0; t < size; t++) hash = hash_step(hash, &terms[t].weight, terms[t].of);
  return (guint)(hash >> 32);
}

static bool same_terms(const struct addend *a, const struct addend *b, size_t size) {
  for (size_t t = 0; t < size; t++)
    if (a[t].of != b[t].of || !fmpz_equal(&a[t].weight, &b[t].weight)) return false;
  return true;
}

static guint form_hash(const void *key) {
  const struct linear_form *form = key;
  return hash_terms(0, form->terms, form->size);
}

static gboolean same_form(const void *left, const void *right) {
  const struct linear_form *a = left, *b = right;
  return a->size == b->size && same_terms(a->terms, b->terms, a->size);
}

static void form_free(void *data) {
  struct linear_form *form = data;
  for (size_t t = 0; t < form->size; t++) fmpz_clear(&form->terms[t].weight);
  fmpz_clear(&form->least);
  fmpz_clear(&form->most);
  g_free(form);
}

static guint test_hash(const void *key) {
  const struct test *test = key;
  const uint64_t hash = hash_step(0, &test->scale, test->form ? test->form->id : 0);
  return hash_terms(hash_step(hash, &test->threshold, test->strict), test->terms, test->size);
}

static gboolean same_test(const void *left, const void *right) {
  const struct test *a = left, *b = right;
  return a->form == b->form && a->strict == b->strict && a->size == b->size &&
         fmpz_equal(&a->scale, &b->scale) && fmpz_equal(&a->threshold, &b->threshold) &&
         same_terms(a->terms, b->terms, a->size);
}

static void test_free(void *data) {
  struct test *test = data;
  for (size_t t = 0; t < test->size; t++) fmpz_clear(&test->terms[t].weight);
  fmpz_clear(&test->scale);
  fmpz_clear(&test->threshold);
  g_free(test);
}

static void append_test(struct formula *formula, struct test *test) {
  test->id = formula->tests->len;
  formula->terms += test->size + 1;
  g_ptr_array_add(formula->tests, test);
  g_array_append_val(formula->weights, RATIONAL(0));
}

struct formula *formula_new(size_t inputs, const struct wta_input_set *set, size_t distinct) {
  struct formula *formula = g_new(struct formula, 1);
  *formula = (struct formula){
      .inputs = inputs,
      .set = *set,
      .distinct = distinct,
      .forms = g_ptr_array_new_with_free_func(form_free),
      .tests = g_ptr_array_new_with_free_func(test_free),
      .required = g_array_new(false, false, sizeof(literal)),
      .form_set = g_hash_table_new(form_hash, same_form),
      .test_set = g_hash_table_new(test_hash, same_test),
      .weights = g_array_new(false, false, sizeof(fmpq)),
      .touched = g_array_new(false, false, sizeof(uint32_t)),
      .constant = RATIONAL(0),
  };
  for (size_t i = 0; i < inputs; i++) g_array_append_val(formula->weights, RATIONAL(0));
  struct test *never = g_new0(struct test, 1);
  fmpz_one(&never->threshold);
  append_test(formula, never);
  return formula;
}

void formula_free(struct formula *formula) {
  if (!formula) return;
  linear_sum_free(formula_take(formula));
  g_array_unref(formula->touched);
  g_array_unref(formula->weights);
  g_hash_table_unref(formula->test_set);
  g_hash_table_unref(formula->form_set);
  g_array_unref(formula->required);
  g_ptr_array_unref(formula->tests);
  g_ptr_array_unref(formula->forms);
  g_free(formula);
}

bool formula_never_zero(const struct formula *formula, const struct linear_form *form) {
  return form_is_difference(form) && form->terms[1].of < formula->distinct;
}

static fmpq *weight_of(struct formula *formula, size_t variable) {
  fmpq *weight = &g_array_index(formula->weights, fmpq, variable);
  if (fmpq_is_zero(weight)) g_array_append_val(formula->touched, (uint32_t){(uint32_t)variable});
  return weight;
}

void formula_add_input(struct formula *formula, size_t input, const fmpq *weight) {
  fmpq *sum = weight_of(formula, input);
  fmpq_add(sum, sum, weight);
}

void formula_add_literal(struct formula *formula, literal of, const fmpq *weight) {
  if (of & 1) formula_add_constant(formula, weight);
  if (!literal_test(of)) return;
  fmpq *sum = weight_of(formula, formula->inputs + literal_test(of));
  (of & 1 ? fmpq_sub : fmpq_add)(sum, sum, weight);
}

void formula_add_constant(struct formula *formula, const fmpq *constant) {
  fmpq_add(&formula->constant, &formula->constant, constant);
}

void formula_add_sum(struct formula *formula, const struct linear_sum *sum, const fmpq *weight) {
  fmpq_addmul(&formula->constant, &sum->constant, weight);
  for (const struct part *part = sum->parts; part < sum->parts + sum->size; part++)
    fmpq_addmul(weight_of(formula, part->variable), &part->weight, weight);
}

struct linear_sum *formula_take(struct formula *formula) {
  GArray *touched = formula->touched;
  g_array_sort(touched, by_number);
  struct linear_sum *sum = g_malloc(sizeof *sum + touched->len * sizeof(struct part));
  sum->constant = formula->constant;
  sum->size = 0;
  fmpq_init(&formula->constant);
  for (guint t = 0; t < touched->len; t++) {
    const uint32_t variable = g_array_index(touched, uint32_t, t);
    fmpq *weight = &g_array_index(formula->weights, fmpq, variable);
    if (fmpq_is_zero(weight)) continue;
    sum->parts[sum->size++] = (struct part){*weight, variable};
    fmpq_init(weight);
  }
  g_array_set_size(touched, 0);
  formula->terms += sum->size;
  return sum;
}

size_t linear_sum_size(const struct linear_sum *sum) { return sum->size; }

void linear_sum_free(struct linear_sum *sum) {
  if (!sum) return;
  for (size_t t = 0; t < sum->size; t++) fmpq_clear(&sum->parts[t].weight);
  fmpq_clear(&sum->constant);
  g_free(sum);
}

/* Scales a sum to integers, with its first weight positive. Returns whether the sign changed. */
static bool make_integral(struct linear_sum *sum) {
  g_auto(fmpz) factor = 1;
  fmpz_set(&factor, &sum->constant.den);
  for (size_t t = 0; t < sum->size; t++)
    if (sum->parts[t].weight.den != 1) fmpz_lcm(&factor, &factor, &sum->parts[t].weight.den);
  const bool negated = sum->size && fmpq_sgn(&sum->parts[0].weight) < 0;
  if (negated) fmpz_neg(&factor, &factor);
  if (fmpz_is_one(&factor)) return false;
  fmpq_mul_fmpz(&sum->constant, &sum->constant, &factor);
  for (size_t t = 0; t < sum->size; t++)
    fmpq_mul_fmpz(&sum->parts[t].weight, &sum->parts[t].weight, &factor);
  return negated;
}

/* The form of which these parts are `scale` times. */
static const struct linear_form *share_form(struct formula *formula, const struct part *parts,
                                            uint32_t size, fmpz *scale) {
  struct linear_form *form = g_malloc0(sizeof *form + size * sizeof(struct addend));
  form->size = size;
  for (size_t t = 0; t < size && !fmpz_is_one(scale); t++)
    fmpz_gcd(scale, scale, &parts[t].weight.num);
  for (size_t t = 0; t < size; t++) {
    form->terms[t].of = parts[t].variable;
    fmpz_divexact(&form->terms[t].weight, &parts[t].weight.num, scale);
  }
  const struct linear_form *shared = g_hash_table_lookup(formula->form_set, form);
  if (shared) {
    form_free(form);
    return shared;
  }
  for (const struct addend *term = form->terms; term < form->terms + size; term++)
    fmpz_addmul_ui(fmpz_sgn(&term->weight) < 0 ? &form->least : &form->most, &term->weight,
                   set_top(&formula->set));
  form->id = formula->forms->len;
  formula->terms += size;
  g_ptr_array_add(formula->forms, form);
  g_hash_table_add(formula->form_set, form);
  return form;
}

static struct test *test_from_sum(struct formula *formula, const struct linear_sum *sum) {
  uint32_t inputs = 0;
  while (inputs < sum->size && sum->parts[inputs].variable < formula->inputs) inputs++;
  struct test *test = g_malloc0(sizeof *test + (sum->size - inputs) * sizeof(struct addend));
  if (inputs) test->form = share_form(formula, sum->parts, inputs, &test->scale);
  fmpz_neg(&test->threshold, &sum->constant.num);
  for (const struct part *part = sum->parts + inputs; part < sum->parts + sum->size; part++) {
    struct addend *term = &test->terms[test->size++];
    const bool complement = fmpq_sgn(&part->weight) < 0;
    term->of = 2 * (part->variable - (uint32_t)formula->inputs) + complement;
    fmpz_abs(&term->weight, &part->weight.num);
    if (complement) fmpz_add(&test->threshold, &test->threshold, &term->weight);
  }
  return test;
}

enum truth test_truth(const struct test *test, const fmpz *least, const fmpz *most) {
  if (least && fmpz_cmp(least, &test->threshold) >= test->strict) return TRUTH_TRUE;
  if (most && fmpz_cmp(most, &test->threshold) < test->strict) return TRUTH_FALSE;
  return TRUTH_OPEN;
}

static enum truth truth_on_set(const struct formula *formula, const struct test *test) {
  if (test->form && !set_is_bounded(&formula->set)) return TRUTH_OPEN;
  g_auto(fmpz) least = 0, most = 0;
  if (test->form) {
    fmpz_mul(&least, &test->scale, &test->form->least);
    fmpz_mul(&most, &test->scale, &test->form->most);
  }
  for (size_t t = 0; t < test->size; t++) fmpz_add(&most, &most, &test->terms[t].weight);
  return test_truth(test, &least, &most);
}

/* For a test without a form: a weight that decides it alone, either way, need be no larger. */
static void saturate(struct test *test) {
  g_auto(fmpz) veto = 1;
  for (size_t t = 0; t < test->size; t++) {
    fmpz *weight = &test->terms[t].weight;
    if (fmpz_cmp(weight, &test->threshold) > 0) fmpz_set(weight, &test->threshold);
    fmpz_add(&veto, &veto, weight);
  }
  fmpz_sub(&veto, &veto, &test->threshold);
  for (size_t t = 0; t < test->size; t++) {
    fmpz *weight = &test->terms[t].weight;
    if (fmpz_cmp(weight, &veto) <= 0) continue;
    fmpz_sub(&test->threshold, &test->threshold, weight);
    fmpz_add(&test->threshold, &test->threshold, &veto);
    fmpz_set(weight, &veto);
  }
}

/* Divides by the common factor. If the left side is always an integer, the threshold rounds up. */
static void reduce(struct test *test, bool integral) {
  g_auto(fmpz) factor = 0;
  fmpz_gcd(&factor, &test->scale, integral ? &test->scale : &test->threshold);
  for (size_t t = 0; t < test->size && !fmpz_is_one(&factor); t++)
    fmpz_gcd(&factor, &factor, &test->terms[t].weight);
  if (fmpz_is_one(&factor)) return;
  fmpz_divexact(&test->scale, &test->scale, &factor);
  fmpz_cdiv_q(&test->threshold, &test->threshold, &factor);
  for (size_t t = 0; t < test->size; t++)
    fmpz_divexact(&test->terms[t].weight, &test->terms[t].weight, &factor);
}

/* Takes the test, which the input set leaves open. */
static literal share_test(struct formula *formula, struct test *test, bool integral) {
  reduce(test, integral); /* first, or two multiples of one gate would saturate differently */
  if (!test->form) {
    saturate(test);
    reduce(test, integral);
  }
  if (test->form && !test->size && formula_never_zero(formula, test->form)) {
    if (integral && fmpz_is_one(&test->threshold)) fmpz_zero(&test->threshold);
    if (fmpz_is_zero(&test->threshold)) test->strict = false;
  }
  const struct test *shared = !test->form && test->size == 1
                                  ? formula_test(formula, literal_test(test->terms[0].of))
                                  : g_hash_table_lookup(formula->test_set, test);
  if (shared) {
    test_free(test);
    return 2 * shared->id;
  }
  append_test(formula, test);
  g_hash_table_add(formula->test_set, test);
  return 2 * test->id;
}

literal formula_compare(struct formula *formula, bool strict) {
  struct linear_sum *sum = formula_take(formula);
  formula->terms -= sum->size;
  const bool complement = make_integral(sum); /* s >= 0 is the complement of -s > 0 */
  struct test *test = test_from_sum(formula, sum);
  linear_sum_free(sum);
  const bool integral = !test->form || set_is_integral(&formula->set);
  if (integral)
    fmpz_add_ui(&test->threshold, &test->threshold, strict != complement);
  else
    test->strict = strict != complement;
  const enum truth truth = truth_on_set(formula, test);
  if (truth == TRUTH_OPEN) return share_test(formula, test, integral) + complement;
  test_free(test);
  return (truth == TRUTH_TRUE) != complement ? LITERAL_TRUE : LITERAL_FALSE;
}

literal formula_at_least(struct formula *formula, const literal *of, size_t size, size_t count) {
  for (size_t i = 0; i < size; i++) formula_add_literal(formula, of[i], &RATIONAL(1));
  formula_add_constant(formula, &RATIONAL(-(slong)count));
  return formula_compare(formula, false);
}

literal formula_order(struct formula *formula, size_t a, size_t b, bool strict) {
  formula_add_input(formula, a, &RATIONAL(1));
  formula_add_input(formula, b, &RATIONAL(-1));
  return formula_compare(formula, strict);
}

void formula_require(struct formula *formula, literal of) {
  g_array_append_val(formula->required, of);
}
