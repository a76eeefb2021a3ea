/* A formula inside CaDiCaL. Each test is a variable.
 *
 * An AND or an OR becomes clauses. Any other test without a form is propagated from its tally, and
 * gives a clause when it forces something. A test with a form, once it has a value, bounds the form
 * in the simplex by what its literals can still contribute; the bound tightens as they are set. */
#pragma once

#include "solver/sat.h"
#include "verify/formula.h"

struct theory;

/* It holds the definitions of all the tests, also of later ones, but not the required literals.
 * It stops when the budget `parent` runs out. */
struct theory *theory_new(const struct formula *formula, bool guided_first,
                          const struct wta_budget *parent);
void theory_free(struct theory *theory);

/* Makes a literal true for good, or for the next solve only. */
void theory_require(struct theory *theory, literal of);
void theory_assume(struct theory *theory, literal of);

/* Gives up for good after this many further conflicts. */
void theory_limit(struct theory *theory, int64_t conflicts);

/* Solves over the rationals. Two ways of deciding take turns. A guided decision gives the first
 * open test its value at the simplex's point, which finds inputs quickly; CaDiCaL's own decisions
 * are better at refuting. */
enum sat_answer theory_solve(struct theory *theory);

/* After SAT_SATISFIABLE, it holds the bounds of the model. */
struct simplex *theory_simplex(struct theory *theory);
