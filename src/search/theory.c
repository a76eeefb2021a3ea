/* Follows the solver's trail, and checks each gate against it. */
#include "search/theory.h"

#include "search/recorder.h"

/* An atom about weights costs a lemma one literal at most, so it goes before any point. */
static const float appeal_of_atoms = 1e9F;

static void put(uint64_t *set, size_t index, bool member) {
  *set = (*set & ~bit(index)) | (uint64_t)member << index;
}

static void set_variable(struct engine *engine, int index, int8_t value) {
  struct variable *variable = &engine->variables[index];
  const size_t g = variable->atom.gate;
  struct gate *gate = &engine->gates[g];
  variable->value = value;
  engine->scores[index] = -engine->scores[index];
  engine->assigned += value ? 1 : -1;
  if (value) {
    variable->saved = value;
    variable->position = engine->assigned;
  }

  if (atom_points(variable->atom)) {
    if (variable->atom.kind == ATOM_VALUE) {
      put(&engine->samples[variable->sample].known, g, value);
      put(&engine->samples[variable->sample].on, g, value > 0);
    }
    for (size_t later = g; later < engine->plan.size; later++)
      gate_touch(&engine->gates[later], variable->sample);
    return;
  }
  /* A lemma also has a point where the gate is off, so it holds even if this row is 0. */
  separator_demand(gate->separator, variable->row, (struct demand){value, true, appeal_of_atoms});
  if (variable->atom.kind != ATOM_SIGN) return;
  put(&gate->sign_known, variable->atom.a, value);
  put(&gate->positive, variable->atom.a, value > 0);
  for (size_t s = 0; s < engine->sample_count; s += 64)
    gate->stale[s / 64] = first(engine->sample_count - s);
  gate->any_stale = true;
}

static void assign(void *context, int literal) {
  set_variable(context, abs(literal), literal > 0 ? 1 : -1);
}

static void unassign(void *context, int literal) { set_variable(context, abs(literal), 0); }

void gate_refresh(struct engine *engine, size_t g,
                  void (*refresh)(struct engine *engine, size_t gate, size_t sample)) {
  struct gate *gate = &engine->gates[g];
  for (size_t word = 0; gate->any_stale && word * 64 < engine->sample_count; word++)
    for (; gate->stale[word]; gate->stale[word] &= gate->stale[word] - 1)
      refresh(engine, g, word * 64 + lowest(gate->stale[word]));
  gate->any_stale = false;
}

void gate_enter_values(struct engine *engine, size_t g, struct sample *sample, gate_set values) {
  static const fmpz zero = 0;
  const struct gate *gate = &engine->gates[g];
  const uint32_t row = sample_row(gate, sample, sample->point.standard);
  for (gate_set changed = values ^ sample->entered[g]; changed; changed &= changed - 1) {
    const size_t h = lowest(changed);
    separator_set_entry(gate->separator, row, gate->bias + gate->column[h],
                        has(values, h) ? &sample->point.unit : &zero);
  }
  sample->entered[g] = values;
}

/* A row that needs few literals makes a short lemma, and one whose literals are early on the trail
 * makes a long backjump. `needed` has the earlier gates whose values a lemma must name. */
static float row_appeal(const struct engine *engine, const struct sample *sample, size_t g,
                        gate_set needed) {
  int32_t latest = 0;
  for (gate_set rest = needed | bit(g); rest; rest &= rest - 1)
    latest = MAX(latest, engine->variables[sample->variables[lowest(rest)]].position);
  const float lateness = (float)(MIN(latest, 10000) + 5), cubed = lateness * lateness * lateness;
  return 1e10F / (cubed * cubed * (float)bit(MIN(4 * count_of(needed), 40)));
}

/* An unassigned gate whose weight has a known sign is taken to have the value that helps the row.
 */
static void refresh_row(struct engine *engine, size_t g, size_t s) {
  const struct gate *gate = &engine->gates[g];
  struct sample *sample = &engine->samples[s];
  const uint32_t row = sample_row(gate, sample, 0);
  const gate_set unassigned = gate->reads & ~sample->known;
  if (!has(sample->known, g) || unassigned & ~gate->sign_known) {
    separator_demand(gate->separator, row, (struct demand){0});
    return;
  }
  const bool on = has(sample->on, g);
  const gate_set helpful = on ? gate->positive : ~gate->positive;
  const gate_set values = (sample->on & gate->reads) | (unassigned & helpful);
  gate_enter_values(engine, g, sample, values);

  const float appeal =
      row_appeal(engine, sample, g, (values ^ helpful) & gate->reads & engine->open);
  separator_demand(gate->separator, row, (struct demand){on ? 1 : -1, true, appeal});
}

static void store_weights(struct engine *engine, size_t g, fmpz *solution) {
  const struct gate *gate = &engine->gates[g];
  const size_t n = engine->question->inputs;
  fmpz *weights = fmpz_mat_entry(engine->weights, g, 0);
  _fmpz_vec_set(weights + n - gate->bias, solution, gate->bias + 1);
  for (gate_set rest = gate->reads; rest; rest &= rest - 1)
    fmpz_swap(&weights[n + 1 + lowest(rest)], &solution[gate->bias + gate->column[lowest(rest)]]);
}

bool gate_separates(struct engine *engine, size_t g, bool complete) {
  const struct gate *gate = &engine->gates[g];
  struct farkas conflict;
  if (complete) {
    fmpz *solution = _fmpz_vec_init(gate->columns);
    const bool solved = separator_solve(gate->separator, solution, &conflict);
    if (solved) store_weights(engine, g, solution);
    _fmpz_vec_clear(solution, gate->columns);
    if (solved) return true;
  } else if (separator_check(gate->separator, &conflict)) {
    return true;
  }

  const size_t atoms = gate->row_atoms->len, start = engine->reasons->len;
  g_array_set_size(engine->reasons, (guint)(start + conflict.size));
  for (size_t k = 0; k < conflict.size; k++) {
    struct reason *reason = &g_array_index(engine->reasons, struct reason, start + k);
    const uint32_t row = conflict.rows[k];
    *reason = (struct reason){.is_atom = row < atoms, .ends_step = k + 1 == conflict.size};
    fmpz_init_set(&reason->multiplier, &conflict.multipliers[k]);
    if (reason->is_atom) {
      reason->index = g_array_index(gate->row_atoms, int, row);
      continue;
    }
    reason->index = g_array_index(engine->row_samples, uint32_t, row - atoms);
    reason->level = (uint8_t)(row - sample_row(gate, &engine->samples[reason->index], 0));
  }
  return false;
}

void reasons_clear(GArray *reasons) {
  for (size_t k = 0; k < reasons->len; k++)
    fmpz_clear(&g_array_index(reasons, struct reason, k).multiplier);
  g_array_set_size(reasons, 0);
}

static bool is_feasible(struct engine *engine, size_t g, bool complete) {
  if (g < engine->plan.free) return true;
  if (!engine->question->pool) return chain_is_feasible(engine, g, complete);
  gate_refresh(engine, g, refresh_row);
  return gate_separates(engine, g, complete);
}

static const int *find_lemma(void *context, bool complete) {
  struct engine *engine = context;
  for (size_t g = 0; g < engine->asked; g++) {
    if (is_feasible(engine, g, complete)) continue;
    lemma_from_reasons(engine, g);
    if (engine->recorder) recorder_add_lemma(engine->recorder, g, engine->reasons);
    reasons_clear(engine->reasons);
    engine->lemmas++;
    return engine->clause;
  }
  return NULL;
}

const struct sat_theory gate_theory = {assign, unassign, find_lemma, branching_decide,
                                       branching_bump};
