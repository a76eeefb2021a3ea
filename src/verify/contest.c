#include "verify/contest.h"

#define NOBODY UINT32_MAX

/* A test's truth if the competitor `on` loses, and if it wins. With NOBODY the two are the same. */
struct outlook {
  uint32_t on;
  uint8_t truth[2];
  uint8_t assumed; /* an enum truth */
};

/* What the terms that depend on one competitor give at least and at most, by its side. */
struct stake {
  fmpz least[2], most[2];
  bool listed;
};

/* Whether a competitor on the bar wins: a free choice, made by an input of its own. */
static literal favoured(struct contest *self, size_t competitor) {
  formula_add_input(self->formula, self->problem->n + 1 + competitor, &RATIONAL(1));
  return formula_compare(self->formula, true);
}

static bool bar_may_win(enum wta_ties ties) {
  return ties != WTA_TIES_FREE && ties != WTA_TIES_IGNORE;
}

static void state_rules(struct contest *self) {
  struct formula *formula = self->formula;
  const size_t n = self->problem->n, k = self->problem->k, bar = n;
  const enum wta_ties ties = self->problem->ties;
  g_autofree literal *above = g_new(literal, n), *rules = g_new(literal, n + 2);
  size_t count = 0;
  for (size_t j = 0; j < n; j++) {
    self->wins[j] = self->wanted[j] = above[j] = formula_order(formula, j, bar, true);
    if (!bar_may_win(ties)) continue;
    const literal reaches = formula_order(formula, j, bar, false);
    self->wins[j] =
        formula_at_least(formula, (literal[]){above[j], reaches, favoured(self, j)}, 3, 2);
    self->wanted[j] = ties == WTA_TIES_ALL ? reaches : self->wins[j];
    if (ties == WTA_TIES_ALL || !j) continue;
    const size_t before = ties == WTA_TIES_FIRST ? j - 1 : j, after = 2 * j - 1 - before;
    const literal either[] = {favoured(self, before), literal_not(favoured(self, after))};
    rules[count++] = formula_at_least(formula, either, 2, 1);
  }
  if (ties == WTA_TIES_ALL) rules[count++] = literal_not(formula_at_least(formula, above, n, k));
  rules[count++] = formula_at_least(formula, self->wins, n, k);
  rules[count++] = literal_not(formula_at_least(formula, self->wins, n, k + 1));
  self->rules = formula_at_least(formula, rules, count, count);
}

struct contest *contest_new(const struct wta_problem *problem) {
  const size_t n = problem->n;
  struct contest *self = g_new(struct contest, 1);
  *self = (struct contest){
      .problem = problem,
      .formula = formula_new(bar_may_win(problem->ties) ? 2 * n + 1 : n + 1, &problem->inputs,
                             problem->ties == WTA_TIES_IGNORE ? n : 0),
      .wins = g_new(literal, n),
      .wanted = g_new(literal, n),
      .sides = g_new(uint8_t, n),
      .assumptions = g_array_new(false, false, sizeof(literal)),
      .stakes = g_new0(struct stake, n),
      .staked = g_array_new(false, false, sizeof(uint32_t)),
  };
  state_rules(self);
  self->own_tests = self->formula->tests->len;
  contest_reset(self);
  return self;
}

void contest_free(struct contest *contest) {
  g_array_unref(contest->staked);
  g_free(contest->stakes);
  g_free(contest->outlooks);
  g_free(contest->known);
  g_array_unref(contest->assumptions);
  g_free(contest->sides);
  g_free(contest->wanted);
  g_free(contest->wins);
  formula_free(contest->formula);
  g_free(contest);
}

void contest_reset(struct contest *contest) {
  memset(contest->sides, SIDE_OPEN, contest->problem->n);
  contest->placed[SIDE_LOSES] = contest->placed[SIDE_WINS] = 0;
  contest->outsider = contest->problem->n;
  g_array_set_size(contest->assumptions, 0);
}

