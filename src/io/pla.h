/* An Espresso PLA: cubes of rows, each of which puts its rows in the on-set, the off-set or the
 * don't-care set of some outputs. pla_read.c parses one, and pla_expand.c makes its table. */
#pragma once

#include "io/source.h"
#include "model/table.h"
#include "wta/formats.h"

enum { SET_ON = 1, SET_OFF = 2, SET_FREE = 4 };

struct pla {
  size_t inputs, outputs;
  GPtrArray *input_names, *output_names; /* empty without .ilb and .ob */
  unsigned type;                         /* the sets that the cubes list */
  /* For each cube, '0', '1' or '-' for each input, then a set of `type` or 0 for each output. */
  GByteArray *symbols;
  GArray *lines; /* where each cube starts, as uint32_t */
};

struct wta_table *pla_expand(const struct pla *pla, struct source *source,
                             const struct wta_columns *columns, struct wta_error *error);
