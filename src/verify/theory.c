#include "verify/theory.h"

#include "verify/tally.h"

/* Test t is variable t + 1. A bound's reason is an index into `causes`, or this for the edges of
 * the input set. */
enum { NO_CAUSE = -1 };

/* A bound comes from a test, and from its literals that were set before `time`. */
struct cause {
  uint32_t test, time;
};

/* What an assignment added is taken back to these heights. */
struct mark {
  size_t bounds;
  guint causes;
};

struct state {
  uint32_t time;     /* its place on the trail */
  bool queued;       /* to be propagated */
  bool counted;      /* propagated from its tally */
  fmpz heaviest;     /* of its weights */
  guint64 mentioned; /* in the clause with this number */
};

struct theory {
  const struct formula *formula;
  struct wta_budget *budget; /* its own, so that it can stop the solver */
  struct sat *sat;
  struct simplex *simplex;
  GArray *tallies, *states;  /* for each test */
  GArray *forms;             /* for each form, its number in the simplex */
  GArray *trail, *causes;    /* struct mark, struct cause */
  GArray *queue;             /* of tests */
  GArray *clause, *conflict; /* int */
  guint64 clauses;           /* how many were begun */
  uint32_t first_open;       /* every earlier test has a value */
  int64_t conflicts, limit;  /* so far, and at most */
  int64_t turn, turn_ends;   /* in conflicts */
  bool guided, stopped;
};

static int variable_of(literal of) {
  const int variable = (int)literal_test(of) + 1;
  return of & 1 ? -variable : variable;
}

static struct state *state_at(const struct theory *self, uint32_t test) {
  return &g_array_index(self->states, struct state, test);
}

static enum truth truth_of(const struct theory *self, literal of) {
  return literal_truth(of, tally_at(self->tallies, literal_test(of))->truth);
}

static uint32_t simplex_form(const struct theory *self, const struct test *test) {
  return g_array_index(self->forms, uint32_t, test->form->id);
}

static void begin_clause(struct theory *self) {
  g_array_set_size(self->clause, 0);
  self->clauses++;
}

static void mention(struct theory *self, literal of) {
  struct state *state = state_at(self, literal_test(of));
  if (state->mentioned == self->clauses) return;
  state->mentioned = self->clauses;
  g_array_append_val(self->clause, (int){variable_of(of)});
}

/* Mentions the false one of a test and its complement. */
static void blame(struct theory *self, uint32_t test) {
  mention(self, 2 * test + (tally_at(self->tallies, test)->truth == TRUTH_TRUE));
}

/* Where the form must stand for the left side to meet the threshold, if the literals give `sum`. */
static void break_even(fmpq *level, const struct test *test, const fmpz *sum) {
  fmpz_sub(&level->num, &test->threshold, sum);
  fmpz_set(&level->den, &test->scale);
  if (!fmpz_is_one(&level->den)) fmpq_canonicalise(level);
}

static void bound_form(struct theory *self, const struct test *test) {
  const struct tally *tally = tally_at(self->tallies, test->id);
  const bool on = tally->truth == TRUTH_TRUE, integral = set_is_integral(&self->formula->set);
  const bool never_zero = formula_never_zero(self->formula, test->form);
  g_auto(fmpq) level = RATIONAL(0);
  break_even(&level, test, on ? &tally->most : &tally->least);
  bool strict = test->strict == on;
  if (integral) {
    fmpz_cdiv_q(&level.num, &level.num, &level.den);
    fmpz_one(&level.den);
    fmpz_sub_ui(&level.num, &level.num, !on);
    if (never_zero && fmpq_is_zero(&level)) fmpq_set_si(&level, on ? 1 : -1, 1);
    strict = false;
  } else if (never_zero && fmpq_is_zero(&level)) {
    strict = true;
  }
  const struct cause cause = {test->id, self->trail->len};
  simplex_bound(self->simplex, simplex_form(self, test), on ? BOUND_LOWER : BOUND_UPPER, &level,
                strict, (int)self->causes->len);
  g_array_append_val(self->causes, cause);
}

/* Called when a test or one of its literals is set. */
static void revisit(struct theory *self, uint32_t id) {
  struct state *state = state_at(self, id);
  if (state->counted) {
    if (!state->queued) g_array_append_val(self->queue, id);
    state->queued = true;
    return;
  }
  const struct test *test = formula_test(self->formula, id);
  if (test->form && tally_at(self->tallies, id)->truth != TRUTH_OPEN) bound_form(self, test);
}

