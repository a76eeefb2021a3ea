/* A table's rows are distinct points, in the order in which they first came. Only a list of points
 * made with table_append may repeat one. */
#pragma once

#include "model/base.h"
#include "wta/problem.h"

struct row {
  size_t inputs;
  uint8_t *labels; /* an enum wta_label for each output */
  size_t origin;   /* where it first came from, such as a line number */
  fmpq point[];
};

struct wta_table {
  size_t inputs, outputs;
  char **input_names, **output_names; /* owned, and NULL-terminated */
  GPtrArray *rows;
  GHashTable *by_point;
};

static inline const struct row *table_row(const struct wta_table *table, size_t row) {
  return g_ptr_array_index(table->rows, row);
}

/* The row at `point`, or NULL. */
const struct row *table_find(const struct wta_table *table, const fmpq *point);

/* Adds a row, or merges it into the one at the same point, where a label overrides a don't-care.
 * If they contradict each other, returns that earlier row, unchanged, and sets `output`. */
const struct row *table_add(struct wta_table *table, const fmpq *point, const uint8_t *labels,
                            size_t origin, size_t *output);

/* Adds a row to a table without outputs, even if its point is there already. */
void table_append(struct wta_table *table, const fmpq *point, size_t origin);

/* Replaces one of `input_names` or `output_names` with a copy of `name`. */
void table_rename(char **slot, const char *name);

/* Input i becomes what was `inputs[i]`, and likewise the outputs. Both are permutations. */
void table_reorder(struct wta_table *table, const size_t *inputs, const size_t *outputs);

/* Whether a table of this size may be made from a file. */
bool table_within_limits(size_t rows, size_t inputs, size_t outputs, struct wta_error *error);

typedef struct wta_table wta_table;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wta_table, wta_table_free)
