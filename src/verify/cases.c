/* There are 2n claims: output i is 1 if i should win, and 0 if it should lose. On an input where
 * the circuit errs, all the outputs before the first wrong one are right. So in each claim, a gate
 * that reads an output may read what that output should be. */
#include "verify/cases.h"

#include "verify/contest.h"
#include "verify/decide.h"
#include "verify/theory.h"
#include "verify/translate.h"

enum {
  PROBING_WORK = 20000000, /* in terms evaluated, for one step of one case */
  DIVE_CONFLICTS = 1000,
  NESTED_SPLITS = 5,
  SMALL_RESIDUE = 16, /* in tests; nothing learnt from one is worth keeping */
};

struct claim {
  size_t output;
  enum side side;
  literal broken; /* the output is not what the side calls for */
};

struct cases {
  struct contest *contest;
  const struct wta_budget *budget;
  fmpq *point;  /* for all the formula's inputs */
  GArray *cone; /* of what is being refuted */
  size_t cost;  /* of evaluating it */
  size_t work;  /* spent on probing it */

  struct theory *veteran; /* a solver for the whole formula, kept from case to case */
  size_t residues;        /* the tests that cases have left open so far */
  bool veteran_failed;
};

static void focus(struct cases *self, const literal *roots, size_t size) {
  const struct formula *formula = self->contest->formula;
  g_clear_pointer(&self->cone, g_array_unref);
  self->cone = formula_cone(formula, roots, size, NULL);
  self->cost = self->contest->problem->n;
  for (guint c = 0; c < self->cone->len; c++)
    self->cost += formula_test(formula, g_array_index(self->cone, uint32_t, c))->size + 1;
  self->work = 0;
}

static bool refuted(struct cases *self) {
  self->work += self->cost;
  return contest_refutes(self->contest, self->cone);
}

static bool may_probe(const struct cases *self) {
  return self->work < PROBING_WORK && !wta_budget_spent(self->budget);
}

static enum sat_answer solve(struct cases *self, int conflicts) {
  if (refuted(self)) return SAT_UNSATISFIABLE;
  contest_pose(self->contest);
  return decide(self->contest->formula, self->contest->known, conflicts, self->budget, self->point);
}

/* If one side of a competitor is refuted, places it on the other. Returns whether both are. */
static bool probe_side(struct cases *self, size_t competitor) {
  struct contest *contest = self->contest;
  if (competitor >= contest->problem->n || contest_side(contest, competitor) != SIDE_OPEN ||
      !may_probe(self))
    return false;
  for (enum side side = SIDE_LOSES; side <= SIDE_WINS; side++) {
    contest_place(contest, competitor, side);
    if (!refuted(self)) continue;
    contest_place(contest, competitor, !side);
    return refuted(self);
  }
  contest_place(contest, competitor, SIDE_OPEN);
  return false;
}

/* The same for the two values of a test. */
static bool probe_test(struct cases *self, uint32_t test) {
  GArray *assumptions = self->contest->assumptions;
  const guint last = assumptions->len;
  for (literal of = 2 * test; of <= 2 * test + 1; of++) {
    g_array_append_val(assumptions, of);
    if (refuted(self)) {
      g_array_index(assumptions, literal, last) = literal_not(of);
      return refuted(self);
    }
    g_array_set_size(assumptions, last);
  }
  return false;
}

static void enter(struct cases *self, const struct claim *claim) {
  struct contest *contest = self->contest;
  contest_reset(contest);
  contest_place(contest, claim->output, claim->side);
  if (claim->side == SIDE_LOSES) contest->outsider = claim->output;
  g_array_append_val(contest->assumptions, claim->broken);
  focus(self, &claim->broken, 1);
}

/* Counting alone, split at most on the competitors that the output's own gate compares. */
static bool proved_quickly(struct cases *self, const struct claim *claim) {
  enter(self, claim);
  if (refuted(self)) return true;
  const struct linear_form *form =
      formula_test(self->contest->formula, literal_test(claim->broken))->form;
  return form && form_is_difference(form) &&
         (probe_side(self, form->terms[0].of) || probe_side(self, form->terms[1].of));
}

static const struct test *assumed_test(const struct contest *contest, guint assumption) {
  return formula_test(contest->formula,
                      literal_test(g_array_index(contest->assumptions, literal, assumption)));
}

static bool is_assumed(const struct contest *contest, uint32_t test) {
  for (guint a = 0; a < contest->assumptions->len; a++)
    if (assumed_test(contest, a)->id == test) return true;
  return false;
}