void contest_place(struct contest *contest, size_t competitor, enum side side) {
  if (contest->sides[competitor] != SIDE_OPEN) contest->placed[contest->sides[competitor]]--;
  contest->sides[competitor] = (uint8_t)side;
  if (side != SIDE_OPEN) contest->placed[side]++;
}

/* How many more competitors a side takes. */
static size_t vacancies(const struct contest *self, enum side side) {
  const size_t k = self->problem->k;
  return (side == SIDE_WINS ? k : self->problem->n - k) - self->placed[side];
}

enum side contest_side(const struct contest *contest, size_t competitor) {
  if (contest->sides[competitor] != SIDE_OPEN) return contest->sides[competitor];
  if (!vacancies(contest, SIDE_WINS)) return SIDE_LOSES;
  return vacancies(contest, SIDE_LOSES) ? SIDE_OPEN : SIDE_WINS;
}

static bool strictly_above(const struct contest *self, size_t winner, size_t loser) {
  switch (self->problem->ties) {
  case WTA_TIES_FIRST: return winner > loser;
  case WTA_TIES_LAST: return winner < loser;
  case WTA_TIES_ALL: return loser == self->outsider;
  default: return true;
  }
}

/* The truth of a test whose literals give from `least` to `most`, which are changed. `lead` is 1 or
 * -1 if its form is a winner minus a loser or the reverse, and otherwise 0. */
static enum truth judge(const struct contest *self, const struct test *test, int lead, fmpz *least,
                        fmpz *most) {
  const struct linear_form *form = test->form;
  if (!form) return test_truth(test, least, most);
  const struct wta_input_set *set = &self->formula->set;
  const bool bounded = set_is_bounded(set);
  if (bounded && lead <= 0) fmpz_addmul(least, &test->scale, &form->least);
  if (bounded && lead >= 0) fmpz_addmul(most, &test->scale, &form->most);
  if (lead && strictly_above(self, form->terms[lead < 0].of, form->terms[lead > 0].of)) {
    fmpz *end = lead > 0 ? least : most; /* which the left side does not attain */
    if (set_is_integral(set))
      fmpz_addmul_si(end, &test->scale, lead);
    else if (fmpz_equal(end, &test->threshold))
      return lead > 0 ? TRUTH_TRUE : TRUTH_FALSE;
  }
  return test_truth(test, bounded || lead > 0 ? least : NULL, bounded || lead < 0 ? most : NULL);
}

/* The sides of the two competitors that a test's form compares; open if it is no such form. */
static bool compared_sides(const struct contest *self, const struct test *test, enum side *sides) {
  const struct linear_form *form = test->form;
  sides[0] = sides[1] = SIDE_OPEN;
  if (!form || !form_is_difference(form) || form->terms[1].of >= self->problem->n) return false;
  for (int t = 0; t < 2; t++) sides[t] = contest_side(self, form->terms[t].of);
  return true;
}

static int lead_of(enum side first, enum side second) {
  return first == SIDE_OPEN || second == SIDE_OPEN ? 0 : (int)first - (int)second;
}

static void add_term(fmpz *least, fmpz *most, const struct addend *term, enum truth of_test) {
  const enum truth truth = literal_truth(term->of, of_test);
  if (truth == TRUTH_TRUE) fmpz_add(least, least, &term->weight);
  if (truth != TRUTH_FALSE) fmpz_add(most, most, &term->weight);
}

static struct stake *stake_of(struct contest *self, uint32_t competitor) {
  struct stake *stake = &self->stakes[competitor];
  if (!stake->listed) g_array_append_val(self->staked, competitor);
  stake->listed = true;
  return stake;
}

static int ascending(const void *a, const void *b) { return fmpz_cmp(a, b); }

