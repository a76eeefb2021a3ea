#include "verify/decide.h"

static bool is_settled(uint32_t test, const uint8_t *known) {
  return !test || (known && known[test] != TRUTH_OPEN);
}

GArray *formula_cone(const struct formula *formula, const literal *roots, size_t size,
                     const uint8_t *known) {
  GArray *cone = g_array_new(false, false, sizeof(uint32_t));
  g_autofree uint64_t *seen = g_new0(uint64_t, formula->tests->len / 64 + 1);
  for (size_t r = 0; r < size; r++) seen[roots[r] / 128] |= UINT64_C(1) << roots[r] / 2 % 64;
  /* A test reads earlier tests only, so one sweep downwards finds them all. */
  for (uint32_t word = formula->tests->len / 64 + 1; word-- > 0;) {
    while (seen[word]) {
      const uint32_t id = word * 64 + 63 - __builtin_clzll(seen[word]);
      seen[word] ^= UINT64_C(1) << id % 64;
      if (is_settled(id, known)) continue;
      g_array_append_val(cone, id);
      const struct test *test = formula_test(formula, id);
      for (const struct addend *term = test->terms; term < test->terms + test->size; term++)
        seen[term->of / 128] |= UINT64_C(1) << term->of / 2 % 64;
    }
  }
  uint32_t *ids = (uint32_t *)cone->data;
  for (guint i = 0; i < cone->len / 2; i++) {
    const uint32_t id = ids[i];
    ids[i] = ids[cone->len - 1 - i];
    ids[cone->len - 1 - i] = id;
  }
  return cone;
}

/* `images` has the new literal of each test in the cone. */
static literal image_of(literal of, const uint8_t *known, const literal *images) {
  const uint32_t test = literal_test(of);
  if (!test) return of;
  if (!is_settled(test, known)) return images[test] ^ (of & 1);
  return literal_truth(of, known[test]) == TRUTH_TRUE ? LITERAL_TRUE : LITERAL_FALSE;
}

static literal copy_test(struct formula *residue, const struct test *test, const uint8_t *known,
                         const literal *images) {
  g_auto(fmpq) number = RATIONAL(0);
  for (size_t t = 0; test->form && t < test->form->size; t++) {
    fmpz_mul(&number.num, &test->scale, &test->form->terms[t].weight);
    formula_add_input(residue, test->form->terms[t].of, &number);
  }
  for (const struct addend *term = test->terms; term < test->terms + test->size; term++)
    formula_add_literal(residue, image_of(term->of, known, images), &(fmpq){term->weight, 1});
  fmpz_neg(&number.num, &test->threshold);
  formula_add_constant(residue, &number);
  return formula_compare(residue, test->strict);
}

struct formula *formula_residue(const struct formula *formula, const uint8_t *known,
                                const struct wta_budget *budget) {
  const literal *required = (const literal *)formula->required->data;
  g_autoptr(GArray) cone = formula_cone(formula, required, formula->required->len, known);
  g_autofree literal *images = g_new(literal, formula->tests->len);
  struct formula *residue = formula_new(formula->inputs, &formula->set, formula->distinct);
  for (guint c = 0; c < cone->len; c++) {
    if (wta_budget_spent(budget)) {
      formula_free(residue);
      return NULL;
    }
    const uint32_t id = g_array_index(cone, uint32_t, c);
    images[id] = copy_test(residue, formula_test(formula, id), known, images);
  }
  for (guint r = 0; r < formula->required->len; r++)
    formula_require(residue, image_of(required[r], known, images));
  return residue;
}

/* How many points halving may have to visit; 0 if that is out of the question. */
static uint64_t halving_points(const struct formula *formula) {
  const uint64_t too_many = UINT64_C(1) << 26;
  if (formula->set.kind != WTA_GRID || formula->distinct) return 0;
  g_autofree bool *occurs = g_new0(bool, formula->inputs + 1);
  for (guint f = 0; f < formula->forms->len; f++) {
    const struct linear_form *form = g_ptr_array_index(formula->forms, f);
    for (size_t t = 0; t < form->size; t++) occurs[form->terms[t].of] = true;
  }
  uint64_t points = 1;
  for (size_t i = 0; i < formula->inputs; i++)
    if (occurs[i] &&
        (__builtin_mul_overflow(points, formula->set.values, &points) || points > too_many))
      return 0;
  return points;
}

static size_t longest_form(const struct formula *formula) {
  size_t longest = 0;
  for (guint f = 0; f < formula->forms->len; f++)
    longest = MAX(longest, ((const struct linear_form *)formula->forms->pdata[f])->size);
  return longest;
}

enum sat_answer decide(const struct formula *formula, const uint8_t *known, int conflicts,
                       const struct wta_budget *budget, fmpq *point) {
  g_autoptr(owned_formula) residue = formula_residue(formula, known, budget);
  if (!residue) return SAT_UNKNOWN;
  for (guint r = 0; r < residue->required->len; r++)
    if (g_array_index(residue->required, literal, r) == LITERAL_FALSE) return SAT_UNSATISFIABLE;
  const uint64_t points = conflicts ? 0 : halving_points(residue);
  if (!points) return decide_by_solver(residue, conflicts, budget, point);
  /* The solver first gets a share of what halving would cost. A conflict is dearer in a larger
   * formula, and with longer forms. */
  const int share = (int)(points / (residue->terms + 256) / (1 + longest_form(residue) / 3));
  const enum sat_answer answer =
      share ? decide_by_solver(residue, share, budget, point) : SAT_UNKNOWN;
  return answer != SAT_UNKNOWN ? answer : decide_by_halving(residue, budget, point);
}
