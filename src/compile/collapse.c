/* The gates past some layer compute a Boolean function of the signals that cross that cut. It is
 * tabulated on every pattern of those signals, or on every point of the input set if that has
 * fewer; the patterns that no point gives are then free. */
#include "compile/methods.h"
#include "compile/simplify.h"

struct tabulation {
  const struct wta_circuit *circuit;
  const struct domain *domain;
  const size_t *layers;
  size_t cut;
  GArray *crossing; /* the signals up to the cut that a gate past it reads */
  GArray *outputs;  /* the distinct outputs past the cut */
  bool by_point;
};

static void find_columns(struct tabulation *tab, const bool *is_output) {
  const struct wta_circuit *circuit = tab->circuit;
  g_autofree bool *read = g_new0(bool, circuit->signals);
  for (size_t v = 0; v < circuit->node_count; v++) {
    const struct node *gate = &circuit->nodes[v];
    if (tab->layers[gate->signal] <= tab->cut) continue;
    for (size_t t = 0; t < gate->size; t++) read[gate->terms[t].signal] = true;
  }
  for (signal_id s = 0; s < circuit->signals; s++) {
    const bool past = tab->layers[s] > tab->cut;
    if (past ? is_output[s] : read[s]) g_array_append_val(past ? tab->outputs : tab->crossing, s);
  }
}

/* SIZE_MAX if there are at least that many. */
static size_t power(uint64_t base, size_t exponent) {
  size_t result = 1;
  while (exponent--)
    if (__builtin_mul_overflow(result, base, &result)) return SIZE_MAX;
  return result;
}

static size_t count_points(const struct domain *domain) {
  if (domain->set.kind == WTA_POINTS) return domain->set.points->rows->len;
  return domain->set.kind == WTA_GRID ? power(domain->set.values, domain->inputs) : SIZE_MAX;
}

static void set_point(const struct domain *domain, size_t row, fmpq *values) {
  for (size_t i = 0; i < domain->inputs; i++) {
    if (domain->set.kind == WTA_POINTS) {
      fmpq_set(&values[i], &table_row(domain->set.points, row)->point[i]);
    } else {
      fmpq_set_ui(&values[i], row % domain->set.values, 1);
      row /= domain->set.values;
    }
  }
}

static void evaluate_row(const struct tabulation *tab, size_t row, fmpq *values) {
  if (tab->by_point)
    set_point(tab->domain, row, values);
  else
    for (guint c = 0; c < tab->crossing->len; c++)
      fmpq_set_ui(&values[g_array_index(tab->crossing, signal_id, c)], row >> c & 1, 1);
  for (size_t v = 0; v < tab->circuit->node_count; v++) {
    const struct node *gate = &tab->circuit->nodes[v];
    if (tab->layers[gate->signal] <= (tab->by_point ? 0 : tab->cut)) continue;
    fmpq *value = &values[gate->signal];
    node_sum(value, gate, values);
    fmpq_set_ui(value, fmpq_cmp(value, &gate->constant) >= 0, 1);
  }
}

static bool plan_rows(struct plan *plan, const struct tabulation *tab, size_t rows,
                      struct wta_error *error) {
  const size_t width = tab->crossing->len, outputs = tab->outputs->len;
  const signal_id *crossing = (signal_id *)tab->crossing->data;
  const signal_id *signals = (signal_id *)tab->outputs->data;
  g_autofree uint8_t *bits = g_malloc(rows * width + 1), *labels = g_malloc(rows * outputs + 1);
  fmpq *values = _fmpq_vec_init(tab->circuit->signals);
  bool going = true;
  for (size_t r = 0; going && r < rows; r++) {
    evaluate_row(tab, r, values);
    for (size_t c = 0; c < width; c++) bits[r * width + c] = !fmpq_is_zero(&values[crossing[c]]);
    for (size_t o = 0; o < outputs; o++)
      labels[o * rows + r] = fmpq_is_one(&values[signals[o]]) ? WTA_ON : WTA_OFF;
    going = in_time(plan->budget, error);
  }
  _fmpq_vec_clear(values, tab->circuit->signals);

  const struct patterns patterns = {rows, width, crossing, bits};
  for (size_t o = outputs; going && o-- > 0;)
    going = plan_clauses(plan, &patterns, &labels[o * rows], signals[o], error);
  return going;
}

bool plan_collapse(struct plan *plan, const struct domain *domain, size_t cut,
                   struct wta_error *error) {
  g_autofree size_t *layers = live_layers(plan->source);
  g_autoptr(GArray) crossing = g_array_new(false, false, sizeof(signal_id));
  g_autoptr(GArray) outputs = g_array_new(false, false, sizeof(signal_id));
  struct tabulation tab = {plan->source, domain, layers, cut, crossing, outputs, false};
  find_columns(&tab, plan->wanted);
  if (!outputs->len) return true;

  const size_t points = count_points(domain), patterns = power(2, crossing->len);
  const size_t rows = MIN(points, patterns), columns = (size_t)crossing->len + outputs->len;
  tab.by_point = points <= patterns;
  if (rows <= WTA_MAX_TABULATED_BITS / columns) return plan_rows(plan, &tab, rows, error);
  g_autofree char *size =
      points < patterns ? g_strdup_printf("%zu", rows) : g_strdup_printf("2^%u", crossing->len);
  return REFUSE(error, "that takes a table of %s rows and %zu columns, and the limit is %d entries",
                size, columns, WTA_MAX_TABULATED_BITS);
}
