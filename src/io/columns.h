/* Choosing among the columns of a table. A choice is a GArray of indices, each a size_t. */
#pragma once

#include "model/base.h"
#include "wta/circuit.h"

/* What a CSV header may put before a name, to say which kind of column it is. */
#define INPUT_TAG "in:"
#define OUTPUT_TAG "out:"

static inline GArray *choice_new(void) { return g_array_new(false, false, sizeof(size_t)); }
static inline size_t choice_at(const GArray *choice, size_t i) {
  return g_array_index(choice, size_t, i);
}

/* The columns that a list of struct wta_columns names, or all of them for a NULL list. `what` is
 * what messages call one. NULL on failure. */
GArray *columns_choose(const char *list, const char *const *names, size_t count, const char *what,
                       struct wta_error *error);

typedef const char *port_name(const struct wta_circuit *circuit, size_t port);

/* For each of a circuit's inputs or outputs, the column that has its name: as it is or as circuit
 * text would hold it, and failing that in any case. NULL unless each has exactly one of its own. */
GArray *columns_named_like(const struct wta_circuit *circuit, port_name *name_of, size_t ports,
                           const char *const *names, size_t count);

/* Conventional names, in either case: x, x1, x2, ... for inputs; b1, b2, ... or y1, y2, ... or y
 * for outputs. */
enum family { NO_FAMILY, FAMILY_X, FAMILY_B, FAMILY_Y, LONE_Y };
enum family family_of(const char *name);

/* How many of the last names are outputs by convention. None where the family's first, b1 or y1,
 * stands apart from them, since they are then only a part of it. */
size_t conventional_outputs(const char *const *names, size_t count);
