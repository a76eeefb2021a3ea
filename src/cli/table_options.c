#include "table_options.h"

#include <wta/formats.h>

static struct { char *table, *inputs, *outputs; } given;

const GOptionEntry table_options[] = {
    {"table", 0, 0, G_OPTION_ARG_FILENAME, &given.table, "The table in a CSV, PLA or .truth file",
     "FILE"},
    {"outputs", 0, 0, G_OPTION_ARG_STRING, &given.outputs,
     "The table's outputs to take: names, numbers or ranges, as in sum,3-4", "LIST"},
    {"input-columns", 0, 0, G_OPTION_ARG_STRING, &given.inputs,
     "A CSV table's inputs (default: the columns that are not outputs)", "LIST"},
    G_OPTION_ENTRY_NULL,
};

static void print_names(const struct wta_table *table, size_t count,
                        const char *(*name)(const struct wta_table *, size_t)) {
  const size_t most = 12;
  if (!count) fputs(" none", stderr);
  for (size_t i = 0; i < count; i++) {
    if (i < most - 1 || i == count - 1)
      fprintf(stderr, "%s %s", i ? "," : "", name(table, i));
    else if (i == most - 1)
      fputs(", ...", stderr);
  }
}

static void name_columns(const struct wta_table *table) {
  fputs("columns taken: inputs", stderr);
  print_names(table, wta_table_inputs(table), wta_table_input_name);
  fputs("; outputs", stderr);
  print_names(table, wta_table_outputs(table), wta_table_output_name);
  fputc('\n', stderr);
}

enum exit_code table_from_options(const struct invocation *invocation, struct wta_table **table) {
  *table = NULL;
  if (!given.table)
    return given.inputs || given.outputs
               ? report_usage("--outputs and --input-columns choose from a table; add --table FILE")
               : EXIT_YES;
  struct wta_error error;
  const struct wta_columns columns = {given.inputs, given.outputs};
  *table = wta_table_read(given.table, &columns, invocation->budget, &error);
  if (!*table) return report_error(&error);
  name_columns(*table);
  return EXIT_YES;
}