/* Probes every side, and the tests that are still open, from the output down. */
static bool refuted_by_probing(struct cases *self) {
  struct contest *contest = self->contest;
  if (refuted(self)) return true;
  self->work = 0;
  for (size_t j = 0; j < contest->problem->n; j++)
    if (probe_side(self, j)) return true;
  if (refuted(self)) return true;
  g_autoptr(GArray) open = formula_cone(contest->formula, (literal *)contest->assumptions->data,
                                        contest->assumptions->len, contest->known);
  self->work = 0;
  for (guint c = open->len; c-- > 0 && may_probe(self);) {
    const uint32_t test = g_array_index(open, uint32_t, c);
    if (test >= contest->own_tests && !is_assumed(contest, test) && probe_test(self, test))
      return true;
  }
  return false;
}

/* Tries one division into winners and losers that counting does not refute. */
static bool dive_finds_error(struct cases *self) {
  struct contest *contest = self->contest;
  g_autoptr(GArray) placed = g_array_new(false, false, sizeof(size_t));
  self->work = 0;
  for (size_t j = 0; j < contest->problem->n && may_probe(self); j++) {
    if (contest_side(contest, j) != SIDE_OPEN) continue;
    contest_place(contest, j, SIDE_WINS);
    if (refuted(self)) contest_place(contest, j, SIDE_LOSES);
    g_array_append_val(placed, j);
  }
  const bool found = placed->len && solve(self, DIVE_CONFLICTS) == SAT_SATISFIABLE;
  for (guint p = 0; p < placed->len; p++)
    contest_place(contest, g_array_index(placed, size_t, p), SIDE_OPEN);
  return found;
}

/* An open competitor that an assumed test compares itself, or n. */
static size_t competitor_in_the_way(const struct contest *contest) {
  const size_t n = contest->problem->n;
  for (guint a = 0; a < contest->assumptions->len; a++) {
    const struct test *test = assumed_test(contest, a);
    if (!test->size || !test->form || !form_is_difference(test->form)) continue;
    for (const struct addend *term = test->form->terms; term < test->form->terms + 2; term++)
      if (term->of < n && contest_side(contest, term->of) == SIDE_OPEN) return term->of;
  }
  return n;
}

/* One of at most `few` literals that keep an assumed test from being a pure count, or false. */
static literal literal_in_the_way(const struct contest *contest, size_t few) {
  for (guint a = 0; a < contest->assumptions->len; a++) {
    const struct test *test = assumed_test(contest, a);
    if (contest->known[test->id] != TRUTH_OPEN) continue;
    literal stray = LITERAL_FALSE;
    size_t strays = 0, counted = 0;
    for (const struct addend *term = test->terms; term < test->terms + test->size; term++) {
      if (contest_hinges(contest, term->of)) {
        counted++;
      } else if (contest_truth(contest, term->of) == TRUTH_OPEN) {
        stray = term->of;
        strays++;
      }
    }
    if (strays && strays <= few && counted > few) return stray;
  }
  return LITERAL_FALSE;
}

/* The solver is poor at counts, so up to `splits` nested splits first take out what keeps counting
 * from working. This changes the case. */
static enum sat_answer settle_case(struct cases *self, size_t splits) {
  struct contest *contest = self->contest;
  const size_t n = contest->problem->n;
  if (wta_budget_spent(self->budget)) return SAT_UNKNOWN;
  if (refuted_by_probing(self) || refuted(self)) return SAT_UNSATISFIABLE;
  const size_t competitor = competitor_in_the_way(contest);
  const literal stray = literal_in_the_way(contest, splits);
  if (!splits || (competitor == n && stray == LITERAL_FALSE))
    return dive_finds_error(self) ? SAT_SATISFIABLE : solve(self, 0);

  g_autofree uint8_t *sides = g_memdup2(contest->sides, n);
  const guint assumed = contest->assumptions->len;
  enum sat_answer answer = SAT_UNSATISFIABLE;
  for (literal way = 0; way < 2 && answer == SAT_UNSATISFIABLE; way++) {
    for (size_t j = 0; j < n; j++) contest_place(contest, j, sides[j]);
    g_array_set_size(contest->assumptions, assumed);
    if (competitor < n)
      contest_place(contest, competitor, way);
    else
      g_array_append_val(contest->assumptions, (literal){stray ^ way});
    answer = settle_case(self, splits - 1);
  }
  return answer;
}

static enum sat_answer split_on_claims(struct cases *self, const GArray *claims) {
  enum sat_answer answer = SAT_UNSATISFIABLE;
  for (guint c = 0; c < claims->len && answer == SAT_UNSATISFIABLE; c++) {
    enter(self, &g_array_index(claims, struct claim, c));
    answer = settle_case(self, NESTED_SPLITS);
  }
  return answer;
}

/* Cases that each leave much of the circuit open tend to need the same lemmas. From then on, one
 * solver tries them all, for as long as it refutes them. */
