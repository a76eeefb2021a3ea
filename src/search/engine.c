#include "search/theory.h"

#include "search/pool.h"
#include "search/realize.h"
#include "search/recorder.h"
#include "wta/verify.h"

#include <math.h>

static bool is_power_of_two(size_t count) { return !(count & (count - 1)); }

static int add_variable(struct engine *engine, struct atom atom) {
  const size_t index = ++engine->variable_count;
  if (is_power_of_two(index)) {
    engine->variables = g_renew(struct variable, engine->variables, 2 * index);
    engine->scores = g_renew(float, engine->scores, 2 * index);
    engine->clause = g_renew(int, engine->clause, 2 * index);
  }
  engine->variables[index] = (struct variable){.atom = atom};
  engine->scores[index] = engine->bump * 0x1p-40F / (float)index; /* older ones first */
  return sat_new_variable(engine->sat, true);
}

/* An atom about weights is a row of its gate, and must come before the first sample. */
static int add_weight_atom(struct engine *engine, struct atom atom) {
  struct gate *gate = &engine->gates[atom.gate];
  g_autofree fmpz *row = g_new0(fmpz, gate->columns);
  row[atom.kind == ATOM_SIGN ? gate->bias + gate->column[atom.a] : atom.a] = 1;
  if (atom.kind != ATOM_SIGN) row[atom.b] += atom.kind == ATOM_MIRROR ? 1 : -1;
  const int variable = add_variable(engine, atom);
  engine->variables[variable].row = separator_add_row(gate->separator, row);
  g_array_append_val(gate->row_atoms, variable);
  return variable;
}

static void add_gate(struct engine *engine, uint32_t g) {
  const struct question *question = engine->question;
  struct gate *gate = &engine->gates[g];
  gate->reads = plan_reads(question, &engine->plan, g);
  gate->bias = plan_reads_inputs(question, &engine->plan, g) ? question->inputs : 0;
  gate->columns = gate->bias + 1;
  for (gate_set rest = gate->reads; rest; rest &= rest - 1)
    gate->column[lowest(rest)] = (uint8_t)(gate->columns++ - gate->bias);
  gate->row_atoms = g_array_new(false, false, sizeof(int));
  gate->separator = separator_new(gate->columns, engine->options.budget);
  for (uint32_t h = 0; question->pool && h < g; h++)
    if (has(gate->reads & engine->open, h))
      gate->sign_variable[h] = add_weight_atom(engine, (struct atom){ATOM_SIGN, g, h, 0});
}

static void add_rows(struct engine *engine, size_t g, const struct point *point) {
  const struct gate *gate = &engine->gates[g];
  g_autofree fmpz *row = g_new0(fmpz, gate->columns); /* shallow copies */
  for (size_t level = 0; level < point->levels; level++) {
    memcpy(row, &point->coordinates[level * point->inputs], gate->bias * sizeof *row);
    row[gate->bias] = level == point->standard ? point->unit : 0;
    separator_add_row(gate->separator, row);
  }
}

static void pin_values(struct engine *engine, const struct sample *sample) {
  gate_set on = 0;
  for (gate_set rest =
           engine->options.pinned(engine->options.context, sample->number, &on) & engine->open;
       rest; rest &= rest - 1) {
    const int variable = sample->variables[lowest(rest)];
    sat_add_clause(engine->sat, &(int){has(on, lowest(rest)) ? variable : -variable}, 1);
  }
}

/* Takes over `point`. */
static uint32_t add_sample(struct engine *engine, uint32_t number, const struct point *point) {
  const uint32_t s = (uint32_t)engine->sample_count++;
  const size_t gates = engine->plan.size;
  if (is_power_of_two(s + 1)) engine->samples = g_renew(struct sample, engine->samples, 2 * s + 2);
  struct sample *sample = &engine->samples[s];
  *sample = (struct sample){.number = number,
                            .first_row = engine->row_samples->len,
                            .variables = g_new0(int, gates),
                            .entered = g_new0(gate_set, gates),
                            .point = *point};
  for (size_t level = 0; level < point->levels; level++) g_array_append_val(engine->row_samples, s);
  for (uint32_t g = 0; g < gates; g++) {
    struct gate *gate = &engine->gates[g];
    const output_set outputs = engine->plan.gates[g].outputs;
    if (outputs & (point->on | point->off)) {
      sample->known |= bit(g);
      if (outputs & point->on) sample->on |= bit(g);
    } else if (has(engine->open, g)) {
      sample->variables[g] = add_variable(engine, (struct atom){ATOM_VALUE, g, number, 0});
      engine->variables[sample->variables[g]].sample = s;
    }
    if (s % 64 == 0) {
      gate->stale = g_renew(uint64_t, gate->stale, s / 64 + 1);
      gate->stale[s / 64] = 0;
    }
    add_rows(engine, g, point);
    gate_touch(gate, s);
  }
  if (engine->options.pinned) pin_values(engine, sample);
  return s;
}

