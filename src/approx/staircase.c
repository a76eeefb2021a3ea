#include "approx/staircase.h"

static bool is_linear(const struct wta_circuit *circuit, signal_id signal) {
  const struct node *node = signal_node(circuit, signal);
  return !node || (node->kind == NODE_SUM &&
                   (!node->size || node->terms[node->size - 1].signal < circuit->inputs));
}

static bool check_shape(const struct wta_circuit *circuit, size_t variables,
                        struct wta_error *error) {
  if (circuit->inputs != variables)
    return REFUSE(error, "the circuit has %zu inputs, but the function %zu variables",
                  circuit->inputs, variables);
  const struct node *gate =
      circuit->output_count == 1 ? signal_node(circuit, circuit->outputs[0]) : NULL;
  if (!gate || gate->kind != NODE_SOFTWTA)
    return REFUSE(error, "the circuit must have one output, taken from a softwta gate");
  if (gate->size > WTA_MAX_APPROX_SUMS)
    return REFUSE(error, "the gate has %zu sums; the limit is %d", gate->size, WTA_MAX_APPROX_SUMS);
  for (size_t j = 0; j < gate->size; j++)
    if (!is_linear(circuit, gate->terms[j].signal))
      return REFUSE(error, "'%s' is not a weighted sum of inputs",
                    signal_name(circuit, gate->terms[j].signal));
  return true;
}

static void riser_clear(struct riser *riser) {
  for (size_t i = 0; i < WTA_MAX_VARIABLES; i++) fmpq_clear(&riser->normal[i]);
  fmpq_clear(&riser->cut);
}

/* Adds `sign` times a signal to the left side of a half-space over z. */
static void add_signal(struct riser *riser, const struct wta_circuit *circuit, signal_id signal,
                       slong sign) {
  const struct node *sum = signal_node(circuit, signal);
  if (!sum) {
    fmpq_add_si(&riser->normal[signal], &riser->normal[signal], sign);
    return;
  }
  for (const struct term *term = sum->terms; term < sum->terms + sum->size; term++)
    fmpq_addmul(&riser->normal[term->signal], &term->weight, &RATIONAL(sign));
  fmpq_submul(&riser->cut, &sum->constant, &RATIONAL(sign));
}

enum extent { NOWHERE, PARTLY, EVERYWHERE };

/* Takes a half-space from z to u. */
static enum extent to_cube(struct riser *riser, const struct wta_target *target) {
  g_auto(fmpq) least = RATIONAL(0), most = RATIONAL(0), norm = RATIONAL(0);
  for (size_t i = 0; i < target->variables; i++) {
    fmpq_submul(&riser->cut, &riser->normal[i], &target->low[i]);
    fmpq_mul(&riser->normal[i], &riser->normal[i], &target->width[i]);
    fmpq *end = fmpq_cmp_si(&riser->normal[i], 0) < 0 ? &least : &most;
    fmpq_add(end, end, &riser->normal[i]);
  }
  if (fmpq_cmp(&riser->cut, &least) <= 0) return EVERYWHERE;
  if (fmpq_cmp(&riser->cut, &most) > 0) return NOWHERE;
  fmpq_sub(&norm, &most, &least);
  for (size_t i = 0; i < target->variables; i++)
    fmpq_div(&riser->normal[i], &riser->normal[i], &norm);
  fmpq_div(&riser->cut, &riser->cut, &norm);
  return PARTLY;
}

static int by_normal(const struct riser *a, const struct riser *b) {
  for (size_t i = 0; i < WTA_MAX_VARIABLES; i++)
    if (!fmpq_equal(&a->normal[i], &b->normal[i])) return fmpq_cmp(&a->normal[i], &b->normal[i]);
  return 0;
}

static int by_normal_and_cut(const void *left, const void *right) {
  const struct riser *a = left, *b = right;
  const int order = by_normal(a, b);
  return order ? order : fmpq_cmp(&a->cut, &b->cut);
}

struct staircase *staircase_new(const struct wta_circuit *circuit, const struct wta_target *target,
                                struct wta_error *error) {
  if (!check_shape(circuit, target->variables, error)) return NULL;
  const struct node *gate = signal_node(circuit, circuit->outputs[0]);
  const signal_id own = gate->terms[circuit->outputs[0] - gate->signal].signal;
  struct staircase *stairs = g_new(struct staircase, 1);
  *stairs = (struct staircase){.variables = target->variables,
                               .gate = gate,
                               .risers = g_new(struct riser, gate->size),
                               .families = g_new(struct family, gate->size)};
  for (size_t j = 0; j < gate->size; j++) {
    struct riser *riser = &stairs->risers[stairs->riser_count];
    for (size_t i = 0; i < WTA_MAX_VARIABLES; i++) riser->normal[i] = RATIONAL(0);
    riser->cut = RATIONAL(0);
    add_signal(riser, circuit, own, 1);
    add_signal(riser, circuit, gate->terms[j].signal, -1);
    const enum extent extent = to_cube(riser, target);
    stairs->base += extent == EVERYWHERE;
    stairs->riser_count += extent == PARTLY;
    if (extent != PARTLY) riser_clear(riser);
  }
  qsort(stairs->risers, stairs->riser_count, sizeof *stairs->risers, by_normal_and_cut);
  for (size_t r = 0; r < stairs->riser_count; r++) {
    if (r == 0 || by_normal(&stairs->risers[r - 1], &stairs->risers[r]) != 0)
      stairs->families[stairs->family_count++] = (struct family){&stairs->risers[r], 0};
    stairs->families[stairs->family_count - 1].size++;
  }
  return stairs;
}

void staircase_free(struct staircase *staircase) {
  if (!staircase) return;
  for (size_t r = 0; r < staircase->riser_count; r++) riser_clear(&staircase->risers[r]);
  g_free(staircase->risers);
  g_free(staircase->families);
  g_free(staircase);
}

void staircase_level(fmpq *value, const struct staircase *staircase, size_t count) {
  const struct node *gate = staircase->gate;
  warp_at_rank(value, gate->warp, staircase->base + count, gate->size, gate->k);
}

void staircase_eval(fmpq *value, const struct staircase *staircase, const fmpq *u) {
  size_t count = 0;
  for (size_t f = 0; f < staircase->family_count; f++) {
    const struct riser *risers = staircase->families[f].risers;
    fmpq_set_si(value, 0, 1);
    for (size_t i = 0; i < staircase->variables; i++) fmpq_addmul(value, &risers->normal[i], &u[i]);
    size_t low = 0, high = staircase->families[f].size;
    while (low < high) {
      const size_t middle = (low + high) / 2;
      if (fmpq_cmp(&risers[middle].cut, value) <= 0)
        low = middle + 1;
      else
        high = middle;
    }
    count += low;
  }
  staircase_level(value, staircase, count);
}
