/* One gate's feasibility on limit inputs, where a sum has the sign of its first nonzero level.
 *
 * Each sample asks that its highest exposed level be strictly on the right side. If that cannot be,
 * the rows of the Farkas step are all at least zero and add up to zero, so all are zero, and their
 * next levels are exposed. The gate is infeasible once a sample that is off has no level left. */
#include "search/theory.h"

struct chain {
  struct engine *engine;
  size_t gate;
  uint8_t *zeros; /* by sample: how many levels are known to be zero */
  bool *racing;   /* by sample: the gate is the first to tell it from a twin */
  bool refuted;
};

/* The literal for "the gates that g reads agree on the twins". */
static int agreement(const struct engine *engine, size_t g, const struct twin_samples *twins) {
  const gate_set reads = engine->gates[g].reads;
  return twins->agree[reads ? 64 - __builtin_clzll(reads) : 0];
}

static bool tells_apart(const struct engine *engine, size_t g, const struct twin_samples *twins) {
  const struct sample *a = &engine->samples[twins->samples[0]];
  const struct sample *b = &engine->samples[twins->samples[1]];
  return has(a->known & b->known & (a->on ^ b->on), g);
}

static bool is_first_to_differ(const struct engine *engine, size_t g,
                               const struct twin_samples *twins) {
  return tells_apart(engine, g, twins) && literal_holds(engine, agreement(engine, g, twins));
}

static bool is_usable(const struct gate *gate, const struct sample *sample, size_t level) {
  return level != sample->point.standard || !(gate->reads & ~sample->known);
}

static struct reason *reason_at(const struct engine *engine, size_t k) {
  return &g_array_index(engine->reasons, struct reason, k);
}

/* Draws the conclusions of the step that starts at `start`. */
static void conclude(struct chain *chain, size_t start) {
  for (size_t k = start; k < chain->engine->reasons->len; k++) {
    struct reason *reason = reason_at(chain->engine, k);
    const struct sample *sample = &chain->engine->samples[reason->index];
    reason->exposes = reason->level == chain->zeros[reason->index];
    chain->zeros[reason->index] += reason->exposes;
    chain->refuted |= reason->level + 1U == sample->point.levels && !has(sample->on, chain->gate);
  }
}

/* Where the twins have the same level and the gate differs, the two rows cancel whatever the
 * earlier gates' values are, as long as they agree. Such steps keep lemmas free of those values. */
static void cancel_twins(struct chain *chain, const struct twin_samples *twins) {
  struct engine *engine = chain->engine;
  const uint32_t *pair = twins->samples;
  const struct point *a = &engine->samples[pair[0]].point, *b = &engine->samples[pair[1]].point;
  const size_t n = a->inputs, read = engine->gates[chain->gate].bias;
  for (uint8_t level = MIN(chain->zeros[pair[0]], chain->zeros[pair[1]]);
       level < a->levels && !chain->refuted; level++) {
    const int agree = level == a->standard ? agreement(engine, chain->gate, twins) : ALWAYS;
    if (!literal_holds(engine, agree) ||
        !_fmpz_vec_equal(&a->coordinates[level * n], &b->coordinates[level * n], read))
      return;
    const struct reason step[] = {
        {.index = pair[0], .level = level, .agree = agree, .multiplier = 1},
        {.index = pair[1], .level = level, .agree = agree, .multiplier = 1, .ends_step = true}};
    g_array_append_vals(engine->reasons, step, 2);
    conclude(chain, engine->reasons->len - 2);
  }
}

static void demand_levels(const struct chain *chain, size_t s, bool racing_only) {
  const struct gate *gate = &chain->engine->gates[chain->gate];
  const struct sample *sample = &chain->engine->samples[s];
  const bool on = has(sample->on, chain->gate);
  const bool asked = racing_only ? chain->racing[s] : has(sample->known, chain->gate);
  for (size_t level = 0; level < sample->point.levels; level++) {
    const bool standard = level == sample->point.standard;
    struct demand demand = {0};
    if (asked && level <= chain->zeros[s] && is_usable(gate, sample, level) &&
        !(racing_only && standard))
      demand = (struct demand){
          .sign = on ? 1 : -1,
          .strict = level == chain->zeros[s] && !(on && level + 1 == sample->point.levels),
          .appeal = (standard ? 1.0F : 8.0F) * (chain->racing[s] ? 8.0F : 1.0F),
      };
    separator_demand(gate->separator, sample_row(gate, sample, level), demand);
  }
}