static uint32_t sample_of(struct engine *engine, uint32_t number) {
  for (uint32_t s = 0; s < engine->sample_count; s++)
    if (engine->samples[s].number == number) return s;
  struct point point;
  point_load(&point, engine->question, number);
  return add_sample(engine, number, &point);
}

static void define(struct engine *engine, const int *literals, size_t size) {
  int clause[4];
  size_t kept = 0;
  for (size_t i = 0; i < size; i++) {
    if (literals[i] == ALWAYS) return;
    if (literals[i] != NEVER) clause[kept++] = literals[i];
  }
  if (engine->recorder) recorder_add_definition(engine->recorder);
  sat_add_clause(engine->sat, clause, kept);
}

static void add_twins(struct engine *engine, struct twins points) {
  const uint32_t p = sample_of(engine, points.points[0]), q = sample_of(engine, points.points[1]);
  struct twin_samples twins = {{p, q}, {ALWAYS}};
  for (uint32_t g = 0; g + 1 < engine->plan.size; g++) {
    const int before = twins.agree[g], a = engine->samples[p].variables[g];
    const int b = engine->samples[q].variables[g];
    if (before == NEVER || !a) {
      const bool same = has(engine->samples[p].known, g) &&
                        !has(engine->samples[p].on ^ engine->samples[q].on, g);
      twins.agree[g + 1] = same ? before : NEVER;
      continue;
    }
    const struct atom atom = {ATOM_AGREE, g + 1, points.points[0], points.points[1]};
    const int after = twins.agree[g + 1] = add_variable(engine, atom);
    engine->variables[after].sample = p;
    engine->variables[after].twin = q;
    define(engine, (int[]){-after, before}, 2);
    define(engine, (int[]){-after, -a, b}, 3);
    define(engine, (int[]){-after, a, -b}, 3);
    define(engine, (int[]){after, -before, a, b}, 4);
    define(engine, (int[]){after, -before, -a, -b}, 4);
  }
  g_array_append_val(engine->twins, twins);
}

int engine_variable(const struct engine *engine, struct atom atom) {
  for (size_t v = 1; v <= engine->variable_count; v++)
    if (memcmp(&engine->variables[v].atom, &atom, sizeof atom) == 0) return (int)v;
  return 0;
}

void engine_assume(struct engine *engine, struct literal literal) {
  if (literal.atom.kind == ATOM_VALUE) sample_of(engine, literal.atom.a);
  const int variable = engine_variable(engine, literal.atom);
  g_assert(variable);
  const int unit = literal.holds ? variable : -variable;
  engine->variables[variable].assumed = true;
  if (engine->recorder) recorder_add_assumption(engine->recorder);
  sat_add_clause(engine->sat, &unit, 1);
}

struct engine *engine_new(const struct question *question, const struct plan *plan,
                          const GArray *literals, const GArray *points,
                          const struct engine_options *options) {
  struct engine *engine = g_new(struct engine, 1);
  *engine = (struct engine){
      .question = question,
      .plan = *plan,
      .options = *options,
      .open = plan_open(question, plan),
      .asked = plan->size - options->spare_last,
      .recorder = options->prove ? recorder_new() : NULL,
      .gates = g_new0(struct gate, plan->size),
      .variables = g_new0(struct variable, 1),
      .row_samples = g_array_new(false, false, sizeof(uint32_t)),
      .twins = g_array_new(false, false, sizeof(struct twin_samples)),
      .bump = 1,
      .reasons = g_array_new(false, false, sizeof(struct reason)),
      .clause = g_new(int, 1),
  };
  fmpz_mat_init(engine->weights, plan->size, question->inputs + 1 + plan->size);
  FILE *trace = engine->recorder ? recorder_trace(engine->recorder) : NULL;
  engine->sat = sat_new(&(struct sat_options){&gate_theory, engine, options->budget,
                                              (int)(options->seed % INT16_MAX), trace, true});
  for (uint32_t g = 0; g < plan->size; g++) add_gate(engine, g);
  const struct literal *literal = literals ? (const struct literal *)literals->data : NULL;
  for (size_t i = 0; literal && i < literals->len; i++)
    if (literal[i].atom.kind == ATOM_ORDER || literal[i].atom.kind == ATOM_MIRROR)
      add_weight_atom(engine, literal[i].atom);

  if (!question->pool) {
    g_autoptr(GArray) twins = limit_twins(question, plan);
    for (size_t t = 0; t < twins->len; t++)
      add_twins(engine, g_array_index(twins, struct twins, t));
  }
  for (size_t i = 0; points && i < points->len; i++)
    sample_of(engine, g_array_index(points, uint32_t, i));
  for (size_t i = 0; literal && i < literals->len; i++) engine_assume(engine, literal[i]);
  return engine;
}

