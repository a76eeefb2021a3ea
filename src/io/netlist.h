/* Named nodes that may come in any order, on their way to a circuit.
 *
 * A reader goes over its text twice. First it declares every name. Then netlist_build has it parse
 * the nodes, in an order in which each follows those that it reads. No parsed form of the file is
 * kept: a node that turns out to read later ones is parsed again after them. */
#pragma once

#include "io/source.h"
#include "model/circuit.h"

struct symbol {
  const char *name;
  char *line;      /* that declares it */
  uint32_t number; /* of that line */
  signal_id signal;
  uint32_t operands; /* of a competitive node, whose signals are NAME.1, NAME.2, ...; else 0 */
  enum { SYMBOL_NEW, SYMBOL_OPEN, SYMBOL_PLACED } state;
};

struct netlist {
  struct source *source;
  struct wta_error *error;
  struct wta_circuit *circuit; /* from netlist_build on */

  /* Private to netlist.c. */
  GHashTable *symbols;
  GStringChunk *names;
  GPtrArray *inputs, *nodes, *stack;
  GArray *terms;
  size_t signals;
};

void netlist_init(struct netlist *netlist, struct source *source, struct wta_error *error);
void netlist_clear(struct netlist *netlist);

/* A name is `size` bytes of the source's current line. Each fails if the name is taken. */
struct symbol *netlist_declare_input(struct netlist *netlist, const char *name, size_t size);
struct symbol *netlist_declare_node(struct netlist *netlist, const char *name, size_t size,
                                    size_t operands);
/* Gives a node a new name. The old one still finds it. */
bool netlist_rename(struct netlist *netlist, struct symbol *node, const char *name, size_t size);
struct symbol *netlist_find(const struct netlist *netlist, char *name, size_t size);

/* How a reader makes a node. `parse` finds the source on the node's line, and calls netlist_term.
 * `add` follows the last `parse` of the node, and finds its terms pending in the circuit. */
struct node_reader {
  bool (*parse)(void *reader, const struct symbol *node);
  void (*add)(void *reader, const struct symbol *node);
};

/* The node being parsed reads signal `index` of `symbol`, which is named at `at`. */
bool netlist_term(struct netlist *netlist, struct symbol *symbol, size_t index, const fmpq *weight,
                  const char *at);

/* Makes `circuit`, without outputs. `flags` are those of wta_circuit_read. */
bool netlist_build(struct netlist *netlist, unsigned flags, const struct node_reader *methods,
                   void *reader);
