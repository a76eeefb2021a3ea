/* A part of the grid is a range for each input. Bounds on the forms settle some tests on the whole
 * part, and those are not looked at again within it. Inputs are narrowed in order, so each test
 * still open knows the range of its form and which of its terms comes next. */
#include "verify/decide.h"
#include "verify/tally.h"

struct open_test {
  const struct test *test;
  uint32_t next;    /* the first term of the form whose input is not yet a single value */
  fmpz least, most; /* of scale * form */
};

struct halving {
  const struct formula *formula;
  const struct wta_budget *budget;
  GArray *tallies;
  GArray *settled; /* the tests that have a value, as a stack */
  struct {
    struct open_test *tests;
    size_t size, capacity;
  } levels[HALVING_DEPTH + 2];
  fmpq *point; /* the lowest corner of the present part */
  size_t work; /* since the budget was last asked */
};

/* One input's range, and how far each end has just moved inwards. */
struct cut {
  uint32_t input;
  uint64_t low, high, raised, lowered;
};

static void narrow(struct open_test *open, const struct cut *cut) {
  const struct test *test = open->test;
  if (!test->form || open->next == test->form->size) return;
  const struct addend *term = &test->form->terms[open->next];
  if (term->of != cut->input) return;
  g_auto(fmpz) weight = 0;
  fmpz_mul(&weight, &term->weight, &test->scale);
  const bool rising = fmpz_sgn(&weight) > 0;
  if (cut->raised) fmpz_addmul_ui(rising ? &open->least : &open->most, &weight, cut->raised);
  if (cut->lowered) fmpz_submul_ui(rising ? &open->most : &open->least, &weight, cut->lowered);
  open->next += cut->low == cut->high;
}

static enum truth truth_on_part(const struct halving *self, const struct open_test *open) {
  if (!open->test->size) return test_truth(open->test, &open->least, &open->most);
  const struct tally *tally = tally_at(self->tallies, open->test->id);
  g_auto(fmpz) least = 0, most = 0;
  fmpz_add(&least, &open->least, &tally->least);
  fmpz_add(&most, &open->most, &tally->most);
  return test_truth(open->test, &least, &most);
}

/* Fills a level with the tests of the one before that stay open after the cut. Returns the first
 * input that they still depend on. */
static uint32_t sift(struct halving *self, size_t depth, const struct cut *cut) {
  const size_t size = self->levels[depth - 1].size;
  if (self->levels[depth].capacity < size) {
    const size_t old = self->levels[depth].capacity;
    self->levels[depth].tests = g_renew(struct open_test, self->levels[depth].tests, size);
    memset(self->levels[depth].tests + old, 0, (size - old) * sizeof(struct open_test));
    self->levels[depth].capacity = size;
  }
  struct open_test *to = self->levels[depth].tests;
  uint32_t first = UINT32_MAX;
  for (size_t i = 0; i < size; i++) {
    const struct open_test *from = &self->levels[depth - 1].tests[i];
    const struct test *test = to->test = from->test;
    to->next = from->next;
    fmpz_set(&to->least, &from->least);
    fmpz_set(&to->most, &from->most);
    narrow(to, cut);
    const enum truth truth = truth_on_part(self, to);
    if (truth != TRUTH_OPEN) {
      tallies_set(self->tallies, self->formula, test->id, truth);
      g_array_append_val(self->settled, test->id);
      continue;
    }
    if (test->form && to->next < test->form->size)
      first = MIN(first, test->form->terms[to->next].of);
    to++;
  }
  self->levels[depth].size = to - self->levels[depth].tests;
  self->work += size;
  return first;
}

static enum truth required_truth(const struct halving *self) {
  enum truth all = TRUTH_TRUE;
  for (guint r = 0; r < self->formula->required->len; r++) {
    const literal of = g_array_index(self->formula->required, literal, r);
    const enum truth truth = literal_truth(of, tally_at(self->tallies, literal_test(of))->truth);
    if (truth == TRUTH_FALSE) return TRUTH_FALSE;
    if (truth == TRUTH_OPEN) all = TRUTH_OPEN;
  }
  return all;
}

static bool out_of_time(struct halving *self) {
  if (self->work < 10000) return false;
  self->work = 0;
  return wta_budget_spent(self->budget);
}

static enum sat_answer explore(struct halving *self, size_t depth, struct cut cut) {
  if (depth > HALVING_DEPTH + 1 || out_of_time(self)) return SAT_UNKNOWN;
  const guint height = self->settled->len;
  const uint32_t input = sift(self, depth, &cut);
  const enum truth truth = required_truth(self);
  enum sat_answer answer = truth == TRUTH_TRUE ? SAT_SATISFIABLE : SAT_UNSATISFIABLE;
  if (truth == TRUTH_OPEN) {
    const uint64_t low = input == cut.input ? cut.low : 0;
    const uint64_t high = input == cut.input ? cut.high : set_top(&self->formula->set);
    const uint64_t middle = low + (high - low) / 2;
    answer = explore(self, depth + 1, (struct cut){input, low, middle, 0, high - middle});
    if (answer == SAT_UNSATISFIABLE) {
      fmpq_set_ui(&self->point[input], middle + 1, 1);
      answer = explore(self, depth + 1, (struct cut){input, middle + 1, high, middle + 1 - low, 0});
      if (answer == SAT_UNSATISFIABLE) fmpq_set_ui(&self->point[input], low, 1);
    }
  }
  for (guint s = height; s < self->settled->len; s++)
    tallies_set(self->tallies, self->formula, g_array_index(self->settled, uint32_t, s),
                TRUTH_OPEN);
  g_array_set_size(self->settled, height);
  return answer;
}

enum sat_answer decide_by_halving(const struct formula *formula, const struct wta_budget *budget,
                                  fmpq *point) {
  g_autoptr(GArray) tallies = tallies_new(), settled = g_array_new(false, false, sizeof(uint32_t));
  struct halving self = {formula, budget, tallies, settled, .point = point};
  self.levels[0].size = self.levels[0].capacity = formula->tests->len;
  self.levels[0].tests = g_new0(struct open_test, formula->tests->len);
  for (uint32_t id = 0; id < formula->tests->len; id++) {
    struct open_test *open = &self.levels[0].tests[id];
    const struct test *test = open->test = formula_test(formula, id);
    tallies_add(tallies, test, true);
    if (!test->form) continue;
    fmpz_mul(&open->least, &test->scale, &test->form->least);
    fmpz_mul(&open->most, &test->scale, &test->form->most);
  }
  for (size_t i = 0; i < formula->inputs; i++) fmpq_zero(&point[i]);
  const enum sat_answer answer = explore(&self, 1, (struct cut){.input = UINT32_MAX});
  for (size_t depth = 0; depth < G_N_ELEMENTS(self.levels); depth++) {
    for (size_t i = 0; i < self.levels[depth].capacity; i++) {
      fmpz_clear(&self.levels[depth].tests[i].least);
      fmpz_clear(&self.levels[depth].tests[i].most);
    }
    g_free(self.levels[depth].tests);
  }
  return answer;
}
