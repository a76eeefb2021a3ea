/* Is there a rational point x at which linear forms of x keep their bounds? Bounds may be strict,
 * and come and go in stack order.
 *
 * This is the general simplex of Dutertre and de Moura, with Bland's rule. A strict bound f > c is
 * f >= c + d for an infinitesimal d > 0. There may be far more forms than unknowns, so the tableau
 * has a row for each unknown only: n independent forms are its columns, and a row gives an unknown
 * in terms of those. Any other form's row is put together when the form breaks a bound.
 *
 * Pivots are fraction-free: the rows are integers over one denominator, the determinant of the
 * columns, so every division is exact and no gcd is taken. */
#pragma once

#include "model/base.h"

/* A term of a linear form: `weight` times the thing numbered `of`. */
struct addend {
  fmpz weight;
  uint32_t of;
};

enum bound_kind { BOUND_LOWER, BOUND_UPPER };
enum simplex_answer { SIMPLEX_FEASIBLE, SIMPLEX_INFEASIBLE, SIMPLEX_STOPPED };

struct simplex;

/* Forms 0 to unknowns-1 are the unknowns themselves. The point starts at the origin. */
struct simplex *simplex_new(size_t unknowns);
void simplex_free(struct simplex *simplex);

/* The next form. Its terms, with nonzero weights on distinct unknowns, must outlive the simplex. */
uint32_t simplex_add_form(struct simplex *simplex, const struct addend *terms, size_t size);

/* `reason` names the bound in conflicts. A bound that is no tighter than the form's is dropped. */
void simplex_bound(struct simplex *simplex, uint32_t form, enum bound_kind kind, const fmpq *value,
                   bool strict, int reason);
/* How many bounds are on the stack, and the way back to such a height. */
size_t simplex_height(const struct simplex *simplex);
void simplex_retract(struct simplex *simplex, size_t height);

/* Moves the point until it keeps every bound. If that is impossible, `conflict` is filled with the
 * reasons (int) of bounds that contradict each other. */
enum simplex_answer simplex_check(struct simplex *simplex, const struct wta_budget *budget,
                                  GArray *conflict);

/* The sign of form - value at the present point. */
int simplex_compare(struct simplex *simplex, uint32_t form, const fmpq *value);

/* After SIMPLEX_FEASIBLE: the point, with d as a short number that is small enough. */
void simplex_point(struct simplex *simplex, fmpq *point);

/* Form `column` of the n independent ones that fix the point, and its number of terms. `pinned`
 * says whether its two bounds are equal. */
const struct addend *simplex_column(const struct simplex *simplex, size_t column, size_t *size,
                                    bool *pinned);
