/* A combinational Verilog-2001 module on one-bit inputs.
 *
 * Gates and winners are bits. A sum is a signed wire that carries it times its scale, an integer.
 * Every expression is as wide as the bound on its value needs, so nothing overflows. */
#include "io/export.h"

/* Of IEEE 1800, which include those of IEEE 1364, and Icarus Verilog's own three. */
static const char keywords[] =
    "accept_on alias always always_comb always_ff always_latch and assert assign assume automatic "
    "before begin bind bins binsof bit bool break buf bufif0 bufif1 byte case casex casez cell "
    "chandle checker class clocking cmos config const constraint context continue cover covergroup "
    "coverpoint cross deassign default defparam design disable dist do edge else end endcase "
    "endchecker endclass endclocking endconfig endfunction endgenerate endgroup endinterface "
    "endmodule endpackage endprimitive endprogram endproperty endsequence endspecify endtable "
    "endtask enum event eventually expect export extends extern final first_match for force "
    "foreach forever fork forkjoin function generate genvar global highz0 highz1 if iff ifnone "
    "ignore_bins illegal_bins implements implies import incdir include initial inout input inside "
    "instance int integer interconnect interface intersect join join_any join_none large let "
    "liblist library local localparam logic longint macromodule matches medium modport module nand "
    "negedge nettype new nexttime nmos nor noshowcancelled not notif0 notif1 null or output "
    "package "
    "packed parameter pmos posedge primitive priority program property protected pull0 pull1 "
    "pulldown pullup pulsestyle_ondetect pulsestyle_onevent pure rand randc randcase randsequence "
    "rcmos real realtime ref reg reject_on release repeat restrict return rnmos rpmos rtran "
    "rtranif0 rtranif1 s_always s_eventually s_nexttime s_until s_until_with scalared sequence "
    "shortint shortreal showcancelled signed small soft solve specify specparam static string "
    "strong strong0 strong1 struct super supply0 supply1 sync_accept_on sync_reject_on table "
    "tagged "
    "task this throughout time timeprecision timeunit tran tranif0 tranif1 tri tri0 tri1 triand "
    "trior trireg type typedef union unique unique0 unsigned until until_with untyped use uwire "
    "var "
    "vectored virtual void wait wait_order wand weak weak0 weak1 while wildcard wire with within "
    "wone wor wreal xnor xor";

enum { TERMS_A_LINE = 4 };

struct writer {
  const struct wta_circuit *circuit;
  char **names;         /* of the signals, then of the output ports that need one of their own */
  bool *is_port;        /* for each signal */
  fmpz *scales, *bound; /* for each signal: on the magnitude of what its wire carries */
  GString *text;
};

static bool is_sum(const struct wta_circuit *circuit, signal_id signal) {
  return signal >= circuit->inputs && signal_node(circuit, signal)->kind == NODE_SUM;
}

static size_t width_for(const fmpz *bound) { return fmpz_bits(bound) + 1; }

static void append_literal(GString *text, const fmpz *value, size_t width) {
  g_auto(fmpz) magnitude = 0;
  fmpz_abs(&magnitude, value);
  g_string_append_printf(text, "%s%zu'sd", fmpz_sgn(value) < 0 ? "-" : "", width);
  integer_append(text, &magnitude);
}

static void append_product(const struct writer *writer, const fmpz *weight, signal_id signal,
                           size_t width) {
  const bool sum = is_sum(writer->circuit, signal);
  g_string_append_printf(writer->text, sum ? "%s * " : "(%s ? ", writer->names[signal]);
  append_literal(writer->text, weight, width);
  if (!sum) g_string_append_printf(writer->text, " : %zu'sd0)", width);
}

static void append_plus(GString *text, size_t term) {
  if (term) g_string_append(text, term % TERMS_A_LINE ? " + " : "\n      + ");
}

static void start_bit(const struct writer *writer, signal_id signal) {
  g_string_append_printf(writer->text, "  %s %s = ", writer->is_port[signal] ? "assign" : "wire",
                         writer->names[signal]);
}

static void append_linear(const struct writer *writer, const struct node *node) {
  g_auto(integer_node) integer = integer_node_of(node, writer->scales);
  g_auto(fmpz) bound = 0, magnitude = 0;
  fmpz_abs(&bound, &integer.constant);
  for (size_t t = 0; t < node->size; t++) {
    fmpz_abs(&magnitude, &integer.weights[t]);
    fmpz_addmul(&bound, &magnitude, &writer->bound[node->terms[t].signal]);
  }
  const size_t width = width_for(&bound);
  if (node->kind == NODE_SUM) {
    if (!fmpz_is_zero(&bound)) fmpz_set(&writer->bound[node->signal], &bound);
    fmpz_set(&writer->scales[node->signal], &integer.scale);
    g_string_append_printf(writer->text, "  wire signed [%zu:0] %s = ", width - 1,
                           writer->names[node->signal]);
  } else {
    start_bit(writer, node->signal);
  }
  for (size_t t = 0; t < node->size; t++) {
    append_plus(writer->text, t);
    append_product(writer, &integer.weights[t], node->terms[t].signal, width);
  }
  if (!node->size) append_literal(writer->text, &(fmpz){0}, width);
  g_string_append(writer->text, node->kind == NODE_SUM ? " + " : " >= ");
  append_literal(writer->text, &integer.constant, width);
  g_string_append_c(writer->text, ';');
}