static void assign(void *context, int variable) {
  struct theory *self = context;
  const uint32_t test = abs(variable) - 1;
  const struct mark mark = {simplex_height(self->simplex), self->causes->len};
  state_at(self, test)->time = self->trail->len;
  g_array_append_val(self->trail, mark);
  tallies_set(self->tallies, self->formula, test, variable > 0 ? TRUTH_TRUE : TRUTH_FALSE);
  revisit(self, test);
  const GArray *readers = tally_at(self->tallies, test)->readers;
  for (guint r = 0; readers && r < readers->len; r++)
    revisit(self, g_array_index(readers, struct reader, r).test);
}

static void unassign(void *context, int variable) {
  struct theory *self = context;
  const uint32_t test = abs(variable) - 1;
  const struct mark mark = g_array_index(self->trail, struct mark, self->trail->len - 1);
  g_array_set_size(self->trail, self->trail->len - 1);
  g_array_set_size(self->causes, mark.causes);
  simplex_retract(self->simplex, mark.bounds);
  tallies_set(self->tallies, self->formula, test, TRUTH_OPEN);
  self->first_open = MIN(self->first_open, test);
}

/* Blames the literals that work against the test having `value`, except some whose weights add up
 * to at most `spare`. */
static void blame_literals(struct theory *self, const struct test *test, enum truth value,
                           fmpz *spare) {
  for (const struct addend *term = test->terms; term < test->terms + test->size; term++) {
    if (truth_of(self, term->of) != (enum truth) !value) continue;
    if (fmpz_cmp(&term->weight, spare) <= 0)
      fmpz_sub(spare, spare, &term->weight);
    else
      blame(self, literal_test(term->of));
  }
}

/* Makes the clause, if there is one, that follows from asking whether the test can have `value`. */
static bool propagate_value(struct theory *self, const struct test *test, enum truth value) {
  const struct tally *tally = tally_at(self->tallies, test->id);
  if (tally->truth == (enum truth) !value) return false;
  g_auto(fmpz) slack = 0; /* the weight that may still go against it */
  if (value == TRUTH_TRUE) {
    fmpz_sub(&slack, &tally->most, &test->threshold);
  } else {
    fmpz_sub(&slack, &test->threshold, &tally->least);
    fmpz_sub_ui(&slack, &slack, 1);
  }
  begin_clause(self);
  if (fmpz_sgn(&slack) >= 0) {
    if (tally->truth == TRUTH_OPEN || fmpz_cmp(&state_at(self, test->id)->heaviest, &slack) <= 0)
      return false;
    const struct addend *term = test->terms, *end = term + test->size;
    while (term < end &&
           (truth_of(self, term->of) != TRUTH_OPEN || fmpz_cmp(&term->weight, &slack) <= 0))
      term++;
    if (term == end) return false;
    mention(self, value == TRUTH_TRUE ? term->of : literal_not(term->of));
    fmpz_sub(&slack, &slack, &term->weight);
  }
  mention(self, 2 * test->id + (value == TRUTH_TRUE));
  fmpz_complement(&slack, &slack);
  blame_literals(self, test, value, &slack);
  return true;
}

static bool propagate(struct theory *self) {
  for (; self->queue->len; g_array_set_size(self->queue, self->queue->len - 1)) {
    const uint32_t id = g_array_index(self->queue, uint32_t, self->queue->len - 1);
    const struct test *test = formula_test(self->formula, id);
    if (propagate_value(self, test, TRUTH_TRUE) || propagate_value(self, test, TRUTH_FALSE))
      return true;
    state_at(self, id)->queued = false;
  }
  return false;
}

static void blame_cause(struct theory *self, const struct cause *cause) {
  const struct test *test = formula_test(self->formula, cause->test);
  const enum truth against = !tally_at(self->tallies, test->id)->truth;
  blame(self, test->id);
  for (const struct addend *term = test->terms; term < test->terms + test->size; term++)
    if (truth_of(self, term->of) == against &&
        state_at(self, literal_test(term->of))->time < cause->time)
      blame(self, literal_test(term->of));
}

