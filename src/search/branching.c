/* Which variable to decide next: the most active one, with the value that the gate's present
 * weights give it, so that the decision itself costs no pivot. */
#include "search/theory.h"

#include "solver/lanes.h"

#include <math.h>

/* The later gates read the first ones, so those are worth deciding somewhat sooner. */
static float importance(struct atom atom) {
  if (atom.kind != ATOM_VALUE || atom.gate > 1) return 1;
  return atom.gate ? 1.3F : 1.7F;
}

void branching_bump(void *context, const int *clause) {
  struct engine *engine = context;
  for (; *clause; clause++) {
    float *score = &engine->scores[abs(*clause)];
    *score += copysignf(engine->bump * importance(engine->variables[abs(*clause)].atom), *score);
  }
  engine->bump *= 1.02F;
  if (engine->bump < 0x1p60F) return;
  for (size_t v = 1; v <= engine->variable_count; v++) {
    float *score = &engine->scores[v];
    *score = copysignf(fabsf(*score) / engine->bump + 0x1p-100F, *score);
  }
  engine->bump = 1;
}

/* Positive floats are ordered like their bits, and integers are what compilers vectorize. */
VECTORIZED static int most_active(const float *scores, size_t count) {
  int32_t top = 0, bits = 0;
  for (size_t v = 1; v <= count; v++) {
    memcpy(&bits, &scores[v], sizeof bits);
    top = MAX(top, bits);
  }
  int32_t best = 0;
  for (int32_t v = 1; v <= (int32_t)count; v++) {
    memcpy(&bits, &scores[v], sizeof bits);
    best = MAX(best, bits == top ? v : 0);
  }
  return best;
}

/* The gate's sum at a sample, with each unassigned gate before it as it last was. */
static double present_sum(const struct engine *engine, size_t g, const struct sample *sample) {
  const struct gate *gate = &engine->gates[g];
  double sum = 0;
  for (size_t level = 0; level < sample->point.levels && sum == 0; level++) {
    sum = separator_product(gate->separator, sample_row(gate, sample, level));
    if (level != sample->point.standard) continue;
    for (gate_set rest = gate->reads; rest; rest &= rest - 1) {
      const size_t h = lowest(rest);
      const bool on = has(sample->known, h) ? has(sample->on, h)
                                            : engine->variables[sample->variables[h]].saved > 0;
      const int change = on - has(sample->entered[g], h);
      if (change)
        sum += change * fmpz_get_d(&sample->point.unit) *
               separator_weight(gate->separator, gate->bias + gate->column[h]);
    }
  }
  return sum;
}

int branching_decide(void *context) {
  const struct engine *engine = context;
  const int best = most_active(engine->scores, engine->variable_count);
  const struct variable *variable = &engine->variables[best];
  if (!best || variable->atom.kind == ATOM_AGREE) return variable->saved < 0 ? -best : best;

  const size_t g = variable->atom.gate;
  const double sum = variable->atom.kind == ATOM_VALUE
                         ? present_sum(engine, g, &engine->samples[variable->sample])
                         : separator_product(engine->gates[g].separator, variable->row);
  return sum > 0 ? best : -best;
}
