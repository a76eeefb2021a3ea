#include "approx/pursuit.h"

#include "approx/descent.h"

#include <math.h>

enum { BINS = 16, CANDIDATES = 150, MOST_STARTS = 8 };

/* Limits on `work`. */
static const double WORK_FOR_RESTARTS = 1.5e9, WORK_WITH_A_FIT = 1.5e10, MOST_WORK = 1e11;

static struct fit *fit_copy(const struct fit *fit) { return g_memdup2(fit, sizeof *fit); }

static bool is_usable(const struct fit *fit, const struct corridor *corridor) {
  return fit->miss < 0.9 * corridor->room;
}

/* About the number of sums. Fits that are of no use come after the others, the closest first. */
static double cost_of(const struct fit *fit, const struct corridor *corridor) {
  if (!is_usable(fit, corridor)) return 1e30 * fit->miss;
  return (double)fit->ridges.size * fmax(1, ridges_load(&fit->ridges)) /
         (corridor->room - fit->miss);
}

static bool keep_better(struct fit *best, const struct fit *other,
                        const struct corridor *corridor) {
  const bool better = cost_of(other, corridor) < cost_of(best, corridor);
  if (better) *best = *other;
  return better;
}

/* Small whole directions, where kinks tend to lie, and every third one at random. */
static void propose(double *direction, struct corridor *corridor, int number) {
  for (bool zero = true; zero;) {
    for (size_t i = 0; i < WTA_MAX_VARIABLES; i++) {
      const int reach = number % 3 == 2 ? 1000 : 1 + number % 3;
      direction[i] =
          corridor->target->varies[i] * g_rand_int_range(corridor->random, -reach, reach + 1);
      zero &= direction[i] == 0;
    }
  }
  direction_normalise(direction);
}

/* Sets the profile to local means of what is missing, and returns how much of it that explains. */
static double explain(struct ridge *ridge, const struct corridor *corridor, const double *misses) {
  double counts[BINS + 1] = {0}, explained = 0;
  memset(ridge->values, 0, sizeof counts);
  for (guint s = 0; s < corridor->posts->len; s++) {
    const double *point = g_array_index(corridor->posts, struct post, s).point;
    const size_t bin = (size_t)((project(ridge->direction, point) + 1) * BINS / 2 + 0.5);
    ridge->values[bin] -= misses[s];
    counts[bin]++;
  }
  for (size_t bin = 0; bin <= BINS; bin++) {
    ridge->places[bin] = 2.0 * (double)bin / BINS - 1;
    ridge->values[bin] /= counts[bin] + 1;
    explained += counts[bin] * ridge->values[bin] * ridge->values[bin];
  }
  ridge->knots = BINS + 1;
  return explained;
}

static void add_ridge(struct ridges *ridges, struct corridor *corridor, int candidates) {
  g_autofree double *misses = g_new0(double, corridor->posts->len);
  for (guint s = 0; s < corridor->posts->len; s++) {
    const struct post *post = &g_array_index(corridor->posts, struct post, s);
    misses[s] = post_miss(post, ridges_value(ridges, post->point));
  }
  struct ridge candidate = {0};
  double most = -1;
  for (int c = 0; c < candidates; c++) {
    propose(candidate.direction, corridor, c);
    const double explained = explain(&candidate, corridor, misses);
    if (explained > most) most = explained, ridges->at[ridges->size] = candidate;
  }
  corridor->work += 4.0 * candidates * corridor->posts->len;
  ridges->size++;
}

/* Descends, with more posts while the fit is much worse between them than at them. */
static double settle(struct fit *fit, struct corridor *corridor, unsigned p) {
  for (int round = 0;; round++) {
    const double value = descend(&fit->ridges, corridor, p);
    double known = 0;
    fit->miss = corridor_challenge(corridor, &fit->ridges, &known);
    const double excusable = p > 4 ? 0.05 * known + 0.002 * corridor->room : 0.5 * known;
    if (fit->miss <= known + excusable || round == 5 || wta_budget_spent(corridor->budget))
      return value;
  }
}