void engine_free(struct engine *engine) {
  if (!engine) return;
  sat_free(engine->sat);
  recorder_free(engine->recorder);
  for (size_t g = 0; g < engine->plan.size; g++) {
    g_array_unref(engine->gates[g].row_atoms);
    separator_free(engine->gates[g].separator);
    g_free(engine->gates[g].stale);
  }
  for (size_t s = 0; s < engine->sample_count; s++) {
    g_free(engine->samples[s].variables);
    g_free(engine->samples[s].entered);
    point_clear(&engine->samples[s].point);
  }
  GArray *const lists[] = {engine->row_samples, engine->twins, engine->reasons};
  for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) g_array_unref(lists[i]);
  fmpz_mat_clear(engine->weights);
  void *const parts[] = {engine->gates,  engine->samples, engine->variables,
                         engine->scores, engine->clause,  engine};
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) g_free(parts[i]);
}

/* A fit on limit inputs is only a candidate, which the verifier must accept. */
static enum outcome try_candidate(struct engine *engine) {
  const struct question *question = engine->question;
  if (!plan_is_complete(question, &engine->plan)) return OUTCOME_FITS;
  g_autoptr(wta_circuit) circuit = realize(question, &engine->plan, engine->weights);
  struct wta_verdict *verdict =
      wta_verify(circuit, question->problem, engine->options.budget, NULL);
  const bool correct = verdict && verdict->status == WTA_VERDICT_CORRECT;
  if (verdict && verdict->counterexample) {
    struct point point;
    point_from_vector(&point, question, verdict->counterexample);
    add_sample(engine, (uint32_t)(point_count(question) + engine->sample_count), &point);
  }
  wta_verdict_free(verdict);
  return correct ? OUTCOME_FITS : OUTCOME_OPEN;
}

static enum outcome try_model(struct engine *engine) {
  const struct pool *pool = engine->question->pool;
  if (!pool) return try_candidate(engine);
  const uint32_t noise = (engine->options.seed + 1) * 40503 * (uint32_t)(engine->sample_count + 1);
  uint32_t point = 0;
  struct plan asked = engine->plan;
  asked.size = engine->asked;
  if (pool_find_error(pool, &asked, engine->weights, TO_REFUTE, noise, &point))
    sample_of(engine, point);
  else if (engine_spares_last(engine))
    engine->asked++;
  else
    return OUTCOME_FITS;
  return OUTCOME_OPEN;
}

enum outcome engine_run(struct engine *engine, uint64_t lemmas) {
  const uint64_t cost_of_a_model = 10;
  enum outcome outcome = OUTCOME_OPEN;
  for (uint64_t end = engine->lemmas + lemmas; outcome == OUTCOME_OPEN && engine->lemmas < end;
       end -= MIN(end, cost_of_a_model)) {
    const enum sat_answer answer = sat_solve(engine->sat, (int)MIN(end - engine->lemmas, INT_MAX));
    if (answer == SAT_UNSATISFIABLE) return OUTCOME_REFUTED;
    if (answer == SAT_UNKNOWN || wta_budget_spent(engine->options.budget)) break;
    outcome = try_model(engine);
  }
  return outcome;
}

bool engine_pick_split(const struct engine *engine, struct literal *literal) {
  float top = 0;
  for (size_t v = 1; v <= engine->variable_count; v++) {
    const struct variable *variable = &engine->variables[v];
    const float score = fabsf(engine->scores[v]);
    if (score <= top || variable->assumed || sat_is_fixed(engine->sat, (int)v)) continue;
    if (variable->atom.kind == ATOM_VALUE && variable->atom.a >= point_count(engine->question))
      continue;
    top = score;
    *literal = (struct literal){variable->atom, variable->saved > 0};
  }
  return top > 0;
}

GArray *engine_points(const struct engine *engine) {
  GArray *points = g_array_new(false, false, sizeof(uint32_t));
  for (size_t s = 0; engine->question->pool && s < engine->sample_count; s++)
    g_array_append_val(points, engine->samples[s].number);
  return points;
}

const fmpz_mat_struct *engine_weights(const struct engine *engine) { return engine->weights; }

bool engine_spares_last(const struct engine *engine) { return engine->asked < engine->plan.size; }

uint64_t engine_lemmas(const struct engine *engine) { return engine->lemmas; }

uint64_t engine_work(const struct engine *engine) {
  const uint64_t samples = engine->sample_count;
  return engine->lemmas * (50 + samples / 2) +
         samples * (samples + pool_scan_work(engine->question->pool));
}