/* The operands on one scale. Each is named for its winner's bit and a $, which no other name has.
 */
static void write_operands(const struct writer *writer, const struct node *node, FILE *stream) {
  g_auto(integer_node) integer = integer_node_of(node, writer->scales);
  g_auto(fmpz) bound = 0;
  for (size_t i = 0; i < node->size; i++) {
    fmpz_mul(&bound, &integer.weights[i], &writer->bound[node->terms[i].signal]);
    g_string_append_printf(writer->text, "  wire signed [%zu:0] %s$ = ", width_for(&bound) - 1,
                           writer->names[node->signal + i]);
    append_product(writer, &integer.weights[i], node->terms[i].signal, width_for(&bound));
    line_write(g_string_append_c(writer->text, ';'), stream);
  }
}

static void append_winner(const struct writer *writer, const struct node *node, size_t i) {
  char *const *names = writer->names + node->signal;
  start_bit(writer, node->signal + (signal_id)i);
  g_string_append(writer->text, "32'd0");
  for (size_t j = 0, terms = 1; j < node->size; j++) {
    if (j == i) continue;
    append_plus(writer->text, terms++);
    g_string_append_printf(writer->text, "(%s$ > %s$)", names[j], names[i]);
  }
  g_string_append_printf(writer->text, " < 32'd%zu;", node->k);
}

static void write_node(const struct writer *writer, const struct node *node, const bool *wanted,
                       FILE *stream) {
  if (node->kind != NODE_KWTA) {
    append_linear(writer, node);
    line_write(writer->text, stream);
    return;
  }
  write_operands(writer, node, stream);
  for (size_t i = 0; i < node->size; i++) {
    if (!wanted[node->signal + i]) continue;
    append_winner(writer, node, i);
    line_write(writer->text, stream);
  }
}

/* A signal is its own port, unless it is an input or an earlier output. Those go to `copies`. */
static void write_ports(const struct writer *writer, GString *copies, FILE *stream) {
  const struct wta_circuit *circuit = writer->circuit;
  fputs("module circuit (\n", stream);
  for (size_t i = 0; i < circuit->inputs; i++) {
    writer->is_port[i] = true;
    fprintf(stream, "    input wire %s,\n", writer->names[i]);
  }
  for (size_t o = 0; o < circuit->output_count; o++) {
    const signal_id signal = circuit->outputs[o];
    const char *port = writer->names[writer->is_port[signal] ? circuit->signals + o : signal];
    if (writer->is_port[signal])
      g_string_append_printf(copies, "  assign %s = %s;\n", port, writer->names[signal]);
    writer->is_port[signal] = true;
    fprintf(stream, "    output wire %s%s\n", port, o + 1 < circuit->output_count ? "," : "");
  }
  fputs(");\n", stream);
}

static bool require_bits(const struct wta_circuit *circuit, struct wta_error *error) {
  for (size_t v = 0; v < circuit->node_count; v++)
    if (circuit->nodes[v].kind == NODE_SOFTWTA)
      return REFUSE(error,
                    "'%.60s' is a soft-WTA gate, and Verilog export needs gates that give bits",
                    circuit->nodes[v].name);
  for (size_t o = 0; o < circuit->output_count; o++)
    if (is_sum(circuit, circuit->outputs[o]))
      return REFUSE(error,
                    "output '%.60s' is a sum, and Verilog export needs outputs that are bits",
                    wta_circuit_output_name(circuit, o));
  return circuit_require_feedforward(circuit, error);
}

bool wta_circuit_write_verilog(const struct wta_circuit *circuit, FILE *stream,
                               struct wta_error *error) {
  if (!require_bits(circuit, error)) return false;
  g_autofree bool *wanted = signals_to_export(circuit, error);
  if (!wanted) return false;
  const size_t signals = circuit->signals;
  g_auto(GStrv) names = export_names(circuit, is_identifier, keywords);
  g_autofree bool *is_port = g_new0(bool, signals + 1);
  g_autoptr(GString) text = g_string_new(NULL), copies = g_string_new(NULL);
  fmpz *numbers = _fmpz_vec_init(2 * signals + 1);
  for (size_t s = 0; s < 2 * signals; s++) fmpz_one(&numbers[s]);
  const struct writer writer = {circuit, names, is_port, numbers, numbers + signals, text};

  write_ports(&writer, copies, stream);
  for (size_t v = 0; v < circuit->node_count && !ferror(stream); v++)
    write_node(&writer, &circuit->nodes[v], wanted, stream);
  fprintf(stream, "%sendmodule\n", copies->str);
  _fmpz_vec_clear(numbers, 2 * signals + 1);
  return true;
}
