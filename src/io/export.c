#include "io/export.h"

#include "wta/limits.h"

void line_write(GString *line, FILE *stream) {
  g_string_append_c(line, '\n');
  fwrite(line->str, 1, line->len, stream);
  g_string_truncate(line, 0);
}

struct integer_node integer_node_of(const struct node *node, const fmpz *scales) {
  const size_t size = node->size;
  fmpq *numbers = _fmpq_vec_init(size + 1);
  for (size_t t = 0; t < size; t++)
    fmpq_div_fmpz(&numbers[t], &node->terms[t].weight,
                  scales ? &scales[node->terms[t].signal] : &(fmpz){1});
  fmpq_set(&numbers[size], &node->constant);
  struct integer_node integer = {.size = size, .weights = _fmpz_vec_init(size + 1)};
  _fmpq_vec_get_fmpz_vec_fmpz(integer.weights, &integer.scale, numbers, size + 1);
  fmpz_swap(&integer.constant, &integer.weights[size]);
  _fmpq_vec_clear(numbers, size + 1);
  return integer;
}

void integer_node_clear(struct integer_node *integer) {
  _fmpz_vec_clear(integer->weights, integer->size + 1);
  fmpz_clear(&integer->constant);
  fmpz_clear(&integer->scale);
}

bool *signals_to_export(const struct wta_circuit *circuit, struct wta_error *error) {
  g_autofree bool *wanted = g_new0(bool, circuit->signals + 1);
  for (size_t o = 0; o < circuit->output_count; o++) wanted[circuit->outputs[o]] = true;
  size_t comparisons = 0;
  for (size_t v = circuit->node_count; v-- > 0;) {
    const struct node *node = &circuit->nodes[v];
    for (size_t t = 0; t < node->size; t++) wanted[node->terms[t].signal] = true;
    if (node->kind == NODE_GATE || node->kind == NODE_SUM)
      wanted[node->signal] = true;
    else
      for (size_t i = 0; i < node->size; i++) comparisons += wanted[node->signal + i] * node->size;
  }
  if (comparisons <= WTA_MAX_COMPARISONS) return g_steal_pointer(&wanted);
  error_set(error, WTA_ERROR_INPUT, "the competitive nodes take %zu comparisons; the limit is %d",
            comparisons, WTA_MAX_COMPARISONS);
  return NULL;
}

char **export_names(const struct wta_circuit *circuit, bool (*fit)(const char *),
                    const char *keywords) {
  const size_t count = circuit->signals + circuit->output_count;
  g_autofree const char **names = g_new(const char *, count + 1);
  for (signal_id s = 0; s < count; s++)
    names[s] =
        signal_name(circuit, s < circuit->signals ? s : circuit->outputs[s - circuit->signals]);
  return names_map_where(fit, names, count, keywords);
}
