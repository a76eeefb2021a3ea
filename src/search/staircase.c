#include "search/staircase.h"

#include "search/pool.h"
#include "search/realize.h"

struct stair {
  fmpz height;
  size_t point;
};

static int by_height(const void *a, const void *b) {
  return fmpz_cmp(&((const struct stair *)a)->height, &((const struct stair *)b)->height);
}

/* With `positional`, no two points have the same height. Otherwise all the weights are 1. */
static struct stair *measure(const struct pool *pool, bool positional, fmpz *direction) {
  const size_t n = pool->inputs;
  struct stair *stairs = g_new0(struct stair, pool->size + 1);
  g_auto(fmpz) top = 0;
  for (size_t j = 0; j < n; j++) {
    fmpz_add_ui(&direction[j], positional ? &top : &(fmpz){0}, 1);
    for (size_t p = 0; p < pool->size; p++) {
      stairs[p].point = p;
      fmpz_addmul(&stairs[p].height, &direction[j], &pool->scaled[p * n + j]);
      if (fmpz_cmp(&stairs[p].height, &top) > 0) fmpz_set(&top, &stairs[p].height);
    }
  }
  qsort(stairs, pool->size, sizeof *stairs, by_height);
  return stairs;
}

/* Fills `levels` with the outputs that are on below the first cut and above each, and `cuts` with
 * the stair at which each cut lies. Fails if a cut would part two points of the same height. */
static bool cut(const struct pool *pool, const struct stair *stairs, GArray *levels, GArray *cuts) {
  output_set on = 0, off = 0;
  for (size_t start = 0, end = 0; start < pool->size; start = end) {
    output_set ons = 0, offs = 0;
    for (; end < pool->size && !by_height(&stairs[start], &stairs[end]); end++)
      for (size_t o = 0; o < pool->outputs; o++) {
        const int label = pool_label(pool, stairs[end].point, bit(o));
        if (label) *(label > 0 ? &ons : &offs) |= bit(o);
      }
    if (ons & offs) return false;
    if (on & offs || off & ons) {
      g_array_append_val(levels, on);
      g_array_append_val(cuts, start);
      on = off = 0;
    }
    on |= ons;
    off |= offs;
  }
  g_array_append_val(levels, on);
  return true;
}

static struct wta_circuit *build(const struct question *question, const struct stair *stairs,
                                 fmpz *direction, const GArray *levels, const GArray *cuts) {
  const size_t n = question->inputs;
  g_auto(GStrv) names = circuit_names(question, cuts->len);
  struct wta_circuit *circuit = circuit_new(n, (const char *const *)names);
  for (size_t c = 0; c < cuts->len; c++) {
    fmpz_neg(&direction[n], &stairs[g_array_index(cuts, size_t, c)].height);
    add_unscaled_gate(circuit, question, names[n + question->outputs + c], direction, NULL, 0);
  }
  const output_set *level = (const output_set *)levels->data;
  signal_id gates[MAX_GATES];
  for (size_t o = 0; o < question->outputs; o++) {
    if (!has(question->wanted, o)) continue;
    for (size_t c = 0; c < cuts->len; c++)
      circuit_term_si(circuit, (signal_id)(n + c), has(level[c + 1], o) - has(level[c], o));
    gates[o] = circuit_add_gate(circuit, names[n + o], &RATIONAL(!has(level[0], o)));
  }
  for (size_t o = 0; o < question->outputs; o++)
    circuit_add_output(circuit, gates[question->stand_in[o]]);
  return circuit;
}

struct wta_circuit *staircase(const struct question *question) {
  const struct pool *pool = question->pool;
  const size_t most_terms = 20000000, terms_per_cut = pool->size * (pool->inputs + pool->outputs);
  if (question->problem->depth == 1 || terms_per_cut > most_terms / 100) return NULL;
  struct wta_circuit *circuit = NULL;
  fmpz *direction = _fmpz_vec_init(pool->inputs + 1);
  for (int positional = 0; positional < 2 && !circuit; positional++) {
    g_autofree struct stair *stairs = measure(pool, positional, direction);
    g_autoptr(GArray) levels = g_array_new(false, false, sizeof(output_set));
    g_autoptr(GArray) cuts = g_array_new(false, false, sizeof(size_t));
    if (cut(pool, stairs, levels, cuts) && cuts->len * terms_per_cut <= most_terms)
      circuit = build(question, stairs, direction, levels, cuts);
    for (size_t p = 0; p < pool->size; p++) fmpz_clear(&stairs[p].height);
  }
  _fmpz_vec_clear(direction, pool->inputs + 1);
  return circuit;
}
