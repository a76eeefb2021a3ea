#include "search/finder.h"

#include "search/anneal.h"
#include "search/hopper.h"

enum { MOST_KEPT = 64, MOST_SIZES = 5, PATIENCE = 400000 };

/* Both heuristics on one plan, by turns. */
struct team {
  struct annealer *annealer;
  struct hopper *hopper; /* NULL if the plan is too large for one */
};

/* A team on a complete plan, which gives way to another size when its effort is used up. */
struct venture {
  struct team *team;
  struct plan plan;
  uint64_t attempts, effort_left;
};

struct finder {
  const struct question *question;
  unsigned seed;
  GHashTable *by_node;
  struct venture ventures[2]; /* for one size, and for a range of them */
};

static struct team *team_new(struct finder *finder, const struct plan *plan,
                             const struct wta_budget *budget) {
  struct team *team = g_new(struct team, 1);
  team->annealer = annealer_new(finder->question, plan, finder->seed, budget);
  team->hopper = hopper_new(finder->question, plan, finder->seed++, budget);
  return team;
}

static void team_free(void *data) {
  struct team *team = data;
  if (!team) return;
  annealer_free(team->annealer);
  hopper_free(team->hopper);
  g_free(team);
}

static const fmpz_mat_struct *team_run(struct team *team, uint64_t effort) {
  const uint64_t share = team->hopper ? effort / 2 : 0;
  const fmpz_mat_struct *weights = share ? hopper_run(team->hopper, share) : NULL;
  return weights ? weights : annealer_run(team->annealer, effort - share);
}

struct finder *finder_new(const struct question *question, unsigned seed) {
  struct finder *finder = g_new0(struct finder, 1);
  finder->question = question;
  finder->seed = seed;
  finder->by_node = g_hash_table_new_full(NULL, NULL, NULL, team_free);
  return finder;
}

void finder_free(struct finder *finder) {
  g_hash_table_unref(finder->by_node);
  for (size_t v = 0; v < G_N_ELEMENTS(finder->ventures); v++) team_free(finder->ventures[v].team);
  g_free(finder);
}

const fmpz_mat_struct *finder_try_case(struct finder *finder, const struct case_node *node,
                                       uint64_t effort) {
  struct team *team = g_hash_table_lookup(finder->by_node, node);
  if (!team) {
    struct plan plan;
    node_plan(node, &plan);
    team = team_new(finder, &plan, node->budget);
    if (g_hash_table_size(finder->by_node) == MOST_KEPT) g_hash_table_remove_all(finder->by_node);
    g_hash_table_insert(finder->by_node, (void *)node, team);
  }
  return team_run(team, effort);
}

const fmpz_mat_struct *finder_try_sizes(struct finder *finder, size_t least, size_t most,
                                        bool above, uint64_t effort,
                                        const struct wta_budget *budget, struct plan *plan) {
  const struct question *question = finder->question;
  struct venture *venture = &finder->ventures[above];
  most = MIN(MIN(most, least + MOST_SIZES - 1), MAX_GATES);
  if (most < least) return NULL;
  if (!venture->team || (most > least && venture->effort_left < effort) ||
      plan_least_gates(question, &venture->plan) > most) {
    g_clear_pointer(&venture->team, team_free);
    const size_t gates = most - venture->attempts++ % (most - least + 1);
    if (!plan_first_complete(question, gates, &venture->plan) ||
        !annealing_applies(question, &venture->plan))
      return NULL;
    venture->team = team_new(finder, &venture->plan, budget);
    venture->effort_left = venture->attempts * PATIENCE;
  }
  venture->effort_left -= MIN(effort, venture->effort_left);
  const fmpz_mat_struct *weights = team_run(venture->team, effort);
  if (weights) venture->attempts = 0;
  *plan = venture->plan;
  return weights;
}
