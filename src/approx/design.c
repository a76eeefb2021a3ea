#include "approx/design.h"

#include "compile/sums.h"

struct design design_new(size_t k, slong start, bool keep_cuts) {
  return (struct design){k, start, 0,
                         keep_cuts ? g_array_new(false, false, sizeof(struct cut)) : NULL};
}

void design_clear(struct design *design) { g_clear_pointer(&design->cuts, g_array_unref); }

void design_step(struct design *design, const slong *direction, double from, double to,
                 bool rising) {
  design->size++;
  if (!rising) design->lowest -= 2;
  if (!design->cuts) return;
  struct cut cut = {.from = MIN(from, to), .to = MAX(from, to), .rising = rising};
  memcpy(cut.direction, direction, sizeof cut.direction);
  g_array_append_val(design->cuts, cut);
}

size_t design_sums(const struct design *design) {
  const slong highest = design->lowest + 2 * (slong)design->size;
  const slong least = 2 * (slong)design->k + (design->lowest & 1);
  return MAX(least, MAX(2 - design->lowest, highest));
}

static void add_double(fmpq *sum, double x) {
  g_auto(fmpq) exact = RATIONAL(0);
  arf_t binary;
  arf_init(binary);
  arf_set_d(binary, x);
  arf_get_fmpq(&exact, binary);
  arf_clear(binary);
  fmpq_add(sum, sum, &exact);
}

static void add_cut(GArray *halfspaces, const struct cut *cut, const struct wta_target *target) {
  struct halfspace *half = halfspaces_add(halfspaces, target->variables);
  const slong sign = cut->rising ? 1 : -1;
  g_auto(fmpq) from = RATIONAL(0), to = RATIONAL(0);
  for (size_t i = 0; i < target->variables; i++) {
    fmpq_div(&half->terms[i].weight, &RATIONAL(sign * cut->direction[i]), &target->width[i]);
    fmpq_addmul(&from, &half->terms[i].weight, &target->low[i]);
  }
  fmpq_set(&to, &from);
  add_double(&from, cut->rising ? cut->from : -cut->to);
  add_double(&to, cut->rising ? cut->to : -cut->from);
  fmpq_simplest_between(&half->threshold, &from, &to);
}

struct wta_circuit *design_build(const struct design *design, const struct wta_target *target,
                                 struct warp *warp, const struct wta_budget *budget) {
  g_autoptr(GArray) halfspaces = halfspaces_new();
  for (size_t c = 0; c < design->size; c++) {
    if (wta_budget_spent(budget)) return NULL;
    add_cut(halfspaces, &g_array_index(design->cuts, struct cut, c), target);
  }
  const size_t n = design_sums(design), always = ((slong)n + design->lowest) / 2 - 1;
  for (size_t c = 0; design->size + c < n - 1; c++)
    halfspaces_add(halfspaces, target->variables)->threshold = RATIONAL(c < always ? -1 : 1);

  static const char *const names[WTA_MAX_VARIABLES] = {"z1", "z2", "z3", "z4"};
  struct wta_circuit *circuit = circuit_new(target->variables, names);
  add_positive_sums(circuit, halfspaces, "s");
  circuit_add_output(circuit,
                     circuit_add_softwta(circuit, "r", design->k, warp) + (signal_id)n - 1);
  return circuit;
}
