#include "table_options.h"

#include "files.h"

static struct {
  char *table, *hex, *binary;
  struct wta_columns columns;
} given;

const GOptionEntry table_options[] = {
    {"table", 0, 0, G_OPTION_ARG_FILENAME, &given.table, "The table in a CSV, PLA or .truth file",
     "FILE"},
    {"hex", 0, 0, G_OPTION_ARG_STRING, &given.hex,
     "A truth table for each output. Bit r is the row whose inputs are the bits of r, x1 lowest: 2 "
     "is x1 and not x2",
     "HEX,..."},
    {"binary", 0, 0, G_OPTION_ARG_STRING, &given.binary,
     "The same in binary, so the all-ones row is first: 0010 is x1 and not x2", "BITS,..."},
    {"outputs", 0, 0, G_OPTION_ARG_STRING, &given.columns.outputs,
     "The table's outputs to take: names, numbers or ranges, as in sum,3-4", "LIST"},
    {"input-columns", 0, 0, G_OPTION_ARG_STRING, &given.columns.inputs,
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

const char *table_path(void) { return given.table; }

bool table_is_given(void) { return given.table || given.hex || given.binary; }

const struct wta_columns *table_columns(void) { return &given.columns; }

enum exit_code table_from_options(const struct invocation *invocation, struct wta_table **table) {
  *table = NULL;
  if (!table_is_given())
    return given.columns.inputs || given.columns.outputs
               ? report_usage("--outputs and --input-columns choose from a table; add --table FILE")
               : EXIT_YES;
  if (!!given.table + !!given.hex + !!given.binary > 1)
    return report_usage("give only one of --table, --hex and --binary");
  if (is_same_file(given.table, invocation->output))
    return report_usage("-o would replace the table, '%s'; name another file", given.table);
  struct wta_error error;
  if (!given.table) {
    *table = wta_table_from_digits(given.hex ? given.hex : given.binary, given.hex ? 16 : 2,
                                   &given.columns, &error);
    return *table ? EXIT_YES
                  : report_usage("%s: %s", given.hex ? "--hex" : "--binary", error.message);
  }
  *table = wta_table_read(given.table, &given.columns, invocation->budget, &error);
  if (!*table) return report_unread(invocation, &error);
  name_columns(*table);
  return EXIT_YES;
}