/* Adds the least that the stakes can give together, or with `sign` = -1 the most. */
static void add_extreme(const struct contest *self, fmpz *sum, int sign) {
  const size_t size = self->staked->len;
  fmpz *costs = _fmpz_vec_init((slong)size); /* of a win, in place of a loss */
  for (size_t s = 0; s < size; s++) {
    const struct stake *stake = &self->stakes[g_array_index(self->staked, uint32_t, s)];
    const fmpz *gives = sign > 0 ? stake->least : stake->most;
    fmpz_add(sum, sum, &gives[SIDE_LOSES]);
    fmpz_sub(&costs[s], &gives[sign > 0], &gives[sign < 0]);
  }
  qsort(costs, size, sizeof *costs, ascending);
  const size_t most_wins = MIN(size, vacancies(self, SIDE_WINS));
  const size_t fewest_wins = size - MIN(size, vacancies(self, SIDE_LOSES));
  for (size_t s = 0; s < most_wins && (s < fewest_wins || fmpz_sgn(&costs[s]) < 0); s++)
    fmpz_addmul_si(sum, &costs[s], sign);
  _fmpz_vec_clear(costs, (slong)size);
}

/* The outlook of a test that depends on just one open competitor. */
static void split_on(const struct contest *self, const struct test *test, uint32_t competitor,
                     const enum side *compared, const fmpz *least, const fmpz *most,
                     struct outlook *outlook) {
  const struct stake *stake = &self->stakes[competitor];
  for (enum side side = SIDE_LOSES; side <= SIDE_WINS; side++) {
    enum side sides[2] = {compared[0], compared[1]};
    for (int t = 0; t < 2 && compared[0] != compared[1]; t++)
      if (test->form->terms[t].of == competitor) sides[t] = side;
    g_auto(fmpz) low = 0, high = 0;
    fmpz_add(&low, least, &stake->least[side]);
    fmpz_add(&high, most, &stake->most[side]);
    outlook->truth[side] = (uint8_t)judge(self, test, lead_of(sides[0], sides[1]), &low, &high);
  }
  outlook->on = outlook->truth[0] == outlook->truth[1] ? NOBODY : competitor;
}

static void settle(struct outlook *outlook, enum truth truth) {
  outlook->on = NOBODY;
  outlook->truth[SIDE_LOSES] = outlook->truth[SIDE_WINS] = (uint8_t)truth;
}

static void clear_stakes(struct contest *self) {
  if (!self->staked->len) return;
  for (guint s = 0; s < self->staked->len; s++) {
    struct stake *stake = &self->stakes[g_array_index(self->staked, uint32_t, s)];
    for (int side = 0; side < 2; side++) {
      fmpz_zero(&stake->least[side]);
      fmpz_zero(&stake->most[side]);
    }
    stake->listed = false;
  }
  g_array_set_size(self->staked, 0);
}

static void evaluate(struct contest *self, const struct test *test, struct outlook *outlook) {
  g_auto(fmpz) least = 0, most = 0;
  for (const struct addend *term = test->terms; term < test->terms + test->size; term++) {
    const struct outlook *read = &self->outlooks[literal_test(term->of)];
    if (read->on == NOBODY) {
      add_term(&least, &most, term, read->truth[0]);
      continue;
    }
    struct stake *stake = stake_of(self, read->on);
    for (int side = 0; side < 2; side++)
      add_term(&stake->least[side], &stake->most[side], term, read->truth[side]);
  }
  enum side sides[2];
  if (compared_sides(self, test, sides) && (sides[0] == SIDE_OPEN) != (sides[1] == SIDE_OPEN))
    stake_of(self, test->form->terms[sides[1] == SIDE_OPEN].of);
  if (self->staked->len == 1) {
    split_on(self, test, g_array_index(self->staked, uint32_t, 0), sides, &least, &most, outlook);
  } else {
    if (self->staked->len) {
      add_extreme(self, &least, 1);
      add_extreme(self, &most, -1);
    }
    settle(outlook, judge(self, test, lead_of(sides[0], sides[1]), &least, &most));
  }
  clear_stakes(self);
}

