/* docs/soundness.md says why each of these loses no circuit. */
#include "search/atom.h"
#include "search/pool.h"

/* The first gate whose weights are searched for, and that reads `hidden`. */
static bool find_polarity(const struct question *question, const struct plan *plan, size_t hidden,
                          struct atom *atom) {
  for (int outputs_only = 1; outputs_only >= 0; outputs_only--)
    for (size_t g = hidden + 1; g < plan->size; g++) {
      if (!has(plan_reads(question, plan, g), hidden)) continue;
      if (outputs_only && !plan->gates[g].outputs) continue;
      *atom = (struct atom){ATOM_SIGN, (uint32_t)g, (uint32_t)hidden, 0};
      return true;
    }
  return false;
}

static bool swap_keeps_winners(const struct question *question, const struct plan *plan,
                               struct atom swap) {
  const output_set ends = bit(swap.a) | bit(swap.b), span = first(swap.b + 1) & ~first(swap.a);
  return swap.kind == ATOM_ORDER && !(plan->placed & (question->interchangeable ? ends : span));
}

/* A mirror sends each of the two inputs to min(a) + max(b) less the other. */
static void find_centre(fmpq *centre, const struct pool *pool, struct atom mirror) {
  const fmpq *most = &pool->shift[mirror.b];
  for (size_t r = 0; r < pool->size; r++) {
    const fmpq *x = &table_row(pool->table, r)->point[mirror.b];
    if (fmpq_cmp(x, most) > 0) most = x;
  }
  fmpq_add(centre, &pool->shift[mirror.a], most);
}

static bool swap_keeps_table(const struct pool *pool, output_set outputs, struct atom swap,
                             const struct wta_budget *budget) {
  const struct wta_table *table = pool->table;
  if (!fmpq_equal(&pool->scale[swap.a], &pool->scale[swap.b])) return false;
  g_auto(fmpq) centre = RATIONAL(0), a = RATIONAL(0), b = RATIONAL(0);
  if (swap.kind == ATOM_MIRROR) find_centre(&centre, pool, swap);
  g_autofree fmpq *image = g_new(fmpq, table->inputs); /* shallow copies */
  for (size_t seen = 0; seen < pool->size; seen++) {
    if (seen % 1024 == 0 && wta_budget_spent(budget)) return false;
    /* A prime stride meets a counterexample sooner than the table's own order does. */
    const struct row *row = table_row(table, seen * 2654435761U % pool->size);
    memcpy(image, row->point, table->inputs * sizeof *image);
    fmpq_sub(&a, &centre, &row->point[swap.b]);
    fmpq_sub(&b, &centre, &row->point[swap.a]);
    image[swap.a] = swap.kind == ATOM_MIRROR ? a : row->point[swap.b];
    image[swap.b] = swap.kind == ATOM_MIRROR ? b : row->point[swap.a];
    const struct row *other = table_find(table, image);
    for (output_set rest = outputs; rest; rest &= rest - 1) {
      const size_t o = lowest(rest);
      if (row->labels[o] != (other ? other->labels[o] : WTA_DONT_CARE)) return false;
    }
  }
  return true;
}

static bool add_if_symmetric(GArray *literals, const struct question *question,
                             const struct plan *plan, struct atom swap,
                             const struct wta_budget *budget) {
  const bool kept = question->problem->table
                        ? swap_keeps_table(question->pool, plan->placed, swap, budget)
                        : swap_keeps_winners(question, plan, swap);
  if (kept) g_array_append_val(literals, ((struct literal){swap, true}));
  return kept;
}

/* Any one gate would do. In a decision list, most lemmas are about the first output. */
uint32_t plan_sorted_gate(const struct question *question, const struct plan *plan) {
  uint32_t gate = question->decision_list ? (uint32_t)count_of(plan_hidden(plan)) : 0;
  while (plan->gates[gate].given) gate++;
  return gate;
}

GArray *plan_symmetries(const struct question *question, const struct plan *plan,
                        const struct wta_budget *budget) {
  GArray *literals = g_array_new(false, false, sizeof(struct literal));
  if (!question->pool || !plan_open(question, plan)) return literals;
  for (gate_set rest = plan_hidden(plan); rest; rest &= rest - 1) {
    struct literal polarity = {.holds = true};
    if (find_polarity(question, plan, lowest(rest), &polarity.atom))
      g_array_append_val(literals, polarity);
  }

  const uint32_t gate = plan_sorted_gate(question, plan), n = (uint32_t)question->inputs;
  for (uint32_t a = 0; a < n; a++) {
    for (uint32_t b = a + 1; b < n; b++)
      if (add_if_symmetric(literals, question, plan, (struct atom){ATOM_ORDER, gate, a, b}, budget))
        break;
    for (uint32_t b = n; b-- > a;)
      if (add_if_symmetric(literals, question, plan, (struct atom){ATOM_MIRROR, gate, a, b},
                           budget))
        break;
  }
  return literals;
}
