/* Circuits with exact rational weights. They come from files (formats.h), from constructions and
 * from the search, and do not change afterwards, so threads may share them. */
#pragma once

#include "base.h"

WTA_BEGIN_DECLS

/* Limits on an expression: the warp of a soft-WTA gate, or a function to approximate. */
#define WTA_MAX_EXPRESSION 4096 /* characters */
#define WTA_MAX_NESTING 100     /* brackets, calls and exponents inside one another */
#define WTA_MAX_POWER 10000     /* the size of a whole exponent */
#define WTA_MAX_VARIABLES 4     /* of a function */
#define WTA_MAX_WARP_DEGREE 24  /* of the numerator and the denominator of a warp */
#define WTA_MAX_WARP_BITS 512   /* of their coefficients, as integers */

struct wta_circuit;

void wta_circuit_free(struct wta_circuit *circuit);

size_t wta_circuit_inputs(const struct wta_circuit *circuit);
size_t wta_circuit_outputs(const struct wta_circuit *circuit);
const char *wta_circuit_input_name(const struct wta_circuit *circuit, size_t input);
const char *wta_circuit_output_name(const struct wta_circuit *circuit, size_t output);

/* The size: how many threshold gates there are. */
size_t wta_circuit_gates(const struct wta_circuit *circuit);
/* The most nodes on a path that ends at an output, not counting weighted sums. */
size_t wta_circuit_depth(const struct wta_circuit *circuit);
/* Whether each node reads only the layer before it, with every output on the last layer. */
bool wta_circuit_is_layered(const struct wta_circuit *circuit);

/* The exact outputs at `point`. Fails if the point has the wrong size or the circuit a cycle. */
struct wta_vector *wta_circuit_eval(const struct wta_circuit *circuit,
                                    const struct wta_vector *point, struct wta_error *error);

WTA_END_DECLS
