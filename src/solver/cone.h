/* Homogeneous linear inequalities, in exact integers: is there a w with  row·w > 0  for the strict
 * rows and  row·w >= 0  for the others?
 *
 * By scaling w, "> 0" is ">= 1". The method is the dual simplex with fraction-free pivots. If there
 * is no w, Farkas' lemma gives a reason: positive multipliers under which some rows, a strict one
 * among them, add up to the zero vector. */
#pragma once

#include "model/base.h"

#include <flint/fmpz_mat.h>

struct cone {
  const fmpz_mat_struct *rows;
  const bool *strict;
  /* If set, each w[j] must be zero or have the sign signs[j], which is 1 or -1, and the solution is
   * the one of least sum of |w[j]|. The rows must then be known to have such a solution. */
  const int *signs;
};

enum cone_answer { CONE_SOLVED, CONE_EMPTY, CONE_STOPPED };

/* On CONE_SOLVED, `solution` is the least integer multiple of w. On CONE_EMPTY, `multipliers` has
 * an entry for each row, which is zero for those that play no part. */
enum cone_answer cone_solve(const struct cone *cone, const struct wta_budget *budget,
                            fmpz *solution, fmpz *multipliers);

/* Divides the entries by their greatest common divisor. */
void make_primitive(fmpz *entries, size_t size);
