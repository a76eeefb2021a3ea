/* Between threshold gates and k-WTA gates on positive sums: Theorem 2 and Corollary 1 of Maass,
 * "On the computational power of winner-take-all" (2000). docs/compiling.md has the proofs. */
#pragma once

#include "circuit.h"
#include "problem.h"

WTA_BEGIN_DECLS

#define WTA_MAX_COMPILED_SUMS 5000000   /* the operands of all k-WTA gates of a result together */
#define WTA_MAX_COMPILED_WIRES 20000000 /* the weights in a result */
#define WTA_MAX_TABULATED_BITS 50000000 /* rows times columns, where a circuit is tabulated */

enum wta_method {
  WTA_METHOD_AUTO,      /* pairs up to depth 2, and layers beyond */
  WTA_METHOD_PAIRS,     /* two layers at a time: a k-WTA gate for each gate on an even layer */
  WTA_METHOD_COLLAPSE,  /* layers 1 and 2 in pairs, and all the rest as one gate an output */
  WTA_METHOD_CLAUSES,   /* on Boolean inputs, one 1-WTA gate an output, whatever the depth */
  WTA_METHOD_LAYERS,    /* one k-WTA gate a layer: linear in size, and exact on all reals */
  WTA_METHOD_THRESHOLD, /* the way back, to threshold gates alone: exact on all reals */
};

/* "auto", "pairs", "collapse", "clauses", "layers" or "threshold". */
const char *wta_method_name(enum wta_method method);

/* Where a gate of the source is exactly on its threshold, and the result may differ. */
struct wta_hyperplane {
  char *gate;
  char *equation; /* such as "2 x1 - x2 = 3"; it names earlier gates too if the gate reads any */
};

struct wta_compilation {
  struct wta_circuit *circuit; /* its weights are natural numbers, except on the way back */
  enum wta_method method;      /* the one used */
  size_t wta_gates;
  size_t *k;   /* of each of them */
  size_t sums; /* their operands; a sum that a gate takes twice counts twice */
  mpz_t largest_weight;
  size_t exception_count; /* 0 unless the inputs are the reals or the box */
  struct wta_hyperplane *exceptions;
  bool checked; /* the verifier has shown it equal to the source, off those hyperplanes */
};

/* A circuit that agrees with `source` on `inputs`, output by output. The source may hold sums and
 * k-WTA gates too. The verifier gets `check_seconds` to confirm the result; 0 leaves that out. */
struct wta_compilation *wta_compile(const struct wta_circuit *source,
                                    const struct wta_input_set *inputs, enum wta_method method,
                                    double check_seconds, const struct wta_budget *budget,
                                    struct wta_error *error);

/* One 1-WTA gate for each output of a table whose inputs are all 0 or 1. */
struct wta_compilation *wta_compile_table(const struct wta_table *table, double check_seconds,
                                          const struct wta_budget *budget, struct wta_error *error);

void wta_compilation_free(struct wta_compilation *compilation);

WTA_END_DECLS
