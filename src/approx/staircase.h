/* The function that one output of a soft-WTA gate computes on a target's box, read off the circuit.
 *
 * The output depends only on its operand's rank, which counts the half-spaces "at least operand j"
 * that hold. Half-spaces with the same inward normal make a family, so a rank takes one binary
 * search for each. Everything is exact, and in the coordinates of the unit cube. */
#pragma once

#include "approx/target.h"
#include "model/circuit.h"

/* [normal . u >= cut]. The magnitudes of the normal add up to 1. */
struct riser {
  fmpq normal[WTA_MAX_VARIABLES];
  fmpq cut;
};

struct family {
  const struct riser *risers; /* in the order of their cuts */
  size_t size;
};

struct staircase {
  size_t variables;
  const struct node *gate;
  size_t base;          /* how many half-spaces hold on the whole cube */
  struct riser *risers; /* those that hold on part of it */
  size_t riser_count;
  struct family *families;
  size_t family_count;
};

/* Fails unless the circuit has that shape. It must outlive the staircase. */
struct staircase *staircase_new(const struct wta_circuit *circuit, const struct wta_target *target,
                                struct wta_error *error);
void staircase_free(struct staircase *staircase);

/* The output where `count` of the risers hold. */
void staircase_level(fmpq *value, const struct staircase *staircase, size_t count);
void staircase_eval(fmpq *value, const struct staircase *staircase, const fmpq *u);

typedef struct staircase staircase_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(staircase_t, staircase_free)
