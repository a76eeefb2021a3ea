/* Canonical circuit text: a node a line, terms on the left and one number on the right. */
#include "io/export.h"

struct writer {
  const struct wta_circuit *circuit;
  char **names; /* of the inputs, then of the nodes */
  GString *line;
};

static void append_signal(const struct writer *writer, signal_id signal) {
  const struct wta_circuit *circuit = writer->circuit;
  const struct node *node = signal_node(circuit, signal);
  g_string_append(writer->line,
                  writer->names[node ? circuit->inputs + (node - circuit->nodes) : signal]);
  if (node && node->kind != NODE_GATE && node->kind != NODE_SUM)
    g_string_append_printf(writer->line, ".%u", signal - node->signal + 1);
}

static void append_sign(GString *line, const fmpq *number, bool first) {
  const bool negative = fmpq_sgn(number) < 0;
  g_string_append(line, first ? (negative ? "-" : "") : (negative ? " - " : " + "));
}

static void append_magnitude(GString *line, const fmpq *number) {
  g_auto(fmpq) magnitude = RATIONAL(0);
  fmpq_abs(&magnitude, number);
  number_append(line, &magnitude);
}

static void append_sum(const struct writer *writer, const struct node *node, const fmpq *bias) {
  for (size_t t = 0; t < node->size; t++) {
    const fmpq *weight = &node->terms[t].weight;
    append_sign(writer->line, weight, t == 0);
    if (!fmpq_is_pm1(weight)) {
      append_magnitude(writer->line, weight);
      g_string_append_c(writer->line, ' ');
    }
    append_signal(writer, node->terms[t].signal);
  }
  if (node->size && fmpq_is_zero(bias)) return;
  append_sign(writer->line, bias, node->size == 0);
  append_magnitude(writer->line, bias);
}

static void append_operands(const struct writer *writer, const struct node *node) {
  for (size_t t = 0; t < node->size; t++) {
    g_string_append(writer->line, t ? ", " : " (");
    append_signal(writer, node->terms[t].signal);
  }
  g_string_append_c(writer->line, ')');
}

static void append_definition(const struct writer *writer, const struct node *node) {
  switch (node->kind) {
  case NODE_GATE:
    append_sum(writer, node, &RATIONAL(0));
    g_string_append(writer->line, " >= ");
    number_append(writer->line, &node->constant);
    break;
  case NODE_SUM: append_sum(writer, node, &node->constant); break;
  case NODE_KWTA:
    g_string_append_printf(writer->line, "kwta %zu", node->k);
    append_operands(writer, node);
    break;
  case NODE_SOFTWTA:
    g_string_append_printf(writer->line,
                           warp_is_named(node->warp) ? "softwta %zu %s" : "softwta %zu \"%s\"",
                           node->k, warp_text(node->warp));
    append_operands(writer, node);
    break;
  }
}

static char **map_names(const struct wta_circuit *circuit) {
  const size_t count = circuit->inputs + circuit->node_count;
  g_autofree const char **names = g_new(const char *, count);
  for (size_t i = 0; i < count; i++)
    names[i] = i < circuit->inputs ? signal_name(circuit, (signal_id)i)
                                   : circuit->nodes[i - circuit->inputs].name;
  return names_map(names, count, TC_KEYWORDS);
}

void wta_circuit_write(const struct wta_circuit *circuit, FILE *stream) {
  g_auto(GStrv) names = map_names(circuit);
  g_autoptr(GString) line = g_string_new("inputs");
  const struct writer writer = {circuit, names, line};
  for (size_t i = 0; i < circuit->inputs; i++) g_string_append_printf(line, " %s", names[i]);
  line_write(line, stream);
  for (size_t v = 0; v < circuit->node_count && !ferror(stream); v++) {
    g_string_append(line, names[circuit->inputs + v]);
    g_string_append(line, " = ");
    append_definition(&writer, &circuit->nodes[v]);
    line_write(line, stream);
  }
  g_string_append(line, "outputs");
  for (size_t o = 0; o < circuit->output_count; o++) {
    g_string_append_c(line, ' ');
    append_signal(&writer, circuit->outputs[o]);
  }
  line_write(line, stream);
}