/* Settles, with more knots while they pay. */
static void train(struct fit *fit, struct corridor *corridor, unsigned p) {
  g_autofree struct fit *finer = g_new(struct fit, 1);
  double value = settle(fit, corridor, p);
  for (int round = 0; round < 24 && !wta_budget_spent(corridor->budget); round++) {
    *finer = *fit;
    if (!add_knots(&finer->ridges, corridor, p)) return;
    const double next = settle(finer, corridor, p);
    const double crowd = (double)ridges_knots(&finer->ridges) / 400; /* time grows with its cube */
    const double enough = 0.04 * fit->miss / corridor->room + 0.001 + 0.02 * pow(crowd, 4);
    if (next > value - enough && finer->miss > fit->miss - 3 * enough * corridor->room) return;
    *fit = *finer;
    value = next;
  }
}

void polish(struct fit *fit, struct corridor *corridor) {
  train(fit, corridor, 16);
  if (fit->miss < 1.3 * corridor->room) settle(fit, corridor, 64);
}

static bool may_go_on(const struct fit *best, const struct corridor *corridor) {
  return !wta_budget_spent(corridor->budget) &&
         corridor->work < (is_usable(best, corridor) ? WORK_WITH_A_FIT : MOST_WORK);
}

/* Takes out the ridge that varies least, for as long as the others can make up for it. */
static void prune(struct fit *fit, struct corridor *corridor) {
  g_autofree struct fit *trial = fit_copy(fit);
  while (trial->ridges.size > 1 && is_usable(fit, corridor) && may_go_on(fit, corridor)) {
    struct ridge *at = trial->ridges.at;
    size_t least = 0;
    for (size_t r = 1; r < trial->ridges.size; r++)
      if (ridge_variation(&at[r]) < ridge_variation(&at[least])) least = r;
    at[least] = at[--trial->ridges.size];
    settle(trial, corridor, 4);
    if (trial->miss > 3 * corridor->room) return;
    polish(trial, corridor);
    if (!keep_better(fit, trial, corridor)) return;
  }
}

/* One greedy run, which picks each direction among so many. It gives up at `most` ridges. */
static void grow(struct fit *best, struct corridor *corridor, int candidates, size_t most) {
  g_autofree struct fit *fit = g_new0(struct fit, 1), *polished = g_new(struct fit, 1);
  best->miss = INFINITY;
  for (int idle = 0; fit->ridges.size < most && idle < (is_usable(best, corridor) ? 2 : 6);) {
    const size_t size = MIN(fit->ridges.size + 1 + fit->ridges.size / 5, most);
    if (fit->ridges.size && !may_go_on(best, corridor)) break;
    if ((double)size / corridor->room >= cost_of(best, corridor)) break;
    while (fit->ridges.size < size) add_ridge(&fit->ridges, corridor, candidates);
    train(fit, corridor, 4);
    *polished = *fit;
    if (fit->miss < 2 * corridor->room) polish(polished, corridor);
    idle = cost_of(polished, corridor) < 0.98 * cost_of(best, corridor) ? 0 : idle + 1;
    keep_better(best, polished, corridor);
  }
  prune(best, corridor);
}

/* The shortest whole directions that cost next to nothing. */
static struct fit *snap(const struct fit *loose, struct corridor *corridor) {
  static const double tolerances[] = {6e-2, 2e-2, 3e-3, 3e-4, 1e-5};
  g_autofree struct fit *trial = g_new(struct fit, 1);
  struct fit *best = NULL;
  for (size_t t = 0; t < G_N_ELEMENTS(tolerances); t++) {
    *trial = *loose;
    ridges_snap(&trial->ridges, tolerances[t]);
    settle(trial, corridor, 64);
    if (!best) best = fit_copy(trial);
    if (cost_of(trial, corridor) < 0.98 * cost_of(best, corridor)) *best = *trial;
    if (cost_of(best, corridor) < 1.02 * cost_of(loose, corridor)) break;
  }
  return best;
}

struct fit *pursue(struct corridor *corridor) {
  g_autofree struct fit *best = g_new0(struct fit, 1), *other = g_new0(struct fit, 1);
  grow(best, corridor, CANDIDATES, MOST_RIDGES);
  for (int start = 1; start < MOST_STARTS && corridor->work < WORK_FOR_RESTARTS; start++) {
    const bool at_its_least = best->ridges.size <= 2 && best->miss < corridor->room / 20;
    if (at_its_least || !may_go_on(best, corridor)) break;
    grow(other, corridor, start % 2 ? 6 : 30, MIN(best->ridges.size + 2, MOST_RIDGES));
    keep_better(best, other, corridor);
  }
  return is_usable(best, corridor) ? snap(best, corridor) : g_steal_pointer(&best);
}
