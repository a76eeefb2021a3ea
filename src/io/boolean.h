/* Tables on inputs that are 0 or 1. In a full one, input i of row r is bit i of r. */
#pragma once

#include "model/table.h"
#include "wta/formats.h"

/* Whether a full table may be made. */
bool full_table_within_limits(size_t inputs, size_t outputs, struct wta_error *error);
/* Gives an empty table its 2^inputs rows, with every label 0. Fails past a limit or the budget. */
bool table_fill(struct wta_table *table, const struct wta_budget *budget, struct wta_error *error);

/* An empty table with the outputs that `columns` picks, and which of the `outputs` they are.
 * `names` may be NULL, for y1, y2, ... */
struct wta_table *table_of_picked_outputs(size_t inputs, size_t outputs, const char *const *names,
                                          const struct wta_columns *columns, GArray **picked,
                                          struct wta_error *error);
