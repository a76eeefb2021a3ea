/* One gate's feasibility problem, as in cone.h, for rows that change a little between questions.
 *
 * A warm dual simplex in doubles proposes each answer. Its pivots are fraction-free, so while the
 * numbers are small its multipliers are integers. It decides nothing: multipliers are confirmed in
 * integer arithmetic before they are returned, so is a solution that is asked for, and whatever
 * fails that test goes to cone_solve. */
#pragma once

#include "solver/cone.h"

struct separator;

/* Rows, each as it is oriented now, with positive multipliers whose weighted sum is zero. */
struct farkas {
  size_t size;
  const uint32_t *rows;
  const fmpz *multipliers;
};

/* How a row counts. */
struct demand {
  int8_t sign;  /* 1: row·w is positive; -1: negative; 0: the row is idle */
  bool strict;  /* if not, zero is allowed too */
  float appeal; /* positive; of two violated rows, the more appealing tends to enter a conflict */
};

/* Once `budget` is spent, the answers may be "feasible" without reason. */
struct separator *separator_new(size_t columns, const struct wta_budget *budget);
void separator_free(struct separator *separator);

/* Appends an idle row and returns its number. */
uint32_t separator_add_row(struct separator *separator, const fmpz *entries);
void separator_set_entry(struct separator *separator, uint32_t row, size_t column,
                         const fmpz *value);
void separator_demand(struct separator *separator, uint32_t row, struct demand demand);

/* On false, `conflict` is exact, and valid until the next call. True is only very likely. */
bool separator_check(struct separator *separator, struct farkas *conflict);
/* The same, but true is exact too, and comes with a solution. */
bool separator_solve(struct separator *separator, fmpz *solution, struct farkas *conflict);

/* Roughly, the latest solution and its product with a row: for choosing phases. */
double separator_weight(const struct separator *separator, size_t column);
double separator_product(const struct separator *separator, uint32_t row);

/* How many pivots have been made: a measure of work that does not depend on the clock. */
uint64_t separator_pivots(const struct separator *separator);
