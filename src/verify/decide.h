/* Does some input make all the required literals of a formula true? */
#pragma once

#include "solver/sat.h"
#include "verify/formula.h"

/* The tests that the literals depend on, in order (uint32_t). The walk does not go into a test
 * that `known`, which may be NULL, settles. Test 0 is left out. */
GArray *formula_cone(const struct formula *formula, const literal *roots, size_t size,
                     const uint8_t *known);

/* A new formula with the same question, in which each test that `known` (an enum truth for each
 * test, or NULL) settles is a constant, and which has nothing that the question does not need.
 * NULL if the budget runs out. */
struct formula *formula_residue(const struct formula *formula, const uint8_t *known,
                                const struct wta_budget *budget);

/* Decides the residue. SAT_SATISFIABLE sets `point`, which has an entry for each input. With
 * `conflicts` > 0 the search may give up after about that many. */
enum sat_answer decide(const struct formula *formula, const uint8_t *known, int conflicts,
                       const struct wta_budget *budget, fmpq *point);

/* The two complete methods behind it, for any formula. */

/* CaDiCaL over the tests, with the simplex over the inputs. It may add tests to branch on. */
enum sat_answer decide_by_solver(struct formula *formula, int conflicts,
                                 const struct wta_budget *budget, fmpq *point);

enum { HALVING_DEPTH = 128 }; /* with more nested cuts than this, halving gives up */

/* Halves a grid until bounds settle the question on each part. The work can be as much as the
 * number of points, counting the inputs that occur in a form. Needs `distinct` to be 0. */
enum sat_answer decide_by_halving(const struct formula *formula, const struct wta_budget *budget,
                                  fmpq *point);
