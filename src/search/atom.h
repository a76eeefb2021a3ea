/* What a Boolean variable says about a circuit. */
#pragma once

#include "search/plan.h"

enum atom_kind {
  ATOM_VALUE,  /* the gate is on at point a */
  ATOM_SIGN,   /* its weight on gate a is at least 0 */
  ATOM_AGREE,  /* each gate before it has the same value at the points a and b */
  ATOM_ORDER,  /* its weight on input a is at least that on input b */
  ATOM_MIRROR, /* its weights on inputs a and b add up to at least 0 */
};

struct atom {
  uint32_t kind, gate, a, b;
};

struct literal {
  struct atom atom;
  bool holds;
};

/* How many of a and b are the numbers of points. */
static inline size_t atom_points(struct atom atom) {
  return atom.kind == ATOM_VALUE ? 1 : atom.kind == ATOM_AGREE ? 2 : 0;
}

/* The one gate that all the orders and mirrors of a plan's cubes are about. */
uint32_t plan_sorted_gate(const struct question *question, const struct plan *plan);
/* The literals that may be assumed for a plan without loss: the polarity of each hidden gate, and
 * an order among the weights of inputs that its outputs treat alike. */
GArray *plan_symmetries(const struct question *question, const struct plan *plan,
                        const struct wta_budget *budget);
