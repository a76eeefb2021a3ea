/* A circuit as a Graphviz graph. Vertices are named for their signals, so users' names appear only
 * inside labels. */
#include "wta/pictures.h"

#include "model/circuit.h"
#include "model/number.h"
#include "pictures/label.h"

#include <flint/arf.h>

enum { LONGEST_LABEL = 40, LONGEST_NUMBER = 16 };

static const char PAIR_FILL[] = "#cfe3f5", OUTPUT_FILL[] = "#cdebd3", SURPLUS_FILL[] = "#fbe3b5",
                  COMPETITION_FILL[] = "#e4d7f2", PLAIN_FILL[] = "#f2f2f2";

struct drawing {
  const struct wta_circuit *circuit;
  FILE *stream;
  struct wta_coverage *coverage; /* NULL unless the replay passes */
  GHashTable *pairs;             /* from a pair gate's name to i n + j, which is never 0 */
  size_t *output;                /* by signal: an output that it is, from 1; or 0 */
};

static void put_text(FILE *stream, const char *text) {
  g_autofree char *label = label_of(text, LONGEST_LABEL);
  for (const char *at = label; *at; at++) {
    if (*at == '\\') fputc('\\', stream);
    fputc(*at, stream);
  }
}

/* Exactly, unless that is too long to read. */
static void put_number(FILE *stream, const fmpq *number) {
  g_autoptr(GString) text = g_string_new(NULL);
  number_append(text, number);
  if (text->len <= LONGEST_NUMBER) {
    fputs(text->str, stream);
    return;
  }
  arf_t rounded;
  arf_init(rounded);
  arf_set_fmpz(rounded, fmpq_numref(number));
  arf_div_fmpz(rounded, rounded, fmpq_denref(number), 32, ARF_RND_NEAR);
  char *digits = arf_get_str(rounded, 3);
  fprintf(stream, "≈%s", digits);
  flint_free(digits);
  arf_clear(rounded);
}

/* The replay for the k that the circuit shows on one input, if it passes. */
static struct wta_coverage *find_roles(const struct wta_circuit *circuit) {
  const size_t n = circuit->inputs;
  if (n != circuit->output_count || !circuit_require_threshold(circuit, NULL)) return NULL;
  struct wta_problem problem = {.n = n, .ties = WTA_TIES_ALL, .inputs.kind = WTA_BOX};
  fmpq *values = _fmpq_vec_init(circuit->signals);
  for (size_t i = 0; i < n; i++) fmpq_set_ui(&values[i], i, n);
  circuit_eval(circuit, values);
  for (size_t o = 0; o < n; o++) problem.k += fmpq_is_one(&values[circuit->outputs[o]]);
  _fmpq_vec_clear(values, circuit->signals);

  struct wta_coverage *coverage =
      wta_coverage_replay(circuit, &problem, WTA_STOP_AT_FAILURE, NULL, NULL);
  if (coverage && coverage->failure) g_clear_pointer(&coverage, wta_coverage_free);
  return coverage;
}

static GHashTable *index_pairs(const struct wta_coverage *coverage) {
  GHashTable *pairs = g_hash_table_new(g_str_hash, g_str_equal);
  for (size_t j = 0; coverage && j < coverage->n; j++) {
    for (size_t i = 0; i < j; i++) {
      const struct wta_pair *pair = wta_coverage_pair(coverage, i, j);
      void *place = GSIZE_TO_POINTER(i * coverage->n + j);
      g_hash_table_insert(pairs, (void *)pair->gate, place);
      if (pair->tie_gate) g_hash_table_insert(pairs, (void *)pair->tie_gate, place);
    }
  }
  return pairs;
}

/* Writes the gate's role as further lines of its label, and returns its colour. */
static const char *put_role(const struct drawing *drawing, const struct node *gate) {
  const struct wta_circuit *circuit = drawing->circuit;
  const size_t output = drawing->output[gate->signal], n = circuit->inputs;
  if (!drawing->coverage) return output ? OUTPUT_FILL : PLAIN_FILL;
  const size_t pair = GPOINTER_TO_SIZE(g_hash_table_lookup(drawing->pairs, gate->name));
  if (pair) {
    fputs("\\npair ", drawing->stream);
    put_text(drawing->stream, wta_circuit_input_name(circuit, pair / n));
    fputs(", ", drawing->stream);
    put_text(drawing->stream, wta_circuit_input_name(circuit, pair % n));
  }
  if (output) {
    fputs("\\n", drawing->stream);
    put_text(drawing->stream, wta_circuit_input_name(circuit, output - 1));
    fputs(" wins", drawing->stream);
  }
  if (!pair && !output) fputs("\\nsurplus", drawing->stream);
  return output ? OUTPUT_FILL : pair ? PAIR_FILL : SURPLUS_FILL;
}

static bool is_competitive(const struct node *node) {
  return node && (node->kind == NODE_KWTA || node->kind == NODE_SOFTWTA);
}

