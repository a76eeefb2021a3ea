/* Pictures. Names appear in them as plain text, cut short where they are very long. Write errors
 * are left on the stream, for the caller to find. */
#pragma once

#include "coverage.h"

WTA_BEGIN_DECLS

/* Any circuit, as a graph for Graphviz. If it passes the replay of Theorem 1 on the box, for some
 * k, each gate is labelled with its role: the pair that it serves, an output, or surplus. */
void wta_circuit_write_dot(const struct wta_circuit *circuit, FILE *stream);

/* The pair matrix, with the output gates on its diagonal. */
void wta_coverage_write_svg(const struct wta_coverage *coverage, FILE *stream);

WTA_END_DECLS
