/* The cases of a search, and what is known of each. The tree serves a whole sweep: whether a plan
 * fits does not depend on how many gates may follow it.
 *
 * A case that is hard is cut into cubes, each with one literal more than its parent. */
#pragma once

#include "search/engine.h"

struct cube {
  struct case_node *node;
  struct cube *parent;
  struct literal literal; /* what it adds to its parent */
  struct cube *halves[2]; /* once it is split: where the atom holds, and where it does not */
  GArray *points;         /* to begin with; shared */
  char *name;             /* in a checkpoint */
  bool refuted, in_job;
  int64_t offset, size; /* of its refutation in the store */
};

struct case_node {
  struct case_node *parent;
  struct step step;
  GPtrArray *children;
  enum outcome outcome;
  bool given_known, has_given;
  uint8_t given;

  /* Once it is being solved. */
  GArray *symmetries;
  struct cube *root;
  size_t open_cubes;
  uint64_t age;              /* the conflicts spent on it, roughly */
  struct wta_budget *budget; /* cancelled once it fits */
};

struct tree {
  const struct question *question;
  const struct wta_budget *budget;
  struct case_node *root;
  GPtrArray *nodes, *cubes;
  GHashTable *computable; /* what has been learned for STEP_GIVEN */
};

struct tree *tree_new(const struct question *question, const struct wta_budget *budget);
void tree_free(struct tree *tree);

void node_plan(const struct case_node *node, struct plan *plan);
/* The cases under a node, for circuits of at most `gates` gates. `children` has MAX_STEPS places.
 */
size_t node_children(struct tree *tree, struct case_node *node, size_t gates,
                     struct case_node **children);
/* Whether the plan with one hidden gate fewer is known to fit, so that this one does. */
bool node_fits_with_fewer(const struct tree *tree, const struct case_node *node);

/* Whether every case under the node is refuted, for circuits of at most `gates` gates. */
bool tree_is_refuted(struct tree *tree, struct case_node *node, size_t gates);

/* Gives the node its symmetries and its first cube. */
void node_start(struct tree *tree, struct case_node *node, const struct wta_budget *budget);
void cube_split(struct tree *tree, struct cube *cube, struct atom atom, GArray *points);
/* The node's symmetries, then the literals from the first cube down. */
GArray *cube_literals(const struct cube *cube);
