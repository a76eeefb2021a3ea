/* What the writers of circuits share. */
#pragma once

#include "model/circuit.h"
#include "model/names.h"
#include "model/number.h"
#include "wta/formats.h"

/* Writes `line` and a newline, and empties it. */
void line_write(GString *line, FILE *stream);

/* A gate or sum in integers. With signal s carried as the integer scales[s] * s,
 *   scale * (terms + constant) = weights . carried signals + this constant. */
struct integer_node {
  size_t size;
  fmpz *weights;
  fmpz constant, scale;
};

/* NULL `scales` are all 1. The scale is the least that serves. */
struct integer_node integer_node_of(const struct node *node, const fmpz *scales);
void integer_node_clear(struct integer_node *integer);

typedef struct integer_node integer_node;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(integer_node, integer_node_clear)

/* Which signals to spell out: of a competitive node, each costs a comparison with every operand, so
 * only those that are read. NULL if they are past the limit. Release it with g_free. */
bool *signals_to_export(const struct wta_circuit *circuit, struct wta_error *error);

/* Distinct names for the signals, then one more for each output, as names_map_where makes them. */
char **export_names(const struct wta_circuit *circuit, bool (*fit)(const char *),
                    const char *keywords);
