/* A formula is a list of tests over inputs x from one input set. Each test is
 *
 *     scale * form(x) + the weights of its true literals  >=  threshold     (> if it is strict)
 *
 * in integers, where the literals are earlier tests or their complements. Tests are brought to a
 * normal form and then shared, so gates that differ in scale, in direction or in the way through
 * sums are one test, and parallel hyperplanes have one form. On an integer input set no test is
 * strict. A test that the input set alone decides is never made. */
#pragma once

#include "model/base.h"
#include "solver/simplex.h"
#include "wta/problem.h"

/* Twice the number of a test, plus one for its complement. Test 0 is false. */
typedef uint32_t literal;
enum { LITERAL_FALSE, LITERAL_TRUE };

static inline literal literal_not(literal of) { return of ^ 1; }
static inline uint32_t literal_test(literal of) { return of / 2; }

enum truth { TRUTH_FALSE, TRUTH_TRUE, TRUTH_OPEN };

/* A literal's truth from that of its test, and the other way. */
static inline enum truth literal_truth(literal of, enum truth test) {
  return test == TRUTH_OPEN ? TRUTH_OPEN : test ^ (of & 1);
}

/* Sorts inputs, tests or literals. */
static inline int by_number(const void *left, const void *right) {
  const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
  return (a > b) - (a < b);
}

/* Coprime weights on increasing inputs, the first of them positive. */
struct linear_form {
  uint32_t id, size;
  fmpz least, most; /* on a bounded input set */
  struct addend terms[];
};

struct test {
  const struct linear_form *form; /* or NULL, and then the scale is 0 */
  fmpz scale, threshold;
  uint32_t id, size;
  bool strict;
  struct addend terms[]; /* positive weights on increasing literals */
};

/* A sum of inputs and tests, kept for later. */
struct linear_sum;

struct formula {
  size_t inputs;
  struct wta_input_set set; /* not WTA_POINTS */
  size_t distinct;          /* this many first inputs are pairwise different */
  GPtrArray *forms, *tests;
  size_t terms;     /* in all of those, and in sums taken */
  GArray *required; /* literals; the question is whether some input makes them all true */

  /* Private to formula.c. */
  GHashTable *form_set, *test_set;
  GArray *weights, *touched;
  fmpq constant;
};

struct formula *formula_new(size_t inputs, const struct wta_input_set *set, size_t distinct);
void formula_free(struct formula *formula);

static inline const struct test *formula_test(const struct formula *formula, uint32_t id) {
  return g_ptr_array_index(formula->tests, id);
}

static inline bool set_is_integral(const struct wta_input_set *set) {
  return set->kind == WTA_GRID || set->kind == WTA_INTEGERS;
}

/* The largest value of an input, whose least is then 0; or 0 if the set is unbounded. */
static inline uint64_t set_top(const struct wta_input_set *set) {
  return set->kind == WTA_GRID ? set->values - 1 : set->kind == WTA_BOX;
}

static inline bool set_is_bounded(const struct wta_input_set *set) {
  return set->kind == WTA_GRID || set->kind == WTA_BOX;
}

/* Whether the form is one input minus another. */
static inline bool form_is_difference(const struct linear_form *form) {
  return form->size == 2 && form->terms[0].weight == 1 && form->terms[1].weight == -1;
}

/* Whether the form is the difference of two inputs that are never equal. */
bool formula_never_zero(const struct formula *formula, const struct linear_form *form);

/* Building. Terms are collected into a sum, which the next comparison or formula_take takes. */
void formula_add_input(struct formula *formula, size_t input, const fmpq *weight);
void formula_add_literal(struct formula *formula, literal of, const fmpq *weight);
void formula_add_constant(struct formula *formula, const fmpq *constant);
void formula_add_sum(struct formula *formula, const struct linear_sum *sum, const fmpq *weight);
/* sum >= 0, or sum > 0. */
literal formula_compare(struct formula *formula, bool strict);
struct linear_sum *formula_take(struct formula *formula);
size_t linear_sum_size(const struct linear_sum *sum);
void linear_sum_free(struct linear_sum *sum);

/* These need the sum to be empty. */
literal formula_at_least(struct formula *formula, const literal *of, size_t size, size_t count);
/* x_a >= x_b, or x_a > x_b. */
literal formula_order(struct formula *formula, size_t a, size_t b, bool strict);

void formula_require(struct formula *formula, literal of);

/* A test's value, given that its left side lies from `least` to `most`. NULL is no bound. */
enum truth test_truth(const struct test *test, const fmpz *least, const fmpz *most);

typedef struct formula owned_formula;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(owned_formula, formula_free)
