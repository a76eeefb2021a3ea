#include "search/finder.h"

#include "search/anneal.h"

enum { MOST_KEPT = 64, MOST_SIZES = 5, FIRST_PATIENCE = 200000 };

struct finder {
  const struct question *question;
  unsigned seed;
  GHashTable *by_node;

  struct annealer *above;
  struct plan plan;
  uint64_t attempts, patience, effort_left;
};

struct finder *finder_new(const struct question *question, unsigned seed) {
  struct finder *finder = g_new(struct finder, 1);
  *finder = (struct finder){question, seed,
                            g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)annealer_free),
                            .patience = FIRST_PATIENCE};
  return finder;
}

void finder_free(struct finder *finder) {
  g_hash_table_unref(finder->by_node);
  annealer_free(finder->above);
  g_free(finder);
}

const fmpz_mat_struct *finder_try_case(struct finder *finder, const struct case_node *node,
                                       uint64_t effort) {
  struct annealer *annealer = g_hash_table_lookup(finder->by_node, node);
  if (!annealer) {
    const struct annealer *parent = NULL;
    for (const struct case_node *above = node; above && !parent; above = above->parent)
      parent = g_hash_table_lookup(finder->by_node, above);
    struct plan plan;
    node_plan(node, &plan);
    annealer = annealer_new(finder->question, &plan, parent, finder->seed++, node->budget);
    if (g_hash_table_size(finder->by_node) == MOST_KEPT) g_hash_table_remove_all(finder->by_node);
    g_hash_table_insert(finder->by_node, (void *)node, annealer);
  }
  return annealer_run(annealer, effort);
}

/* The first step is always the most promising. It may lead to a dead end, where there are layers.
 */
static bool first_complete_plan(const struct question *question, size_t gates, struct plan *plan) {
  struct step steps[MAX_STEPS];
  for (*plan = (struct plan){0}; !plan->size || !plan_is_complete(question, plan);
       plan_take(plan, steps[0]))
    if (!plan_steps(question, plan, gates, steps)) return false;
  return annealing_applies(question, plan);
}

const fmpz_mat_struct *finder_try_sizes(struct finder *finder, size_t least, size_t most,
                                        uint64_t effort, const struct wta_budget *budget,
                                        struct plan *plan) {
  most = MIN(MIN(most, least + MOST_SIZES - 1), MAX_GATES);
  if (most < least) return NULL;
  if (!finder->above || finder->effort_left < effort ||
      plan_least_gates(finder->question, &finder->plan) > most) {
    g_clear_pointer(&finder->above, annealer_free);
    const size_t gates = most - finder->attempts++ % (most - least + 1);
    if (!first_complete_plan(finder->question, gates, &finder->plan)) return NULL;
    finder->above = annealer_new(finder->question, &finder->plan, NULL, finder->seed++, budget);
    finder->patience += finder->patience / 4;
    finder->effort_left = effort + finder->patience;
  }
  finder->effort_left -= effort;
  const fmpz_mat_struct *weights = annealer_run(finder->above, effort);
  if (weights) finder->attempts = finder->effort_left = 0;
  *plan = finder->plan;
  return weights;
}
