/* Reading and writing circuits, tables and points. docs/formats.md describes the formats.
 *
 * A path of "-" is standard input. `_parse` takes text that is in memory already, and `name` is
 * what messages call it. A writer leaves write errors on its stream, for the caller to find. */
#pragma once

#include "circuit.h"
#include "problem.h"

WTA_BEGIN_DECLS

enum {
  /* The nodes stay in the order of the file, and may read themselves and later ones. Without it
   * they are put in feedforward order, and a cycle is refused. */
  WTA_ALLOW_CYCLES = 1 << 0,
  /* With WTA_ALLOW_CYCLES: a circuit that has no cycle is put in feedforward order all the same. */
  WTA_PREFER_FEEDFORWARD = 1 << 1,
};

/* From .tc or .th text. */
struct wta_circuit *wta_circuit_read(const char *path, unsigned flags,
                                     const struct wta_budget *budget, struct wta_error *error);
struct wta_circuit *wta_circuit_parse(const char *text, size_t size, const char *name,
                                      unsigned flags, struct wta_error *error);
/* Canonical .tc text. Names that it cannot hold are mapped to distinct ones that it can. */
void wta_circuit_write(const struct wta_circuit *circuit, FILE *stream);

/* For other tools. Each refuses a circuit that its format cannot hold before it writes anything.
 * In .th and Verilog the inputs are 0 or 1, and in SMT-LIB they are real. */
bool wta_circuit_write_th(const struct wta_circuit *circuit, FILE *stream, struct wta_error *error);
bool wta_circuit_write_verilog(const struct wta_circuit *circuit, FILE *stream,
                               struct wta_error *error);
bool wta_circuit_write_smtlib(const struct wta_circuit *circuit, FILE *stream,
                              struct wta_error *error);

/* Which columns of a table to take. Each list has names, numbers from 1 or ranges such as 2-4,
 * between commas. A NULL list, like a NULL struct, takes the usual ones. */
struct wta_columns {
  const char *inputs; /* for CSV only */
  const char *outputs;
};

/* From CSV, Espresso PLA or .truth text. */
struct wta_table *wta_table_read(const char *path, const struct wta_columns *columns,
                                 const struct wta_budget *budget, struct wta_error *error);
struct wta_table *wta_table_parse(const char *text, size_t size, const char *name,
                                  const struct wta_columns *columns,
                                  const struct wta_budget *budget, struct wta_error *error);

/* From truth tables in `base` 2 or 16, one for each output, between commas. Bit r of such a number
 * is the output on the row whose inputs are the bits of r, with x1 the lowest: so the first digit
 * is for the inputs that are all 1, and hex 2 is x1 and not x2. */
struct wta_table *wta_table_from_digits(const char *text, int base,
                                        const struct wta_columns *columns, struct wta_error *error);
/* What a circuit with outputs 0 and 1 gives on all inputs 0 and 1. */
struct wta_table *wta_circuit_tabulate(const struct wta_circuit *circuit, struct wta_error *error);

/* Where a table's inputs have the names of a circuit's, puts them in the circuit's order, and
 * likewise the outputs. Whatever compares the two goes by position. */
void wta_table_align(struct wta_table *table, const struct wta_circuit *circuit);

/* CSV that reads back as the same table. */
void wta_table_write(const struct wta_table *table, FILE *stream);

/* Reads a file of any format, and sets one of `circuit` and `table`, and the other to NULL. */
bool wta_file_read(const char *path, unsigned flags, const struct wta_columns *columns,
                   struct wta_circuit **circuit, struct wta_table **table, struct wta_error *error);

/* Inputs for `circuit`, from CSV with or without a header: a table with no outputs, which has a row
 * for each row of the file, repeats included. Columns named like the inputs are matched by name. */
struct wta_table *wta_points_read(const char *path, const struct wta_circuit *circuit,
                                  const struct wta_budget *budget, struct wta_error *error);

/* Exact numbers between commas or spaces, such as "1,2/3,0.5". */
struct wta_vector *wta_vector_parse(const char *text, struct wta_error *error);

WTA_END_DECLS
