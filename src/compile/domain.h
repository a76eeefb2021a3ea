/* What the input set says about the values that a gate's weighted sum can take.
 *
 * Every signal that is not an input is taken to be 0 or 1, independently of the others. So the
 * values considered include all that occur, and may include more. */
#pragma once

#include "model/circuit.h"
#include "model/table.h"

struct domain {
  struct wta_input_set set;
  size_t inputs;
  fmpq *least, *greatest; /* of each input; NULL if the inputs are unbounded */
  bool integral, boolean;
};

struct domain *domain_new(const struct wta_input_set *set, size_t inputs);
void domain_free(struct domain *domain);

/* How many of a gate's terms, which come first, read inputs. */
size_t input_terms(const struct node *gate, size_t inputs);

/* Gives a gate coprime integer weights, and an integer threshold if its sum is always an integer.
 * The functions below take gates in this form. */
void domain_normalize(const struct domain *domain, struct node *gate);

/* Whether the gate is seen to be constant. If so, sets `value`. */
bool domain_is_constant(const struct domain *domain, const struct node *gate, bool *value);

/* Finds `bound` such that the gate is off exactly where its sum is at most `bound`. Where the sum
 * varies continuously there is none: returns false, with the threshold as the bound. */
bool domain_off_bound(const struct domain *domain, const struct node *gate, fmpq *bound);

typedef struct domain owned_domain;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(owned_domain, domain_free)