/* CaDiCaL does not count a lemma that just makes it backtrack, so conflicts are counted here. */
static void count_conflict(struct theory *self) {
  if (++self->conflicts >= self->limit) wta_budget_cancel(self->budget);
  if (self->conflicts < self->turn_ends) return;
  self->turn = self->guided ? self->turn * 8 : self->turn / 4;
  self->turn_ends += self->turn;
  self->guided = !self->guided;
}

static void learned(void *context, const int *clause) {
  (void)clause;
  count_conflict(context);
}

static bool find_conflict(struct theory *self) {
  const enum simplex_answer answer = simplex_check(self->simplex, self->budget, self->conflict);
  self->stopped |= answer == SIMPLEX_STOPPED;
  if (answer != SIMPLEX_INFEASIBLE) return false;
  count_conflict(self);
  begin_clause(self);
  for (guint c = 0; c < self->conflict->len; c++) {
    const int cause = g_array_index(self->conflict, int, c);
    if (cause != NO_CAUSE) blame_cause(self, &g_array_index(self->causes, struct cause, cause));
  }
  return true;
}

static const int *lemma(void *context, bool complete) {
  (void)complete;
  struct theory *self = context;
  self->stopped = self->stopped || wta_budget_spent(self->budget);
  if (self->stopped || !(propagate(self) || find_conflict(self))) return NULL;
  return (const int *)g_array_append_val(self->clause, (int){0})->data;
}

static int choose(void *context) {
  struct theory *self = context;
  if (!self->guided || self->stopped) return 0;
  while (self->first_open < self->tallies->len &&
         tally_at(self->tallies, self->first_open)->truth != TRUTH_OPEN)
    self->first_open++;
  if (self->first_open == self->tallies->len) return 0;
  const struct test *test = formula_test(self->formula, self->first_open);
  if (!test->form) return 0;
  g_auto(fmpq) level = RATIONAL(0);
  break_even(&level, test, &tally_at(self->tallies, test->id)->least);
  const bool on = simplex_compare(self->simplex, simplex_form(self, test), &level) >= test->strict;
  return variable_of(2 * test->id + !on);
}

static void add_either(struct theory *self, literal a, literal b) {
  sat_add_clause(self->sat, (int[]){variable_of(a), variable_of(b)}, 2);
}

/* The test is the OR of its literals; or, with `dual` = 1, their AND. */
static void add_connective(struct theory *self, const struct test *test, literal dual) {
  const literal own = 2 * test->id ^ dual;
  begin_clause(self);
  mention(self, literal_not(own));
  for (size_t t = 0; t < test->size; t++) {
    mention(self, test->terms[t].of ^ dual);
    add_either(self, own, literal_not(test->terms[t].of ^ dual));
  }
  sat_add_clause(self->sat, (const int *)self->clause->data, self->clause->len);
}

static void add_test(struct theory *self, const struct test *test) {
  struct state state = {0};
  for (size_t t = 0; t < test->size; t++)
    if (fmpz_cmp(&test->terms[t].weight, &state.heaviest) > 0)
      fmpz_set(&state.heaviest, &test->terms[t].weight);
  const bool plain = !test->form && fmpz_cmp_ui(&state.heaviest, 1) <= 0;
  const bool any = plain && fmpz_is_one(&test->threshold);
  const bool all = plain && fmpz_equal_ui(&test->threshold, test->size);
  state.counted = !test->form && !any && !all;
  g_array_append_val(self->states, state);
  tallies_add(self->tallies, test, !any && !all);
  sat_new_variable(self->sat, true);
  if (any || all) add_connective(self, test, !any);
}

/* By form, and then from the weakest to the strongest. */
static int by_strength(const void *left, const void *right) {
  const struct test *a = *(const struct test *const *)left, *b = *(const struct test *const *)right;
  if (a->form != b->form) return by_number(&a->form->id, &b->form->id);
  const int order = fmpq_cmp(&(fmpq){a->threshold, a->scale}, &(fmpq){b->threshold, b->scale});
  return order ? order : a->strict - b->strict;
}

