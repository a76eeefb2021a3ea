/* From Farkas steps to a clause: the negation of just those literals on which the steps rest. */
#include "search/theory.h"

static void deny(struct engine *engine, int index) {
  const struct variable *variable = &engine->variables[index];
  if (!index || variable->assumed) return;
  const int literal = -variable->value * index;
  for (size_t i = 0; i < engine->clause_size; i++)
    if (engine->clause[i] == literal) return;
  engine->clause[engine->clause_size++] = literal;
}

/* The step must cancel in the column of gate h. With the sign of that weight known, it is enough
 * that no row does better than it was taken to: a value that already helps its row needs no
 * literal, and the multiplier of the sign's own row pays for leaving out further ones. */
static void deny_column(struct engine *engine, size_t g, size_t h, const struct reason *step,
                        size_t size) {
  const struct gate *gate = &engine->gates[g];
  const int sign = has(gate->sign_known, h) ? gate->sign_variable[h] : 0;
  slong spare = 0;
  for (size_t k = 0; k < size; k++)
    if (step[k].is_atom && step[k].index == (uint32_t)sign && !COEFF_IS_MPZ(step[k].multiplier))
      spare = step[k].multiplier;
  for (size_t k = 0; k < size; k++) {
    if (step[k].is_atom) continue;
    const struct sample *sample = &engine->samples[step[k].index];
    if (step[k].level != sample->point.standard || !sample->variables[h]) continue;
    const bool helpful = has(sample->on, g) == has(gate->positive, h);
    if (sign && (!has(sample->known, h) || has(sample->on, h) == helpful))
      deny(engine, sign);
    else if (!COEFF_IS_MPZ(step[k].multiplier) && step[k].multiplier <= spare)
      spare -= step[k].multiplier;
    else
      deny(engine, sample->variables[h]);
  }
}

static void deny_step(struct engine *engine, size_t g, struct reason *step, size_t size) {
  /* Small multipliers first, so that the spare pays for as many as it can. */
  for (size_t k = 1; k < size; k++)
    for (size_t at = k; at && step[at].multiplier < step[at - 1].multiplier; at--) {
      const struct reason moved = step[at];
      step[at] = step[at - 1];
      step[at - 1] = moved;
    }
  for (size_t k = 0; k < size; k++) {
    step[k].ends_step = k + 1 == size;
    deny(engine,
         step[k].is_atom ? (int)step[k].index : engine->samples[step[k].index].variables[g]);
  }
  if (step->agree) {
    if (step->agree != ALWAYS) deny(engine, step->agree);
    return;
  }
  for (gate_set rest = engine->gates[g].reads & engine->open; rest; rest &= rest - 1)
    deny_column(engine, g, lowest(rest), step, size);
}

void lemma_from_reasons(struct engine *engine, size_t g) {
  struct reason *reasons = (struct reason *)engine->reasons->data;
  engine->clause_size = 0;
  for (size_t start = 0, end = 0; end < engine->reasons->len; start = end) {
    while (!reasons[end++].ends_step) continue;
    deny_step(engine, g, &reasons[start], end - start);
  }
  engine->clause[engine->clause_size] = 0;
}
