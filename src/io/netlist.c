#include "io/netlist.h"

#include "wta/formats.h"
#include "wta/limits.h"

static void clear_term(void *term) { fmpq_clear(&((struct term *)term)->weight); }

void netlist_init(struct netlist *netlist, struct source *source, struct wta_error *error) {
  *netlist = (struct netlist){
      .source = source,
      .error = error,
      .symbols = g_hash_table_new(g_str_hash, g_str_equal),
      .names = g_string_chunk_new(1 << 16),
      .inputs = g_ptr_array_new_with_free_func(g_free),
      .nodes = g_ptr_array_new_with_free_func(g_free),
      .stack = g_ptr_array_new(),
      .terms = g_array_new(false, false, sizeof(struct term)),
  };
  g_array_set_clear_func(netlist->terms, clear_term);
}

void netlist_clear(struct netlist *netlist) {
  wta_circuit_free(netlist->circuit);
  g_hash_table_unref(netlist->symbols);
  g_string_chunk_free(netlist->names);
  g_ptr_array_unref(netlist->inputs);
  g_ptr_array_unref(netlist->nodes);
  g_ptr_array_unref(netlist->stack);
  g_array_unref(netlist->terms);
}

bool netlist_rename(struct netlist *netlist, struct symbol *node, const char *name, size_t size) {
  char *key = g_string_chunk_insert_len(netlist->names, name, (gssize)size);
  const struct symbol *earlier = g_hash_table_lookup(netlist->symbols, key);
  if (earlier)
    return REFUSE_AT(netlist->source, name, netlist->error,
                     "'%.60s' is defined on line %u as well; rename one of them", key,
                     earlier->number);
  node->name = key;
  g_hash_table_insert(netlist->symbols, key, node);
  return true;
}

static bool within_limits(const struct netlist *netlist, const char *at) {
  if (netlist->inputs->len > WTA_MAX_INPUTS)
    return REFUSE_AT(netlist->source, at, netlist->error, "more inputs than the limit of %d",
                     WTA_MAX_INPUTS);
  if (netlist->signals > WTA_MAX_SIGNALS)
    return REFUSE_AT(netlist->source, at, netlist->error,
                     "more inputs and nodes than the limit of %d", WTA_MAX_SIGNALS);
  return true;
}

static struct symbol *declare(struct netlist *netlist, GPtrArray *list, const char *name,
                              size_t size, size_t operands) {
  struct symbol *symbol = g_new(struct symbol, 1);
  *symbol = (struct symbol){.line = netlist->source->line,
                            .number = (uint32_t)netlist->source->number,
                            .operands = (uint32_t)operands};
  g_ptr_array_add(list, symbol);
  netlist->signals += MAX(operands, 1);
  return source_in_time(netlist->source, netlist->error) && within_limits(netlist, name) &&
                 netlist_rename(netlist, symbol, name, size)
             ? symbol
             : NULL;
}

struct symbol *netlist_declare_input(struct netlist *netlist, const char *name, size_t size) {
  return declare(netlist, netlist->inputs, name, size, 0);
}

struct symbol *netlist_declare_node(struct netlist *netlist, const char *name, size_t size,
                                    size_t operands) {
  return declare(netlist, netlist->nodes, name, size, operands);
}

struct symbol *netlist_find(const struct netlist *netlist, char *name, size_t size) {
  const char next = name[size];
  name[size] = '\0';
  struct symbol *symbol = g_hash_table_lookup(netlist->symbols, name);
  name[size] = next;
  return symbol;
}

bool netlist_term(struct netlist *netlist, struct symbol *symbol, size_t index, const fmpq *weight,
                  const char *at) {
  if (symbol->state == SYMBOL_OPEN)
    return REFUSE_AT(netlist->source, at, netlist->error,
                     "reading '%.60s' (line %u) here closes a cycle; only 'wta unroll' takes a "
                     "recurrent circuit",
                     symbol->name, symbol->number);
  if (symbol->state == SYMBOL_NEW) {
    g_ptr_array_add(netlist->stack, symbol);
    return true;
  }
  struct term term = {RATIONAL(0), symbol->signal + (signal_id)index};
  fmpq_set(&term.weight, weight);
  g_array_append_val(netlist->terms, term);
  return true;
}

/* Gives the symbols their signals in the order of the list. Returns the next free signal. */
static signal_id place_all(const GPtrArray *list, signal_id next) {
  for (guint i = 0; i < list->len; i++) {
    struct symbol *symbol = list->pdata[i];
    symbol->signal = next;
    symbol->state = SYMBOL_PLACED;
    next += MAX(symbol->operands, 1);
  }
  return next;
}

static void reverse(void **first, void **last) {
  for (; first < last; first++, last--) {
    void *swapped = *first;
    *first = *last;
    *last = swapped;
  }
}

/* Adds the node on top of the stack, unless it reads nodes that are still new: those go on top of
 * it. The open nodes are then a path, each reading the next, so reading one closes a cycle. */
static bool visit(struct netlist *netlist, const struct node_reader *methods, void *reader) {
  GPtrArray *stack = netlist->stack;
  const guint height = stack->len;
  struct symbol *node = stack->pdata[height - 1];
  if (node->state == SYMBOL_NEW) node->state = SYMBOL_OPEN;
  source_return(netlist->source, (struct place){node->line, node->number});
  g_array_set_size(netlist->terms, 0);
  if (!methods->parse(reader, node)) return false;
  if (stack->len > height) {
    reverse(&stack->pdata[height], &stack->pdata[stack->len - 1]);
    return true;
  }
  for (guint t = 0; t < netlist->terms->len; t++) {
    const struct term *term = &g_array_index(netlist->terms, struct term, t);
    circuit_term(netlist->circuit, term->signal, &term->weight);
  }
  node->signal = (signal_id)netlist->circuit->signals;
  node->state = SYMBOL_PLACED;
  methods->add(reader, node);
  while (stack->len && ((struct symbol *)stack->pdata[stack->len - 1])->state == SYMBOL_PLACED)
    g_ptr_array_steal_index_fast(stack, stack->len - 1);
  return true;
}

bool netlist_build(struct netlist *netlist, unsigned flags, const struct node_reader *methods,
                   void *reader) {
  const GPtrArray *inputs = netlist->inputs, *nodes = netlist->nodes;
  g_autofree const char **names = g_new(const char *, inputs->len);
  for (guint i = 0; i < inputs->len; i++) names[i] = ((struct symbol *)inputs->pdata[i])->name;
  netlist->circuit = circuit_new(inputs->len, names);

  const bool file_order = flags & WTA_ALLOW_CYCLES;
  const signal_id first_node = place_all(inputs, 0);
  if (file_order) place_all(nodes, first_node);
  for (guint v = 0; v < nodes->len; v++) {
    struct symbol *node = nodes->pdata[v];
    if (file_order || node->state == SYMBOL_NEW) g_ptr_array_add(netlist->stack, node);
    while (netlist->stack->len)
      if (!source_in_time(netlist->source, netlist->error) || !visit(netlist, methods, reader))
        return false;
  }
  return true;
}