/* Of two parallel half-spaces, one implies the other. */
static void add_implications(struct theory *self) {
  g_autoptr(GPtrArray) atoms = g_ptr_array_new();
  for (uint32_t id = 0; id < self->tallies->len; id++) {
    struct test *test = g_ptr_array_index(self->formula->tests, id);
    if (test->form && !test->size) g_ptr_array_add(atoms, test);
  }
  g_ptr_array_sort(atoms, by_strength);
  for (guint a = 1; a < atoms->len; a++) {
    const struct test *weak = atoms->pdata[a - 1], *strong = atoms->pdata[a];
    if (weak->form == strong->form) add_either(self, 2 * weak->id, 2 * strong->id + 1);
  }
}

/* Takes in the forms and tests that are new. Returns false once the budget has run out. */
static bool catch_up(struct theory *self) {
  const struct formula *formula = self->formula;
  while (self->forms->len < formula->forms->len) {
    const struct linear_form *form = g_ptr_array_index(formula->forms, self->forms->len);
    const uint32_t id = form->size == 1 ? form->terms[0].of
                                        : simplex_add_form(self->simplex, form->terms, form->size);
    g_array_append_val(self->forms, id);
  }
  while (self->tallies->len < formula->tests->len && !self->stopped) {
    add_test(self, formula_test(formula, self->tallies->len));
    self->stopped = wta_budget_spent(self->budget);
  }
  return !self->stopped;
}

static void state_clear(void *data) { fmpz_clear(&((struct state *)data)->heaviest); }

struct theory *theory_new(const struct formula *formula, bool guided_first,
                          const struct wta_budget *parent) {
  static const struct sat_theory callbacks = {assign, unassign, lemma, choose, learned};
  const int64_t turn = guided_first ? 400 : 100000;
  struct wta_budget *budget = wta_budget_within(parent, 0);
  struct theory *self = g_new(struct theory, 1);
  *self = (struct theory){
      .formula = formula,
      .budget = budget,
      .sat =
          sat_new(&(struct sat_options){.theory = &callbacks, .context = self, .budget = budget}),
      .simplex = simplex_new(formula->inputs),
      .tallies = tallies_new(),
      .states = g_array_new(false, false, sizeof(struct state)),
      .forms = g_array_new(false, false, sizeof(uint32_t)),
      .trail = g_array_new(false, false, sizeof(struct mark)),
      .causes = g_array_new(false, false, sizeof(struct cause)),
      .queue = g_array_new(false, false, sizeof(uint32_t)),
      .clause = g_array_new(false, false, sizeof(int)),
      .conflict = g_array_new(false, false, sizeof(int)),
      .limit = INT64_MAX,
      .turn = turn,
      .turn_ends = turn,
      .guided = guided_first,
  };
  g_array_set_clear_func(self->states, state_clear);
  g_auto(fmpq) top = RATIONAL(0);
  fmpq_set_ui(&top, set_top(&formula->set), 1);
  for (uint32_t i = 0; set_is_bounded(&formula->set) && i < formula->inputs; i++) {
    simplex_bound(self->simplex, i, BOUND_LOWER, &RATIONAL(0), false, NO_CAUSE);
    simplex_bound(self->simplex, i, BOUND_UPPER, &top, false, NO_CAUSE);
  }
  if (catch_up(self)) add_implications(self);
  return self;
}

void theory_free(struct theory *theory) {
  sat_free(theory->sat);
  wta_budget_free(theory->budget);
  simplex_free(theory->simplex);
  GArray *const arrays[] = {theory->tallies, theory->states, theory->forms,  theory->trail,
                            theory->causes,  theory->queue,  theory->clause, theory->conflict};
  for (size_t a = 0; a < G_N_ELEMENTS(arrays); a++) g_array_unref(arrays[a]);
  g_free(theory);
}

void theory_require(struct theory *theory, literal of) {
  if (catch_up(theory)) sat_add_clause(theory->sat, &(int){variable_of(of)}, 1);
}

void theory_assume(struct theory *theory, literal of) {
  if (catch_up(theory)) sat_assume(theory->sat, variable_of(of));
}

void theory_limit(struct theory *theory, int64_t conflicts) {
  theory->limit = theory->conflicts + conflicts;
}

enum sat_answer theory_solve(struct theory *theory) {
  if (!catch_up(theory)) return SAT_UNKNOWN;
  count_conflict(theory); /* a limit also bounds the number of calls */
  const enum sat_answer answer = sat_solve(theory->sat, 0);
  return theory->stopped ? SAT_UNKNOWN : answer;
}

struct simplex *theory_simplex(struct theory *theory) {
  return theory->simplex;
}