static bool follow(struct chain *chain, bool racing_only, bool complete) {
  struct engine *engine = chain->engine;
  while (true) {
    for (size_t t = 0; t < engine->twins->len && !chain->refuted; t++) {
      const struct twin_samples *twins = &g_array_index(engine->twins, struct twin_samples, t);
      if (tells_apart(engine, chain->gate, twins)) cancel_twins(chain, twins);
    }
    if (chain->refuted) return false;
    for (size_t s = 0; s < engine->sample_count; s++) demand_levels(chain, s, racing_only);
    const size_t start = engine->reasons->len;
    if (gate_separates(engine, chain->gate, complete)) return true;
    conclude(chain, start);
  }
}

/* Keeps the last step, and those that expose a level which a step that is kept uses. */
static void trim(struct chain *chain) {
  struct engine *engine = chain->engine;
  uint8_t *needed = memset(chain->zeros, 0, engine->sample_count);
  const size_t total = engine->reasons->len;
  size_t kept = total;
  for (size_t end = total, start = total; end > 0; end = start) {
    bool wanted = end == total;
    do {
      const struct reason *reason = reason_at(engine, --start);
      wanted |= reason->exposes && reason->level < needed[reason->index];
    } while (start > 0 && !reason_at(engine, start - 1)->ends_step);
    for (size_t k = end; wanted && k-- > start;) {
      const struct reason reason = *reason_at(engine, k);
      needed[reason.index] = MAX(needed[reason.index], reason.level);
      *reason_at(engine, k) = *reason_at(engine, --kept);
      *reason_at(engine, kept) = reason;
    }
  }
  for (size_t k = 0; k < kept; k++) fmpz_clear(&reason_at(engine, k)->multiplier);
  g_array_remove_range(engine->reasons, 0, (guint)kept);
}

/* Brings the sample's row up to date, and notes whether the latest weights fail on it. */
static void refresh_sample(struct engine *engine, size_t g, size_t s) {
  struct gate *gate = &engine->gates[g];
  struct sample *sample = &engine->samples[s];
  if (!has(sample->known, g)) return;
  gate_enter_values(engine, g, sample, sample->on & gate->reads);
  double sum = 0;
  size_t level = 0;
  for (; level < sample->point.levels && sum == 0 && is_usable(gate, sample, level); level++)
    sum = separator_product(gate->separator, sample_row(gate, sample, level));
  if (sum != 0 || level == sample->point.levels) {
    gate->unsettled |= (sum >= 0) != has(sample->on, g);
    return;
  }
  for (size_t t = 0; t < engine->twins->len; t++) {
    const struct twin_samples *twins = &g_array_index(engine->twins, struct twin_samples, t);
    if (twins->samples[0] == s || twins->samples[1] == s)
      gate->unsettled |= is_first_to_differ(engine, g, twins);
  }
}

bool chain_is_feasible(struct engine *engine, size_t g, bool complete) {
  struct gate *gate = &engine->gates[g];
  gate_refresh(engine, g, refresh_sample);
  if (!gate->unsettled && !complete) return true;

  g_autofree uint8_t *zeros = g_new0(uint8_t, engine->sample_count);
  g_autofree bool *racing = g_new0(bool, engine->sample_count);
  size_t races = 0;
  for (size_t t = 0; t < engine->twins->len; t++) {
    const struct twin_samples *twins = &g_array_index(engine->twins, struct twin_samples, t);
    if (!is_first_to_differ(engine, g, twins)) continue;
    racing[twins->samples[0]] = racing[twins->samples[1]] = true;
    races++;
  }
  /* A gate that is the first to differ on two pairs is usually refuted by those alone. */
  struct chain chain = {engine, g, zeros, racing, false};
  gate->unsettled = (races > 1 && !follow(&chain, true, false)) || !follow(&chain, false, complete);
  if (gate->unsettled)
    trim(&chain);
  else
    reasons_clear(engine->reasons);
  return !gate->unsettled;
}
