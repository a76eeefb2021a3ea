/* The refutation of one plan: declarations, splits, and clauses down to the empty one. */
#include "check.h"

#include <stdlib.h>

static void declare_point(struct checker *c) {
  const long n = c->statement.inputs;
  long levels = 0, standard = -1;
  for (const char *at = c->cursor; *at; at++) levels += *at == '|' || *at == '=';
  REQUIRE(c, levels <= MAX_LEVELS, "the point has too many levels");
  struct point *point = APPEND(c, c->points);
  *point = (struct point){.levels = levels ? levels : 1};
  point->x = numbers_new(c, point->levels * n);
  for (long level = 0; level < point->levels; level++) {
    if (!levels || (standard < 0 && take(c, "=")))
      standard = level;
    else
      REQUIRE(c, take(c, "|"), "one level must start with =, and the others with |");
    for (long i = 0; i < n; i++) read_rational(c, point->x[level * n + i]);
  }
  REQUIRE(c, standard >= 0, "one level must start with =");
  point->standard = standard;
  REQUIRE(c, find_labels(&c->statement, point), "the problem specifies nothing at this point");
  /* In a decision list, the outputs after the winner are not asked. */
  if (c->list) point->labels.off &= point->labels.on - 1;
}

/* Where the variable of a value or a sign is looked up. */
static int *home_of(struct checker *c, const struct variable *v) {
  return v->atom == VALUE ? &c->points.at[v->a].variable[v->gate]
                          : &c->sign_variable[v->gate][v->a];
}

int declare_variable(struct checker *c, const struct plan *plan) {
  static const char *const atoms[] = {"value", "sign", "agree", "order", "mirror", NULL};
  const int atom = take_one_of(c, atoms);
  if (atom < 0) return 0;
  struct variable v = {.atom = atom, .gate = read_index(c, "a gate", plan->size)};
  const char *what = atom == SIGN ? "an earlier gate" : atom >= ORDER ? "an input" : "a point";
  const long count = atom == SIGN ? v.gate : atom >= ORDER ? c->statement.inputs : c->points.size;
  v.a = read_index(c, what, count);
  if (atom >= AGREE) v.b = read_index(c, what, count);
  REQUIRE(c, atom >= AGREE || !*home_of(c, &v), "this atom has a variable already");
  REQUIRE(c, c->variables.size < INT32_MAX, "there are too many variables");
  *APPEND(c, c->variables) = v;
  if (atom < AGREE) *home_of(c, &v) = (int)c->variables.size;
  return (int)c->variables.size;
}

static int truth(const struct checker *c, int literal) {
  const int value = c->variables.at[abs(literal) - 1].value;
  return literal > 0 ? value : -value;
}

void make_true(struct checker *c, int literal) {
  *APPEND(c, c->trail) = literal;
  c->variables.at[abs(literal) - 1].value = literal > 0 ? 1 : -1;
}

void forget(struct checker *c, long points, long variables, long trail) {
  while (c->trail.size > trail) c->variables.at[abs(c->trail.at[--c->trail.size]) - 1].value = 0;
  while (c->variables.size > variables) {
    const struct variable *v = &c->variables.at[--c->variables.size];
    if (v->atom < AGREE) *home_of(c, v) = 0;
  }
  while (c->points.size > points) {
    const struct point *point = &c->points.at[--c->points.size];
    numbers_free(point->x, point->levels * c->statement.inputs);
  }
}

/* Reads a clause and makes its literals false. Returns false if one of them is true already. */
static bool deny_clause(struct checker *c) {
  bool denied = true;
  c->clause.size = 0;
  for (int literal = 0;
       (literal = (int)read_integer(c, "a literal", -c->variables.size, c->variables.size));) {
    *APPEND(c, c->clause) = literal;
    denied &= truth(c, literal) <= 0;
    if (truth(c, literal) == 0) make_true(c, -literal);
  }
  return denied;
}

/* Each hint is a live clause. Until one is false, each must be true or force a literal. */
static void check_hints(struct checker *c) {
  bool conflict = false;
  while (!at_line_end(c)) {
    const long slot = read_index(c, "the slot of a clause", c->slots.size);
    const literals *hint = &c->slots.at[slot];
    int open = 0;
    bool several = false, satisfied = false;
    for (long i = 0; i < hint->size; i++) {
      const int literal = hint->at[i], value = truth(c, literal);
      satisfied |= value > 0;
      several |= value == 0 && open && open != literal;
      if (value == 0) open = literal;
    }
    if (satisfied || conflict) continue;
    REQUIRE(c, !several, "the clause in slot %ld forces nothing", slot + 1);
    conflict = !open;
    if (open) make_true(c, open);
  }
  REQUIRE(c, conflict, "the hints lead to no conflict");
}

/* Checks and stores one clause, and returns whether it is the empty one. */
static bool check_clause(struct checker *c, const struct plan *plan) {
  enum { HINTS, FARKAS, AGREEMENT };
  static const char *const rules[] = {"r", "f", "a", NULL};
  const int rule = take_one_of(c, rules);
  REQUIRE(c, rule >= 0, "'%.40s' comes before this case is refuted", read_word(c));
  const long slot = read_index(c, "a slot", c->slots.size + 1), trail = c->trail.size;
  if (!deny_clause(c))
    while (!at_line_end(c)) read_word(c); /* the assumptions imply it */
  else if (rule == HINTS)
    check_hints(c);
  else if (rule == FARKAS)
    check_farkas(c, plan);
  else
    check_agreement(c, plan);
  forget(c, c->points.size, c->variables.size, trail);

  if (slot == c->slots.size) APPEND(c, c->slots);
  const literals checked = c->clause;
  c->clause = c->slots.at[slot];
  c->slots.at[slot] = checked;
  return checked.size == 0;
}

static void check_split(struct checker *c, const struct plan *plan, long splits) {
  REQUIRE(c, splits < MAX_SPLITS, "the splits are nested too deeply");
  const int variable = declare_variable(c, plan);
  REQUIRE(c, variable, "expected an atom");
  next_line(c);
  const long points = c->points.size, trail = c->trail.size;
  for (int sign = 1; sign >= -1; sign -= 2) {
    make_true(c, sign * variable);
    check_cube(c, plan, splits + 1);
    forget(c, points, variable, trail);
  }
}

void check_cube(struct checker *c, const struct plan *plan, long splits) {
  c->slots.size = 0;
  for (bool refuted = false; !refuted; next_line(c)) {
    if (take(c, "split")) {
      check_split(c, plan, splits);
      return;
    }
    if (take(c, "point"))
      declare_point(c);
    else if (!declare_variable(c, plan))
      refuted = check_clause(c, plan);
  }
}
