/* CaDiCaL behind a C interface, with a theory attached as its external propagator.
 * Variables count from 1, and a literal is a variable or its negative. */
#pragma once

#include "wta/base.h"

WTA_BEGIN_DECLS

/* The callbacks run inside sat_solve and must not call the solver, except that `lemma` may make
 * observed variables. All but the first three may be NULL. */
struct sat_theory {
  /* An observed literal became true. Each is reported once, until it is unassigned. */
  void (*assign)(void *context, int literal);
  /* The same literals are taken back, newest first. */
  void (*unassign)(void *context, int literal);
  /* Asked whenever propagation ends, and until it returns NULL: a zero-terminated clause over
   * observed variables, which must stay in place until the next call. The solver may forget it
   * later. `complete` says that all variables are assigned; NULL then accepts the model. */
  const int *(*lemma)(void *context, bool complete);
  /* An unassigned observed literal to decide next, or 0 to leave the choice to the solver. */
  int (*decide)(void *context);
  /* Each clause that the solver learns, zero-terminated. */
  void (*learned)(void *context, const int *clause);
};

struct sat_options {
  const struct sat_theory *theory; /* or NULL, for plain SAT */
  void *context;
  const struct wta_budget *budget;
  int seed;
  FILE *trace;         /* if set, receives every clause with its hints, as binary LIDRUP */
  bool theory_decides; /* always, so that the solver need keep no activities */
};

enum sat_answer { SAT_UNKNOWN = 0, SAT_SATISFIABLE = 10, SAT_UNSATISFIABLE = 20 };

struct sat;

struct sat *sat_new(const struct sat_options *options);
void sat_free(struct sat *sat);

/* The next variable. The theory hears of it only if it is observed. */
int sat_new_variable(struct sat *sat, bool observed);
void sat_add_clause(struct sat *sat, const int *literals, size_t size);

/* Holds for the next sat_solve only. */
void sat_assume(struct sat *sat, int literal);
/* Gives up when the budget runs out, or if `effort` is positive after about that many
 * conflicts or lemmas. */
enum sat_answer sat_solve(struct sat *sat, int effort);
/* Whether the clauses are known to force the variable's value. */
bool sat_is_fixed(const struct sat *sat, int variable);

WTA_END_DECLS
