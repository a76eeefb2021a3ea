#include "search/proof.h"

#include "search/point.h"
#include "search/recorder.h"
#include "search/spell.h"

static void table_print(const struct wta_table *table, GString *text) {
  g_string_append_printf(text, "table %zu %zu %u\n", table->inputs, table->outputs,
                         table->rows->len);
  for (size_t r = 0; r < table->rows->len; r++) {
    const struct row *row = table_row(table, r);
    g_string_append(text, "row");
    for (size_t i = 0; i < table->inputs; i++) put_rational(text, &row->point[i]);
    g_string_append_c(text, ' ');
    for (size_t o = 0; o < table->outputs; o++) g_string_append_c(text, "01-"[row->labels[o]]);
    g_string_append_c(text, '\n');
  }
}

void statement_print(const struct wta_problem *problem, GString *text) {
  if (problem->table) {
    table_print(problem->table, text);
  } else {
    g_string_append_printf(text, "wta %zu %zu %s ", problem->n, problem->k,
                           wta_ties_name(problem->ties));
    if (problem->inputs.kind == WTA_GRID)
      g_string_append_printf(text, "grid %" G_GUINT64_FORMAT "\n", problem->inputs.values);
    else
      g_string_append(text, problem->inputs.kind == WTA_BOX ? "box\n" : "reals\n");
  }
  if (problem->depth) g_string_append_printf(text, "depth %zu\n", problem->depth);
  if (problem->layered) g_string_append(text, "layered\n");
}

static void circuit_print(const struct wta_circuit *circuit, GString *text) {
  for (size_t g = 0; g < circuit->node_count; g++) {
    const struct node *gate = &circuit->nodes[g];
    g_string_append(text, "gate");
    for (size_t signal = 0, t = 0; signal < circuit->inputs + g; signal++) {
      const bool read = t < gate->size && gate->terms[t].signal == signal;
      put_rational(text, read ? &gate->terms[t++].weight : &RATIONAL(0));
    }
    put_rational(g_string_append(text, " >="), &gate->constant);
    g_string_append_c(text, '\n');
  }
  g_string_append(text, "outputs");
  for (size_t o = 0; o < circuit->output_count; o++)
    put_integer(text, (int64_t)(circuit->outputs[o] - circuit->inputs + 1));
  g_string_append_c(text, '\n');
}

struct writer {
  struct tree *tree;
  const struct store *store;
  size_t gates;
  GString *text; /* not yet in the stream */
  FILE *stream;
  struct wta_error *error;
  GArray *points; /* those declared on the way to this cube */
};

static void flush(struct writer *writer) {
  fwrite(writer->text->str, 1, writer->text->len, writer->stream);
  g_string_truncate(writer->text, 0);
}

static uint32_t declare_point(struct writer *writer, uint32_t number) {
  for (uint32_t i = 0; i < writer->points->len; i++)
    if (g_array_index(writer->points, uint32_t, i) == number) return i + 1;
  struct point point;
  point_load(&point, writer->tree->question, number);
  point_print(&point, writer->tree->question, writer->text);
  point_clear(&point);
  return g_array_append_val(writer->points, number)->len;
}

static void declare(struct writer *writer, const char *rule, struct atom atom) {
  uint32_t points[2] = {0};
  for (size_t i = 0; i < atom_points(atom); i++)
    points[i] = declare_point(writer, i ? atom.b : atom.a);
  g_string_append_printf(writer->text, "%s ", rule);
  atom_print(atom, points, writer->text);
}

static bool write_cube(struct writer *writer, const struct cube *cube) {
  if (cube->refuted) {
    flush(writer);
    return store_copy_refutation(writer->store, cube, writer->stream, writer->error);
  }
  if (!cube->halves[0]) return FAULT(writer->error, "a cube of the proof is not refuted");
  const guint outer = writer->points->len;
  declare(writer, "split", cube->halves[0]->literal.atom);
  const bool written = write_cube(writer, cube->halves[0]) && write_cube(writer, cube->halves[1]);
  g_array_set_size(writer->points, outer);
  return written;
}

static bool write_case(struct writer *writer, struct case_node *node) {
  if (node->outcome == OUTCOME_REFUTED) {
    for (size_t i = 0; i < node->symmetries->len; i++) {
      const struct atom atom = g_array_index(node->symmetries, struct literal, i).atom;
      declare(writer, atom.kind == ATOM_SIGN ? "polarity" : "symmetry", atom);
    }
    return write_cube(writer, node->root);
  }
  struct case_node *children[MAX_STEPS];
  const size_t count = node_children(writer->tree, node, writer->gates, children);
  for (size_t i = 0; i < count; i++) {
    step_print(children[i]->step, g_string_append(writer->text, "case "));
    g_string_append_c(writer->text, '\n');
    if (!write_case(writer, children[i])) return false;
  }
  g_string_append(writer->text, "end\n");
  return true;
}

bool proof_write(struct tree *tree, const struct store *store, size_t gates,
                 const struct wta_circuit *circuit, FILE *stream, struct wta_error *error) {
  const struct question *question = tree->question;
  g_autoptr(GString) text = g_string_new("wta-proof 1\n");
  statement_print(question->problem, text);
  g_string_append_printf(text, "needs %zu\n", gates + 1);
  if (circuit) circuit_print(circuit, text);
  for (size_t o = 0; o < question->outputs; o++)
    if (!has(question->wanted, o)) g_string_append_printf(text, "without %zu\n", o + 1);
  if (question->decision_list) g_string_append(text, "list\n");

  g_autoptr(GArray) points = g_array_new(false, false, sizeof(uint32_t));
  struct writer writer = {tree, store, gates, text, stream, error, points};
  if (!write_case(&writer, tree->root)) return false;
  g_string_append(text, "qed\n");
  flush(&writer);
  return true;
}