static void draw_node(const struct drawing *drawing, const struct node *node) {
  FILE *stream = drawing->stream;
  const char *fill = COMPETITION_FILL;
  fprintf(stream, "  s%u [label=\"", node->signal);
  put_text(stream, node->name);
  switch (node->kind) {
  case NODE_GATE:
    fputs(":  Σ ≥ ", stream);
    put_number(stream, &node->constant);
    fill = put_role(drawing, node);
    break;
  case NODE_SUM:
    fputs("\\nΣ, bias ", stream);
    put_number(stream, &node->constant);
    fill = "white";
    break;
  case NODE_KWTA: fprintf(stream, "\\n%zu-WTA of %zu", node->k, node->size); break;
  case NODE_SOFTWTA:
    fprintf(stream, "\\nsoft WTA of %zu, k = %zu\\n", node->size, node->k);
    put_text(stream, warp_text(node->warp));
    break;
  }
  const char *shape = is_competitive(node) ? "octagon" : node->kind == NODE_SUM ? "ellipse" : "box";
  fprintf(stream, "\", shape=%s, fillcolor=\"%s\"];\n", shape, fill);
}

/* The arrow's label is left open, for more text. Out of a competitive node it names the signal. */
static void open_arrow(const struct drawing *drawing, signal_id from, char kind, size_t to,
                       const fmpq *weight) {
  const struct node *source = signal_node(drawing->circuit, from);
  const bool named = is_competitive(source), weighted = !fmpq_is_pm1(weight);
  FILE *stream = drawing->stream;
  fprintf(stream, "  s%u -> %c%zu [", source ? source->signal : from, kind, to);
  if (fmpq_sgn(weight) < 0)
    fputs("color=\"#c0392b\", fontcolor=\"#c0392b\", arrowhead=odot, ", stream);
  fputs("label=\"", stream);
  if (weighted) put_number(stream, weight);
  if (weighted && named) fputc(' ', stream);
  if (named) put_text(stream, signal_name(drawing->circuit, from));
}

static void draw_wires(const struct drawing *drawing, const struct node *node) {
  for (size_t t = 0; t < node->size; t++) {
    const struct term *term = &node->terms[t];
    open_arrow(drawing, term->signal, 's', node->signal, &term->weight);
    if (is_competitive(node)) fprintf(drawing->stream, " #%zu", t + 1);
    fputc('"', drawing->stream);
    if (term->signal >= node->signal) fputs(", style=dashed, constraint=false", drawing->stream);
    fputs("];\n", drawing->stream);
  }
}

static void draw_inputs(const struct drawing *drawing) {
  fputs("  {\n    rank=source;\n", drawing->stream);
  for (size_t i = 0; i < drawing->circuit->inputs; i++) {
    fprintf(drawing->stream, "    s%zu [label=\"", i);
    put_text(drawing->stream, wta_circuit_input_name(drawing->circuit, i));
    fputs("\", shape=ellipse, width=0.5, fillcolor=\"#444444\", fontcolor=white];\n",
          drawing->stream);
  }
  fputs("  }\n", drawing->stream);
}

static void draw_outputs(const struct drawing *drawing) {
  const struct wta_circuit *circuit = drawing->circuit;
  fputs("  {\n    rank=sink;\n", drawing->stream);
  for (size_t o = 0; o < circuit->output_count; o++)
    fprintf(drawing->stream,
            "    o%zu [label=\"output %zu\", shape=none, height=0, style=solid];\n", o, o + 1);
  fputs("  }\n", drawing->stream);
  for (size_t o = 0; o < circuit->output_count; o++) {
    open_arrow(drawing, circuit->outputs[o], 'o', o, &RATIONAL(1));
    fputs("\", weight=8];\n", drawing->stream);
  }
}

static void draw_frame(const struct drawing *drawing) {
  fputs("digraph circuit {\n"
        "  graph [rankdir=LR, ranksep=0.7, nodesep=0.2, fontname=Helvetica, fontsize=10];\n"
        "  node [style=filled, color=\"#444444\", fontname=Helvetica, fontsize=12];\n"
        "  edge [color=\"#555555\", arrowsize=0.7, fontname=Helvetica, fontsize=10];\n"
        "  label=\"\\nA wire without a number has weight 1, or -1 if it is red and ends in a ring.",
        drawing->stream);
  if (drawing->circuit->recurrent) fputs("\\nA dashed wire feeds back.", drawing->stream);
  if (drawing->coverage)
    fprintf(drawing->stream,
            "\\nRoles are from the replay of Theorem 1 with k = %zu, which does not show that the "
            "circuit is correct.",
            drawing->coverage->k);
  fputs("\";\n", drawing->stream);
}

void wta_circuit_write_dot(const struct wta_circuit *circuit, FILE *stream) {
  struct wta_coverage *coverage = find_roles(circuit);
  g_autoptr(GHashTable) pairs = index_pairs(coverage);
  g_autofree size_t *output = g_new0(size_t, circuit->signals);
  for (size_t o = 0; o < circuit->output_count; o++) output[circuit->outputs[o]] = o + 1;
  const struct drawing drawing = {circuit, stream, coverage, pairs, output};
  draw_frame(&drawing);
  draw_inputs(&drawing);
  for (size_t v = 0; v < circuit->node_count; v++) draw_node(&drawing, &circuit->nodes[v]);
  for (size_t v = 0; v < circuit->node_count && !ferror(stream); v++)
    draw_wires(&drawing, &circuit->nodes[v]);
  draw_outputs(&drawing);
  fputs("}\n", stream);
  wta_coverage_free(coverage);
}
