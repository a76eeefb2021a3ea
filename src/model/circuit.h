/* A circuit is a list of nodes over numbered signals. The inputs are signals 0 to inputs-1, and
 * each node adds its own after them: one, or for a competitive node one for each operand.
 *
 * Unless `recurrent` is set, a node reads only signals that come before its own. */
#pragma once

#include "model/base.h"
#include "model/warp.h"
#include "wta/circuit.h"

typedef uint32_t signal_id;

enum node_kind {
  NODE_GATE,    /* [terms >= constant] */
  NODE_SUM,     /* terms + constant */
  NODE_KWTA,    /* signal i is 1 iff at most k-1 operands exceed operand i; the weights are all 1 */
  NODE_SOFTWTA, /* signal i is warp((|{j : operand i >= operand j}| - size/2) / k); weights as above
                 */
};

struct term {
  fmpq weight;
  signal_id signal;
};

/* The terms of a gate or sum have nonzero weights and strictly increasing signals. */
struct node {
  enum node_kind kind;
  signal_id signal; /* its first */
  const char *name;
  struct term *terms;
  size_t size; /* of terms */
  fmpq constant;
  size_t k;
  struct warp *warp; /* of a soft-WTA node */
};

struct wta_circuit {
  size_t inputs, signals, node_count, output_count;
  struct node *nodes;
  signal_id *outputs;
  bool recurrent; /* some node reads itself or a later node; set by circuit_add_* */

  /* Private to circuit.c. */
  GArray *node_store, *output_store, *signal_store, *pending;
  GStringChunk *names;
};

/* Building. Names are copied, and it is for the caller to keep them distinct. NULL names the
 * inputs x1, x2, ... Terms are collected first, in any order, and the next node takes them. Adding
 * a node moves `nodes`, and returns the node's first signal. */
struct wta_circuit *circuit_new(size_t inputs, const char *const *names);
void circuit_term(struct wta_circuit *circuit, signal_id signal, const fmpq *weight);
void circuit_term_si(struct wta_circuit *circuit, signal_id signal, slong weight);
signal_id circuit_add_gate(struct wta_circuit *circuit, const char *name, const fmpq *threshold);
signal_id circuit_add_sum(struct wta_circuit *circuit, const char *name, const fmpq *bias);
/* The terms collected are the operands, in that order. Its signals are NAME.1, NAME.2, ... */
signal_id circuit_add_kwta(struct wta_circuit *circuit, const char *name, size_t k);
/* Likewise. Needs 1 <= k <= operands/2, and takes a reference of its own to the warp. */
signal_id circuit_add_softwta(struct wta_circuit *circuit, const char *name, size_t k,
                              struct warp *warp);
void circuit_add_output(struct wta_circuit *circuit, signal_id signal);

const char *signal_name(const struct wta_circuit *circuit, signal_id signal);
/* The node that makes a signal, or NULL for an input. */
const struct node *signal_node(const struct wta_circuit *circuit, signal_id signal);
/* How many signals a node makes. */
size_t node_width(const struct node *node);

/* A new array: whether some output depends on each signal of a feedforward circuit. */
bool *live_signals(const struct wta_circuit *circuit);
/* How many of a node's own signals are live. */
size_t count_live(const struct node *node, const bool *live);

bool circuit_require_feedforward(const struct wta_circuit *circuit, struct wta_error *error);
/* Feedforward, with threshold gates only, and every output a gate. */
bool circuit_require_threshold(const struct wta_circuit *circuit, struct wta_error *error);

/* `values` has an entry for each signal. Given those of the inputs, sets all the others. */
void circuit_eval(const struct wta_circuit *circuit, fmpq *values);
/* The weighted sum of a node's terms, without its constant. */
void node_sum(fmpq *sum, const struct node *node, const fmpq *values);

typedef struct wta_circuit wta_circuit;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wta_circuit, wta_circuit_free)