static bool veteran_refutes(struct cases *self) {
  struct contest *contest = self->contest;
  const struct formula *formula = contest->formula;
  if (self->veteran_failed || self->residues < formula->tests->len / 4) return false;
  if (!self->veteran) self->veteran = theory_new(formula, false, self->budget);
  for (guint c = 0; c < self->cone->len; c++) {
    const uint32_t id = g_array_index(self->cone, uint32_t, c);
    if (contest->known[id] != TRUTH_OPEN && formula_test(formula, id)->form)
      theory_assume(self->veteran, 2 * id + (contest->known[id] == TRUTH_FALSE));
  }
  contest_pose(contest);
  for (guint r = 0; r < formula->required->len; r++)
    theory_assume(self->veteran, g_array_index(formula->required, literal, r));
  theory_limit(self->veteran, 4 * (int64_t)formula->tests->len);
  self->veteran_failed = theory_solve(self->veteran) != SAT_UNSATISFIABLE;
  return !self->veteran_failed;
}

static enum sat_answer solve_loner_case(struct cases *self, literal broken) {
  struct contest *contest = self->contest;
  g_array_append_val(contest->assumptions, broken);
  focus(self, &broken, 1);
  if (refuted(self) || veteran_refutes(self)) return SAT_UNSATISFIABLE;
  g_autoptr(GArray) open = formula_cone(contest->formula, &broken, 1, contest->known);
  if (open->len > SMALL_RESIDUE) self->residues += open->len;
  return solve(self, 0);
}

/* Where one competitor is alone on its side, each of n cases places everybody. */
static enum sat_answer split_on_loner(struct cases *self, const GArray *claims, enum side alone) {
  struct contest *contest = self->contest;
  g_autofree literal *broken = g_new(literal, claims->len);
  for (guint c = 0; c < claims->len; c++) broken[c] = g_array_index(claims, struct claim, c).broken;
  g_autoptr(GArray) cone = formula_cone(contest->formula, broken, claims->len, NULL);
  for (size_t loner = 0; loner < contest->problem->n; loner++) {
    if (wta_budget_spent(self->budget)) return SAT_UNKNOWN;
    contest_reset(contest);
    contest_place(contest, loner, alone);
    contest_refutes(contest, cone);
    size_t open = 0;
    for (guint c = 0; c < claims->len; c++) {
      const struct claim *claim = &g_array_index(claims, struct claim, c);
      if (contest_side(contest, claim->output) == claim->side &&
          contest_truth(contest, claim->broken) != TRUTH_FALSE)
        broken[open++] = claim->broken;
    }
    if (!open) continue;
    const enum sat_answer answer =
        solve_loner_case(self, formula_at_least(contest->formula, broken, open, 1));
    if (answer != SAT_UNSATISFIABLE) return answer;
  }
  return SAT_UNSATISFIABLE;
}

static enum sat_answer examine(struct cases *self, const struct translation *circuit) {
  const struct wta_problem *problem = self->contest->problem;
  g_autoptr(GArray) claims = g_array_new(false, false, sizeof(struct claim));
  for (size_t output = 0; output < problem->n; output++) {
    for (enum side side = SIDE_LOSES; side <= SIDE_WINS; side++) {
      if (wta_budget_spent(self->budget)) return SAT_UNKNOWN;
      const struct claim claim = {output, side, translation_misses(circuit, output, side)};
      if (!proved_quickly(self, &claim)) g_array_append_val(claims, claim);
    }
  }
  if (!claims->len) return SAT_UNSATISFIABLE;
  if (problem->ties == WTA_TIES_ALL || (problem->k > 1 && problem->k < problem->n - 1))
    return split_on_claims(self, claims);
  return split_on_loner(self, claims, problem->k == 1 ? SIDE_WINS : SIDE_LOSES);
}

bool find_wta_error(const struct wta_circuit *circuit, const struct wta_problem *problem,
                    const struct wta_budget *budget, enum sat_answer *answer, fmpq *point,
                    struct wta_error *error) {
  struct cases self = {.contest = contest_new(problem), .budget = budget};
  struct formula *formula = self.contest->formula;
  struct translation *translation =
      translate(formula, circuit, self.contest->wanted, budget, error);
  const bool translated = translation;
  if (translated) {
    self.point = _fmpq_vec_init(formula->inputs);
    *answer = examine(&self, translation);
    for (size_t i = 0; i < problem->n; i++) fmpq_swap(&point[i], &self.point[i]);
    _fmpq_vec_clear(self.point, formula->inputs);
  }
  g_clear_pointer(&self.cone, g_array_unref);
  g_clear_pointer(&self.veteran, theory_free);
  translation_free(translation);
  contest_free(self.contest);
  return translated;
}
