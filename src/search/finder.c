#include "search/finder.h"

#include "search/anneal.h"

enum { MOST_KEPT = 64, MOST_SIZES = 5, PATIENCE = 400000 };

/* An annealer on a complete plan, which gives way to another size when its effort is used up. */
struct venture {
  struct annealer *annealer;
  struct plan plan;
  uint64_t attempts, effort_left;
};

struct finder {
  const struct question *question;
  unsigned seed;
  GHashTable *by_node;
  struct venture ventures[2]; /* for one size, and for a range of them */
};

struct finder *finder_new(const struct question *question, unsigned seed) {
  struct finder *finder = g_new0(struct finder, 1);
  finder->question = question;
  finder->seed = seed;
  finder->by_node = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)annealer_free);
  return finder;
}

void finder_free(struct finder *finder) {
  g_hash_table_unref(finder->by_node);
  for (size_t v = 0; v < G_N_ELEMENTS(finder->ventures); v++)
    annealer_free(finder->ventures[v].annealer);
  g_free(finder);
}

const fmpz_mat_struct *finder_try_case(struct finder *finder, const struct case_node *node,
                                       uint64_t effort) {
  struct annealer *annealer = g_hash_table_lookup(finder->by_node, node);
  if (!annealer) {
    struct plan plan;
    node_plan(node, &plan);
    annealer = annealer_new(finder->question, &plan, finder->seed++, node->budget);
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
                                        bool above, uint64_t effort,
                                        const struct wta_budget *budget, struct plan *plan) {
  const struct question *question = finder->question;
  struct venture *venture = &finder->ventures[above];
  most = MIN(MIN(most, least + MOST_SIZES - 1), MAX_GATES);
  if (most < least) return NULL;
  if (!venture->annealer || (most > least && venture->effort_left < effort) ||
      plan_least_gates(question, &venture->plan) > most) {
    g_clear_pointer(&venture->annealer, annealer_free);
    const size_t gates = most - venture->attempts++ % (most - least + 1);
    if (!first_complete_plan(question, gates, &venture->plan)) return NULL;
    venture->annealer = annealer_new(question, &venture->plan, finder->seed++, budget);
    venture->effort_left = venture->attempts * PATIENCE;
  }
  venture->effort_left -= MIN(effort, venture->effort_left);
  const fmpz_mat_struct *weights = annealer_run(venture->annealer, effort);
  if (weights) venture->attempts = 0;
  *plan = venture->plan;
  return weights;
}
