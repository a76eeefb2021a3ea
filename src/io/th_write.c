/* The .th format wants integers, and a buffer before each output. The buffer takes the name of its
 * gate, and the gate another, which th_read.c undoes. */
#include "io/export.h"

static bool is_word(const char *name) { return *name && !strpbrk(name, " \t\n\v\f\r"); }

/* Names for the signals, then for the buffers. */
static char **name_all(const struct wta_circuit *circuit) {
  char **mapped = export_names(circuit, is_word, "CONST1");
  for (size_t o = circuit->output_count; o-- > 0;) {
    char **gate = &mapped[circuit->outputs[o]], **buffer = &mapped[circuit->signals + o];
    if (circuit->outputs[o] < circuit->inputs) continue;
    char *swapped = *gate;
    *gate = *buffer;
    *buffer = swapped;
  }
  return mapped;
}

static void write_list(const char *keyword, char *const *names, size_t count, FILE *stream) {
  fputs(keyword, stream);
  for (size_t i = 0; i < count; i++) fprintf(stream, " %s", names[i]);
  fputc('\n', stream);
}

static void append_gate(GString *text, const struct node *gate, char *const *names) {
  g_auto(integer_node) integer = integer_node_of(gate, NULL);
  g_string_append(text, gate->size ? ".threshold " : ".threshold CONST1 ");
  for (size_t t = 0; t < gate->size; t++)
    g_string_append_c(g_string_append(text, names[gate->terms[t].signal]), ' ');
  g_string_append_c(g_string_append(text, names[gate->signal]), '\n');
  if (!gate->size) g_string_append(text, "0 ");
  for (size_t t = 0; t < gate->size; t++) {
    integer_append(text, &integer.weights[t]);
    g_string_append_c(text, ' ');
  }
  integer_append(text, &integer.constant);
}

bool wta_circuit_write_th(const struct wta_circuit *circuit, FILE *stream,
                          struct wta_error *error) {
  if (!circuit_require_feedforward(circuit, error)) return false;
  for (size_t v = 0; v < circuit->node_count; v++)
    if (circuit->nodes[v].kind != NODE_GATE)
      return REFUSE(error, "'%.60s' is not a threshold gate, and .th holds nothing else",
                    circuit->nodes[v].name);

  g_auto(GStrv) names = name_all(circuit);
  char *const *buffers = names + circuit->signals;
  fputs("Threshold network written by wta\n.model circuit\n", stream);
  write_list(".input", names, circuit->inputs, stream);
  write_list(".output", buffers, circuit->output_count, stream);
  for (size_t o = 0; o < circuit->output_count; o++)
    fprintf(stream, ".threshold %s %s\n1 1\n", names[circuit->outputs[o]], buffers[o]);
  g_autoptr(GString) text = g_string_new(NULL);
  for (size_t v = 0; v < circuit->node_count && !ferror(stream); v++) {
    append_gate(text, &circuit->nodes[v], names);
    line_write(text, stream);
  }
  fputs(".end\n", stream);
  return true;
}