/* The outlooks of the contest's own tests, among which a circuit reads only `wanted`. */
static void evaluate_own(struct contest *self) {
  for (uint32_t j = 0; j < self->problem->n; j++) {
    const literal wanted = self->wanted[j];
    const bool may_tie = self->problem->ties == WTA_TIES_ALL && j != self->outsider;
    struct outlook *outlook = &self->outlooks[literal_test(wanted)];
    outlook->on = j;
    outlook->truth[SIDE_LOSES] = (uint8_t)literal_truth(wanted, may_tie ? TRUTH_OPEN : TRUTH_FALSE);
    outlook->truth[SIDE_WINS] = (uint8_t)literal_truth(wanted, TRUTH_TRUE);
    const enum side side = contest_side(self, j);
    if (side != SIDE_OPEN) settle(outlook, outlook->truth[side]);
  }
}

static void make_room(struct contest *self) {
  const size_t tests = self->formula->tests->len;
  if (self->capacity >= tests) return;
  const size_t capacity = tests + tests / 8;
  self->outlooks = g_renew(struct outlook, self->outlooks, capacity);
  self->known = g_renew(uint8_t, self->known, capacity);
  for (; self->capacity < capacity; self->capacity++) {
    self->outlooks[self->capacity] = (struct outlook){NOBODY, {TRUTH_OPEN, TRUTH_OPEN}, TRUTH_OPEN};
    self->known[self->capacity] = TRUTH_OPEN;
  }
  settle(&self->outlooks[0], TRUTH_FALSE);
}

enum truth contest_truth(const struct contest *contest, literal of) {
  const struct outlook *outlook = &contest->outlooks[literal_test(of)];
  return outlook->on == NOBODY ? literal_truth(of, outlook->truth[0]) : TRUTH_OPEN;
}

bool contest_hinges(const struct contest *contest, literal of) {
  return contest->outlooks[literal_test(of)].on != NOBODY;
}

bool contest_refutes(struct contest *contest, const GArray *cone) {
  make_room(contest);
  evaluate_own(contest);
  const literal *assumptions = (const literal *)contest->assumptions->data;
  for (guint a = 0; a < contest->assumptions->len; a++)
    contest->outlooks[literal_test(assumptions[a])].assumed =
        (uint8_t)literal_truth(assumptions[a], TRUTH_TRUE);
  for (guint c = 0; c < cone->len; c++) {
    const uint32_t id = g_array_index(cone, uint32_t, c);
    if (id < contest->own_tests) continue;
    struct outlook *outlook = &contest->outlooks[id];
    evaluate(contest, formula_test(contest->formula, id), outlook);
    contest->known[id] = (uint8_t)contest_truth(contest, 2 * id);
    if (contest->known[id] == TRUTH_OPEN && outlook->assumed != TRUTH_OPEN)
      settle(outlook, outlook->assumed);
  }
  bool refuted = false;
  for (guint a = 0; a < contest->assumptions->len; a++) {
    refuted |= contest_truth(contest, assumptions[a]) == TRUTH_FALSE;
    contest->outlooks[literal_test(assumptions[a])].assumed = TRUTH_OPEN;
  }
  return refuted;
}

void contest_pose(struct contest *contest) {
  struct formula *formula = contest->formula;
  const size_t n = contest->problem->n;
  make_room(contest);
  g_array_set_size(formula->required, 0);
  g_array_append_vals(formula->required, contest->assumptions->data, contest->assumptions->len);
  formula_require(formula, contest->rules);
  for (size_t j = 0; j < n; j++) {
    const enum side side = contest_side(contest, j);
    if (side != SIDE_OPEN) formula_require(formula, contest->wins[j] ^ (side == SIDE_LOSES));
  }
  if (contest->outsider < n)
    formula_require(formula, literal_not(contest->wanted[contest->outsider]));
}
