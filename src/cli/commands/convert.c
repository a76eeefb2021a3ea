#include "files.h"
#include "table_options.h"

#include <wta/output.h>
#include <wta/pictures.h>

static bool write_tc(const struct wta_circuit *circuit, FILE *stream, struct wta_error *error) {
  (void)error;
  wta_circuit_write(circuit, stream);
  return true;
}

static bool write_dot(const struct wta_circuit *circuit, FILE *stream, struct wta_error *error) {
  (void)error;
  wta_circuit_write_dot(circuit, stream);
  return true;
}

static bool write_csv(const struct wta_circuit *circuit, FILE *stream, struct wta_error *error) {
  g_autoptr(wta_table) table = wta_circuit_tabulate(circuit, error);
  if (table) wta_table_write(table, stream);
  return table;
}

static const struct format {
  const char *name, *extension;
  bool (*write)(const struct wta_circuit *circuit, FILE *stream, struct wta_error *error);
} formats[] = {
    {"tc", "tc", write_tc},
    {"th", "th", wta_circuit_write_th},
    {"verilog", "v", wta_circuit_write_verilog},
    {"smtlib", "smt2", wta_circuit_write_smtlib},
    {"dot", "dot", write_dot},
    {"csv", "csv", write_csv},
};
#define FORMAT_NAMES "tc, th, verilog, smtlib, dot or csv"

static char *to;

static const GOptionEntry options[] = {
    {"to", 0, 0, G_OPTION_ARG_STRING, &to, FORMAT_NAMES " (default: as -o's extension)", "FORMAT"},
    G_OPTION_ENTRY_NULL,
};

static const struct format *format_wanted(const char *output) {
  const char *dot = output ? strrchr(output, '.') : NULL, *name = to ? to : dot ? dot + 1 : "";
  for (size_t f = 0; f < G_N_ELEMENTS(formats); f++)
    if (g_ascii_strcasecmp(name, formats[f].name) == 0 ||
        g_ascii_strcasecmp(name, formats[f].extension) == 0)
      return &formats[f];
  if (to)
    report_usage("--to: '%s' is not a format; write " FORMAT_NAMES, to);
  else if (dot)
    report_usage(
        "the extension of '%s' is of no format that wta writes; add --to with " FORMAT_NAMES,
        output);
  else
    report_usage("the format is missing; add --to with " FORMAT_NAMES);
  return NULL;
}

static enum exit_code load(const struct invocation *invocation, const struct format *format,
                           struct wta_circuit **circuit, struct wta_table **table) {
  const char *path = invocation->files[0];
  if (!path == !table_is_given())
    return report_usage(
        "give one thing to convert: a file, or a table by --table, --hex or --binary");
  if (!path) return table_from_options(invocation, table);
  const unsigned flags = format->write == write_dot ? WTA_ALLOW_CYCLES | WTA_PREFER_FEEDFORWARD : 0;
  struct wta_error error;
  return wta_file_read(path, flags, table_columns(), circuit, table, &error) ? EXIT_YES
                                                                             : report_error(&error);
}

static enum exit_code run(const struct invocation *invocation) {
  const struct format *format = format_wanted(invocation->output);
  g_autoptr(wta_circuit) circuit = NULL;
  g_autoptr(wta_table) table = NULL;
  if (!format || load(invocation, format, &circuit, &table) != EXIT_YES) return EXIT_BAD_INPUT;
  if (table && format->write != write_csv)
    return report_usage(
        "a table converts only to csv; 'wta search --table' finds a circuit for it");

  struct wta_error error;
  struct wta_output *output =
      wta_output_open(invocation->output ? invocation->output : "-", &error);
  if (!output) return report_error(&error);
  if (table) {
    wta_table_write(table, wta_output_stream(output));
  } else if (!format->write(circuit, wta_output_stream(output), &error)) {
    wta_output_abandon(output);
    return report_error(&error);
  }
  return wta_output_commit(output, &error) ? EXIT_YES : report_error(&error);
}

const struct command convert_command = {
    .name = "convert",
    .usage = "[FILE]",
    .summary = "Write a circuit or a table in another format",
    .details =
        "FILE is a circuit (.tc, .th) or a table (CSV, PLA, .truth). csv lists a table, or what a\n"
        "circuit gives on all inputs of 0 and 1. th and verilog are for such inputs too.\n\n"
        "Examples:\n"
        "  wta convert net.th --to tc\n"
        "  wta convert net.tc -o net.v\n"
        "  wta convert adder.pla --outputs carry --to csv\n"
        "  wta convert --hex e8 --to csv\n",
    .optional_files = 1,
    .takes = TAKES_TABLE | TAKES_OUTPUT,
    .options = options,
    .run = run,
};
