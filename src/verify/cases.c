/* There are 2n claims: output i is 1 if i should win, and 0 if it should lose. On an input where
 * the circuit errs, all the outputs before the first wrong one are right. So in each claim, a gate
 * that reads an output may read what that output should be. */
#include "verify/cases.h"

#include "verify/contest.h"
#include "verify/decide.h"
#include "verify/translate.h"

enum {
  PROBING_WORK = 20000000, /* in terms evaluated, for one claim */
  DIVE_CONFLICTS = 1000,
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

/* Probes every side, and the tests that are still open, from the output down. */
static bool refuted_by_probing(struct cases *self) {
  struct contest *contest = self->contest;
  for (size_t j = 0; j < contest->problem->n; j++)
    if (probe_side(self, j)) return true;
  if (refuted(self)) return true;
  g_autoptr(GArray) open = formula_cone(contest->formula, (literal *)contest->assumptions->data,
                                        contest->assumptions->len, contest->known);
  self->work = 0;
  for (guint c = open->len; c-- > 0 && may_probe(self);) {
    const uint32_t test = g_array_index(open, uint32_t, c);
    if (test >= contest->own_tests && probe_test(self, test)) return true;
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

static enum sat_answer split_on_claims(struct cases *self, const GArray *claims) {
  enum sat_answer answer = SAT_UNSATISFIABLE;
  for (guint c = 0; c < claims->len && answer == SAT_UNSATISFIABLE; c++) {
    if (wta_budget_spent(self->budget)) return SAT_UNKNOWN;
    enter(self, &g_array_index(claims, struct claim, c));
    if (!refuted_by_probing(self))
      answer = dive_finds_error(self) ? SAT_SATISFIABLE : solve(self, 0);
  }
  return answer;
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
    const literal any = formula_at_least(contest->formula, broken, open, 1);
    g_array_append_val(contest->assumptions, any);
    focus(self, &any, 1);
    const enum sat_answer answer = solve(self, 0);
    if (answer != SAT_UNSATISFIABLE) return answer;
  }
  return SAT_UNSATISFIABLE;
}

/* An output may be any sum, so "not 1" is "above or below 1". */
static literal differs_from(struct formula *formula, const struct translation *circuit,
                            size_t output, slong value) {
  literal beyond[2];
  for (int way = 0; way < 2; way++) {
    translation_add_output(circuit, output, way ? 1 : -1);
    formula_add_constant(formula, &RATIONAL(way ? -value : value));
    beyond[way] = formula_compare(formula, true);
  }
  return formula_at_least(formula, beyond, 2, 1);
}

static enum sat_answer examine(struct cases *self, const struct translation *circuit) {
  const struct wta_problem *problem = self->contest->problem;
  g_autoptr(GArray) claims = g_array_new(false, false, sizeof(struct claim));
  for (size_t output = 0; output < problem->n; output++) {
    for (enum side side = SIDE_LOSES; side <= SIDE_WINS; side++) {
      if (wta_budget_spent(self->budget)) return SAT_UNKNOWN;
      const struct claim claim = {output, side,
                                  differs_from(self->contest->formula, circuit, output, side)};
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
  translation_free(translation);
  contest_free(self.contest);
  return translated;
}
