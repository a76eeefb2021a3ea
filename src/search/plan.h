/* A plan says what the first gates of a circuit are for: which outputs each one is, and on which
 * layer. Plans form a tree, a step at a time, and every circuit can be arranged to follow some path
 * of it. Refuting a plan refutes all that extend it. docs/soundness.md has the arguments. */
#pragma once

#include "search/question.h"

struct plan_gate {
  output_set outputs; /* none for a hidden gate */
  uint8_t layer;      /* from 1; without a limit on depth, each gate has its own */
  bool given;         /* known to be computable here from the inputs and the total outputs */
};

struct plan {
  size_t size;
  size_t free; /* so many first gates need no weights, and are just their labels */
  output_set placed;
  struct plan_gate gates[MAX_GATES + 1];
};

enum step_kind {
  STEP_HIDDEN,
  STEP_OUTPUT,
  STEP_SHARED, /* the last gate is this output too */
  STEP_GIVEN,  /* an output that costs no search, so that no other step need be tried */
};

struct step {
  uint8_t kind, output;
  bool beside; /* the new gate is on the layer of the last one */
};

enum { MAX_STEPS = 3 * MAX_GATES + 2 };

void plan_take(struct plan *plan, struct step step);

/* The steps by which a circuit of at most `gates` gates can go on, most promising first. */
size_t plan_steps(const struct question *question, const struct plan *plan, size_t gates,
                  struct step *steps);
/* The outputs that STEP_GIVEN may take next, if they are computable. */
output_set plan_givable(const struct question *question, const struct plan *plan);

/* The fewest gates that a circuit which follows the plan can have, by counting outputs. */
size_t plan_least_gates(const struct question *question, const struct plan *plan);
/* Whether weights for this plan make a whole circuit. */
bool plan_is_complete(const struct question *question, const struct plan *plan);

/* The complete plan that the most promising steps lead to. With layers, they may lead to none. */
bool plan_first_complete(const struct question *question, size_t gates, struct plan *plan);

gate_set plan_reads(const struct question *question, const struct plan *plan, size_t gate);
gate_set plan_hidden(const struct plan *plan);
/* The gates whose values the labels leave open somewhere, and that matter there. */
gate_set plan_open(const struct question *question, const struct plan *plan);

/* By gate and column, as pool.h lays out weights: those that a heuristic may make other than 0. It
 * does not choose the values of don't-cares, so nothing may read them. */
bool *plan_guessed_reads(const struct question *question, const struct plan *plan);

/* As a proof spells it, such as "output 3 beside". */
void step_print(struct step step, GString *text);

/* In a layered circuit, only the first layer reads the inputs. */
static inline bool plan_reads_inputs(const struct question *question, const struct plan *plan,
                                     size_t gate) {
  return !question->problem->layered || plan->gates[gate].layer == 1;
}
