#include "search/tree.h"

static void node_free(void *data) {
  struct case_node *node = data;
  g_ptr_array_unref(node->children);
  if (node->symmetries) g_array_unref(node->symmetries);
  wta_budget_free(node->budget);
  g_free(node);
}

static void cube_free(void *data) {
  struct cube *cube = data;
  if (cube->points) g_array_unref(cube->points);
  g_free(cube->name);
  g_free(cube);
}

static struct case_node *node_new(struct tree *tree, struct case_node *parent, struct step step) {
  struct case_node *node = g_new0(struct case_node, 1);
  node->parent = parent;
  node->step = step;
  node->children = g_ptr_array_new();
  /* These steps ask nothing that the parent did not. */
  if (step.kind == STEP_HIDDEN || step.kind == STEP_GIVEN) node->outcome = OUTCOME_FITS;
  g_ptr_array_add(tree->nodes, node);
  if (parent) g_ptr_array_add(parent->children, node);
  return node;
}

struct tree *tree_new(const struct question *question, const struct wta_budget *budget) {
  struct tree *tree = g_new(struct tree, 1);
  *tree = (struct tree){
      .question = question,
      .budget = budget,
      .nodes = g_ptr_array_new_with_free_func(node_free),
      .cubes = g_ptr_array_new_with_free_func(cube_free),
      .computable = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
  };
  tree->root = node_new(tree, NULL, (struct step){.kind = STEP_HIDDEN});
  return tree;
}

void tree_free(struct tree *tree) {
  if (!tree) return;
  g_ptr_array_unref(tree->nodes);
  g_ptr_array_unref(tree->cubes);
  g_hash_table_unref(tree->computable);
  g_free(tree);
}

void node_plan(const struct case_node *node, struct plan *plan) {
  if (!node->parent) {
    *plan = (struct plan){0};
    return;
  }
  node_plan(node->parent, plan);
  plan_take(plan, node->step);
}

static struct case_node *find_child(const struct case_node *node, struct step step) {
  for (size_t i = 0; node && i < node->children->len; i++) {
    struct case_node *child = g_ptr_array_index(node->children, i);
    if (memcmp(&child->step, &step, sizeof step) == 0) return child;
  }
  return NULL;
}

/* Whether one gate computes `output` from the inputs and the `known` outputs. */
static bool is_computable(struct tree *tree, output_set known, size_t output) {
  char *key = g_strdup_printf("%" G_GUINT64_FORMAT " %zu", known, output);
  void *answer = g_hash_table_lookup(tree->computable, key);
  if (!answer) {
    struct plan plan = {0};
    for (; known; known &= known - 1) {
      plan_take(&plan, (struct step){STEP_OUTPUT, (uint8_t)lowest(known), false});
      plan.free++;
    }
    plan_take(&plan, (struct step){STEP_OUTPUT, (uint8_t)output, false});
    struct engine *engine = engine_new(tree->question, &plan, NULL, NULL,
                                       &(struct engine_options){.budget = tree->budget});
    answer = GINT_TO_POINTER(1 + engine_run(engine, INT64_MAX));
    engine_free(engine);
  }
  g_hash_table_insert(tree->computable, key, answer);
  return GPOINTER_TO_INT(answer) == 1 + OUTCOME_FITS;
}

static void find_given(struct tree *tree, struct case_node *node, const struct plan *plan) {
  output_set rest = plan_givable(tree->question, plan);
  for (; rest && !node->has_given; rest &= rest - 1) {
    node->given = (uint8_t)lowest(rest);
    node->has_given = is_computable(tree, plan->placed & tree->question->total, node->given);
  }
  node->given_known = true;
}

size_t node_children(struct tree *tree, struct case_node *node, size_t gates,
                     struct case_node **children) {
  struct plan plan;
  node_plan(node, &plan);
  struct step steps[MAX_STEPS];
  size_t count = plan_steps(tree->question, &plan, gates, steps);
  if (count && !node->given_known) find_given(tree, node, &plan);
  if (count && node->has_given) {
    steps[0] = (struct step){STEP_GIVEN, node->given, false};
    count = 1;
  }
  for (size_t i = 0; i < count; i++) {
    children[i] = find_child(node, steps[i]);
    if (!children[i]) children[i] = node_new(tree, node, steps[i]);
  }
  return count;
}

/* The node that the same steps reach when that of `left_out` is skipped, if it exists. */
static const struct case_node *without(const struct case_node *node,
                                       const struct case_node *left_out) {
  return node == left_out ? node->parent : find_child(without(node->parent, left_out), node->step);
}

bool node_fits_with_fewer(const struct tree *tree, const struct case_node *node) {
  for (const struct case_node *above = node; above->parent; above = above->parent) {
    if (above->step.kind != STEP_HIDDEN || tree->question->in_layers != above->step.beside)
      continue;
    const struct case_node *smaller = without(node, above);
    if (smaller && smaller->outcome == OUTCOME_FITS) return true;
  }
  return false;
}

bool tree_is_refuted(struct tree *tree, struct case_node *node, size_t gates) {
  if (node->outcome != OUTCOME_FITS) return node->outcome == OUTCOME_REFUTED;
  struct case_node *children[MAX_STEPS];
  for (size_t i = node_children(tree, node, gates, children); i-- > 0;)
    if (!tree_is_refuted(tree, children[i], gates)) return false;
  return true;
}

static struct cube *cube_new(struct tree *tree, struct cube cube) {
  struct cube *copy = g_memdup2(&cube, sizeof cube);
  g_ptr_array_add(tree->cubes, copy);
  return copy;
}

void node_start(struct tree *tree, struct case_node *node, const struct wta_budget *budget) {
  struct plan plan;
  node_plan(node, &plan);
  node->symmetries = plan_symmetries(tree->question, &plan, tree->budget);
  node->root = cube_new(tree, (struct cube){.node = node});
  node->open_cubes = 1;
  node->budget = wta_budget_within(budget, 0);
}

void cube_split(struct tree *tree, struct cube *cube, struct atom atom, GArray *points) {
  for (int half = 0; half < 2; half++)
    cube->halves[half] = cube_new(tree, (struct cube){.node = cube->node,
                                                      .parent = cube,
                                                      .literal = {atom, half == 0},
                                                      .points = g_array_ref(points),
                                                      .in_job = cube->in_job});
  cube->node->open_cubes++;
}

GArray *cube_literals(const struct cube *cube) {
  GArray *literals = g_array_copy(cube->node->symmetries);
  for (const guint at = literals->len; cube->parent; cube = cube->parent)
    g_array_insert_val(literals, at, cube->literal);
  return literals;
}
