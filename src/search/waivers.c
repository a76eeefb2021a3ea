#include "search/waivers.h"

void waivers_init(struct waivers *w, const struct planes *planes, size_t gate,
                  const struct wta_budget *budget) {
  *w = (struct waivers){.planes = planes, .gate = gate, .signal = g_new(size_t, planes->width)};
  for (size_t j = 0; j < planes->width; j++)
    if (planes->reads[gate * planes->width + j]) w->signal[w->columns++] = j;
  w->separator = separator_new(w->columns, budget);
}

void waivers_clear(struct waivers *w) {
  g_free(w->signal);
  separator_free(w->separator);
}

static void waive(struct waivers *w, uint32_t sample, bool waived) {
  separator_demand(w->separator, sample,
                   (struct demand){(int8_t)(waived ? 0 : w->labels[sample]), true, 1});
}

void waivers_add_sample(struct waivers *w) {
  const struct planes *planes = w->planes;
  const uint32_t s = (uint32_t)planes->samples - 1;
  g_autofree fmpz *row = g_new(fmpz, w->columns);
  for (size_t c = 0; c < w->columns; c++) row[c] = (slong)planes->signals[w->signal[c]][s];
  separator_add_row(w->separator, row);
  w->labels[s] =
      (int8_t)pool_label(planes->pool, planes->points[s], planes->plan->gates[w->gate].outputs);
  w->costs[s] = 1;
  waive(w, s, false);
}

void waivers_lift(struct waivers *w) {
  memcpy(w->before, w->now, w->count * sizeof *w->now);
  w->count_before = w->count;
  w->flips_entered = false;
  for (size_t i = w->count; i-- > 0;) {
    struct waiver *waiver = &w->now[i];
    bool touched = waiver->doubtful;
    for (size_t k = 0; k < waiver->size; k++)
      touched |= w->planes->flips[waiver->witnesses[k]] != 0;
    if (!touched) continue;
    waive(w, waiver->sample, false);
    *waiver = w->now[--w->count];
  }
}

static void enter_flips(struct waivers *w) {
  const struct planes *planes = w->planes;
  const size_t first_gate = planes->pool->inputs + 1;
  for (size_t c = w->columns - 1; w->signal[c] >= first_gate; c--)
    for (size_t f = 0; f < planes->flip_count; f++) {
      const uint32_t s = planes->flipped[f];
      if (w->labels[s] && has(planes->flips[s], w->signal[c] - first_gate))
        separator_set_entry(w->separator, s, c, &(fmpz){planes->signals[w->signal[c]][s] != 0});
    }
  w->flips_entered = true;
}

/* The sample on which the conflict leans most for what it costs, give or take. */
static uint32_t choose_victim(const struct waivers *w, const struct farkas *conflict) {
  uint32_t victim = conflict->rows[0];
  double top = 0;
  for (size_t k = 0; k < conflict->size; k++) {
    const double noise = (double)(100 + pick(w->planes->random, 100));
    const double merit =
        noise * fmpz_get_d(&conflict->multipliers[k]) / w->costs[conflict->rows[k]];
    if (merit <= top) continue;
    top = merit;
    victim = conflict->rows[k];
  }
  return victim;
}

double waivers_settle(struct waivers *w, double allowance) {
  if (!w->flips_entered) enter_flips(w);
  struct farkas conflict;
  while (allowance >= 0 && !separator_check(w->separator, &conflict)) {
    if (w->count == MOST_WAIVERS) return -1;
    struct waiver waiver = {.sample = (uint16_t)choose_victim(w, &conflict),
                            .size = (uint16_t)MIN(conflict.size, MOST_WITNESSES),
                            .doubtful = conflict.size > MOST_WITNESSES};
    for (size_t k = 0; k < waiver.size; k++) waiver.witnesses[k] = (uint16_t)conflict.rows[k];
    for (struct waiver *other = w->now; other < w->now + w->count; other++)
      for (size_t k = 0; k < other->size; k++)
        other->doubtful |= other->witnesses[k] == waiver.sample;
    w->now[w->count++] = waiver;
    waive(w, waiver.sample, true);
    allowance -= w->costs[waiver.sample];
  }
  return allowance;
}

void waivers_undo(struct waivers *w) {
  if (w->flips_entered) enter_flips(w);
  w->flips_entered = true;
  for (size_t i = 0; i < w->count; i++) waive(w, w->now[i].sample, false);
  w->count = w->count_before;
  memcpy(w->now, w->before, w->count * sizeof *w->now);
  for (size_t i = 0; i < w->count; i++) waive(w, w->now[i].sample, true);
}

double waivers_cost(const struct waivers *w) {
  double cost = 0;
  for (size_t i = 0; i < w->count; i++) cost += w->costs[w->now[i].sample];
  return cost;
}

void waivers_press(struct waivers *w, bool fade) {
  for (size_t s = 0; fade && s < w->planes->samples; s++)
    w->costs[s] = 1 + (w->costs[s] - 1) * 0.9F;
  for (size_t i = 0; i < w->count; i++) w->costs[w->now[i].sample]++;
}

void waivers_solve(struct waivers *w, fmpz *weights) {
  fmpz *solution = _fmpz_vec_init(w->columns);
  separator_solve(w->separator, solution, &(struct farkas){0});
  for (size_t c = 0; c < w->columns; c++) fmpz_swap(&weights[w->signal[c]], &solution[c]);
  _fmpz_vec_clear(solution, w->columns);
}
