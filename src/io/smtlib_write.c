/* A circuit as SMT-LIB 2 assertions in linear real arithmetic. Gates and winners are Bool, and
 * everything else is Real. There is no (check-sat), so that a question can be appended. */
#include "io/export.h"

/* The reserved words, and the symbols of the core and arithmetic theories, that are identifiers. */
static const char keywords[] =
    "_ BINARY DECIMAL HEXADECIMAL NUMERAL STRING abs and as assert distinct div divisible echo "
    "exists exit false forall iff implies is_int ite lambda let match mod not or par pop push rem "
    "reset to_int to_real true xor";

struct writer {
  const struct wta_circuit *circuit;
  char **names;
  GString *text;
};

static bool is_bit(const struct wta_circuit *circuit, signal_id signal) {
  const struct node *node = signal_node(circuit, signal);
  return node && (node->kind == NODE_GATE || node->kind == NODE_KWTA);
}

static void append_real(GString *text, const fmpq *value) {
  const bool negative = fmpq_sgn(value) < 0, fraction = !fmpz_is_one(&value->den);
  g_auto(fmpz) magnitude = 0;
  fmpz_abs(&magnitude, &value->num);
  if (negative) g_string_append(text, "(- ");
  if (fraction) g_string_append(text, "(/ ");
  integer_append(text, &magnitude);
  if (fraction) integer_append(g_string_append_c(text, ' '), &value->den);
  g_string_append_len(text, "))", negative + fraction);
}

static void append_term(const struct writer *writer, const struct term *term) {
  const char *name = writer->names[term->signal];
  if (is_bit(writer->circuit, term->signal)) {
    g_string_append_printf(writer->text, "(ite %s ", name);
    append_real(writer->text, &term->weight);
    g_string_append(writer->text, " 0)");
  } else if (fmpq_is_one(&term->weight)) {
    g_string_append(writer->text, name);
  } else {
    append_real(g_string_append(writer->text, "(* "), &term->weight);
    g_string_append_printf(writer->text, " %s)", name);
  }
}

/* SMT-LIB's + takes two arguments or more. */
static void append_sum(const struct writer *writer, const struct node *node, const fmpq *bias) {
  const bool with_bias = !node->size || !fmpq_is_zero(bias), several = node->size + with_bias > 1;
  if (several) g_string_append(writer->text, "(+ ");
  for (size_t t = 0; t < node->size; t++) {
    append_term(writer, &node->terms[t]);
    if (t + 1 < node->size + with_bias) g_string_append_c(writer->text, ' ');
  }
  if (with_bias) append_real(writer->text, bias);
  if (several) g_string_append_c(writer->text, ')');
}

/* How many operands j have `relation` to operand i. */
static void append_count(const struct writer *writer, const struct node *node, size_t i,
                         const char *relation) {
  g_string_append(writer->text, "(+ 0");
  for (size_t j = 0; j < node->size; j++) {
    g_string_append_printf(writer->text, " (ite (%s ", relation);
    append_term(writer, &node->terms[j]);
    g_string_append_c(writer->text, ' ');
    append_term(writer, &node->terms[i]);
    g_string_append(writer->text, ") 1 0)");
  }
  g_string_append_c(writer->text, ')');
}

/* The warp as a staircase in the rank, which is linear whatever the warp. No name has a dot. */
static void append_soft(const struct writer *writer, const struct node *node, size_t i) {
  g_auto(fmpq) below = RATIONAL(0), value = RATIONAL(0);
  g_string_append(writer->text, "(let ((own.rank ");
  append_count(writer, node, i, "<=");
  g_string_append(writer->text, ")) (+ 0");
  for (size_t rank = node->size / 2 + 1; !fmpq_is_one(&below); rank++) {
    warp_at_rank(&value, node->warp, rank, node->size, node->k);
    fmpq_sub(&below, &value, &below);
    g_string_append_printf(writer->text, " (ite (>= own.rank %zu) ", rank);
    append_real(writer->text, &below);
    g_string_append(writer->text, " 0)");
    fmpq_swap(&below, &value);
  }
  g_string_append(writer->text, "))");
}

static void append_value(const struct writer *writer, const struct node *node, size_t i) {
  switch (node->kind) {
  case NODE_GATE:
    g_string_append(writer->text, "(>= ");
    append_sum(writer, node, &RATIONAL(0));
    append_real(g_string_append_c(writer->text, ' '), &node->constant);
    g_string_append_c(writer->text, ')');
    break;
  case NODE_SUM: append_sum(writer, node, &node->constant); break;
  case NODE_KWTA:
    g_string_append(writer->text, "(< ");
    append_count(writer, node, i, ">");
    g_string_append_printf(writer->text, " %zu)", node->k);
    break;
  case NODE_SOFTWTA: append_soft(writer, node, i); break;
  }
}

bool wta_circuit_write_smtlib(const struct wta_circuit *circuit, FILE *stream,
                              struct wta_error *error) {
  if (!circuit_require_feedforward(circuit, error)) return false;
  g_autofree bool *wanted = signals_to_export(circuit, error);
  if (!wanted) return false;
  g_auto(GStrv) names = export_names(circuit, is_identifier, keywords);
  g_autoptr(GString) text = g_string_new(NULL);
  const struct writer writer = {circuit, names, text};

  fputs("(set-logic QF_LRA)\n", stream);
  for (signal_id s = 0; s < circuit->signals && !ferror(stream); s++) {
    const struct node *node = signal_node(circuit, s);
    if (node && !wanted[s]) continue;
    g_string_printf(text, "(declare-const %s %s)", names[s], is_bit(circuit, s) ? "Bool" : "Real");
    if (node) {
      g_string_append_printf(text, "\n(assert (= %s ", names[s]);
      append_value(&writer, node, s - node->signal);
      g_string_append(text, "))");
    }
    line_write(text, stream);
  }
  fputs("; outputs:", stream);
  for (size_t o = 0; o < circuit->output_count; o++)
    fprintf(stream, " %s", names[circuit->outputs[o]]);
  fputc('\n', stream);
  return true;
}
