/* Threshold networks in the .th format: ".threshold IN... OUT", then a line of weights and the
 * threshold.
 *
 * The format puts a one-input buffer before each output. A buffer that copies a gate is no gate of
 * the circuit: it only gives that gate its name. So sizes and depths survive a round trip. */
#include "io/netlist.h"
#include "io/readers.h"
#include "model/number.h"

struct word {
  char *at;
  size_t size;
  struct place place;
};

struct gate {
  struct place signals, weights;
  char *first; /* of its signals */
  size_t fan_in;
  struct word name;
};

struct reader {
  struct netlist netlist;
  GArray *gates, *outputs; /* of struct gate and struct word */
  GHashTable *gate_of;     /* each node's */
  fmpq threshold;          /* of the gate parsed last */
};

#define REFUSE_HERE(reader, at, ...)                                                               \
  REFUSE_AT((reader)->netlist.source, at, (reader)->netlist.error, __VA_ARGS__)

static struct gate *gate_at(const struct reader *reader, size_t g) {
  return &g_array_index(reader->gates, struct gate, g);
}

static bool next_content(struct source *source) {
  while (source_next_line(source))
    if (!strchr("#", *skip_blanks(source->line))) return true;
  return false;
}

static bool scan_gate(struct reader *reader, char *at) {
  struct source *source = reader->netlist.source;
  struct gate gate = {.signals = source_place(source), .first = skip_blanks(at)};
  char *word = NULL;
  for (size_t size = 0; (size = next_word(&at, &word));) {
    gate.fan_in += gate.name.size > 0;
    gate.name = (struct word){word, size, gate.signals};
  }
  if (!gate.name.size)
    return REFUSE_HERE(reader, at, "'.threshold' needs the gate's inputs and its name");
  if (!next_content(source))
    return REFUSE_HERE(reader, NULL, "the file ends before the weights of its last gate");
  gate.weights = source_place(source);
  size_t numbers = 0;
  for (at = source->line; next_word(&at, &word);) numbers++;
  if (numbers != gate.fan_in + 1)
    return REFUSE_HERE(
        reader, NULL,
        "expected %zu weights and a threshold for the gate on line %zu, but found %zu words",
        gate.fan_in, gate.signals.number, numbers);
  g_array_append_val(reader->gates, gate);
  return true;
}

static bool scan_names(struct reader *reader, char *at, bool inputs) {
  struct word word = {.place = source_place(reader->netlist.source)};
  while ((word.size = next_word(&at, &word.at))) {
    if (!inputs)
      g_array_append_val(reader->outputs, word);
    else if (!netlist_declare_input(&reader->netlist, word.at, word.size))
      return false;
  }
  return true;
}

static bool scan(struct reader *reader) {
  struct source *source = reader->netlist.source;
  for (bool in_title = true; next_content(source);) {
    if (!source_in_time(source, reader->netlist.error)) return false;
    char *at = source->line, *word = NULL;
    const size_t size = next_word(&at, &word);
    const bool inputs = word_is(word, size, ".input") || word_is(word, size, ".inputs");
    if (word_is(word, size, ".end")) break;
    if (word_is(word, size, ".threshold")) {
      if (!scan_gate(reader, at)) return false;
    } else if (inputs || word_is(word, size, ".output") || word_is(word, size, ".outputs")) {
      if (!scan_names(reader, at, inputs)) return false;
    } else if (!word_is(word, size, ".model")) {
      if (in_title) continue;
      return REFUSE_HERE(reader, word,
                         "expected .input, .output, .threshold or .end, but found '%.*s'",
                         (int)MIN(size, 60), word);
    }
    in_title = false;
  }
  return reader->outputs->len ||
         REFUSE(reader->netlist.error, "%s: the network has no outputs; add a line '.output NAME'",
                source->name);
}

static bool declare_gate(struct reader *reader, struct gate *gate) {
  source_return(reader->netlist.source, gate->signals);
  struct symbol *node = netlist_declare_node(&reader->netlist, gate->name.at, gate->name.size, 0);
  if (node) g_hash_table_insert(reader->gate_of, node, gate);
  return node;
}

/* The gate that a buffer copies, or NULL if it inverts or reads something else. */
static struct symbol *copied_by(const struct reader *reader, const struct gate *buffer) {
  char *at = buffer->weights.line, *word = NULL;
  for (size_t size = 0; (size = next_word(&at, &word));)
    if (!word_is(word, size, "1")) return NULL;
  at = buffer->first;
  const size_t size = next_word(&at, &word);
  struct symbol *symbol = netlist_find(&reader->netlist, word, size);
  return g_hash_table_contains(reader->gate_of, symbol) ? symbol : NULL;
}

/* The format pairs outputs and buffers by position. A file without buffers names its outputs. */
static size_t count_buffers(const struct reader *reader) {
  const size_t count = reader->outputs->len;
  if (reader->gates->len < count) return 0;
  for (size_t g = 0; g < count; g++)
    if (gate_at(reader, g)->fan_in != 1) return 0;
  return count;
}

static bool declare_gates(struct reader *reader) {
  struct netlist *netlist = &reader->netlist;
  const size_t buffers = count_buffers(reader);
  for (size_t g = buffers; g < reader->gates->len; g++)
    if (!declare_gate(reader, gate_at(reader, g))) return false;

  bool by_position = true;
  for (size_t o = 0; o < buffers; o++) {
    const struct word *output = &g_array_index(reader->outputs, struct word, o);
    by_position &= !netlist_find(netlist, output->at, output->size);
  }
  for (size_t o = 0; o < buffers; o++) {
    struct gate *buffer = gate_at(reader, o);
    struct symbol *copied = by_position ? copied_by(reader, buffer) : NULL;
    source_return(netlist->source, buffer->signals);
    if (copied ? !netlist_rename(netlist, copied, buffer->name.at, buffer->name.size)
               : !declare_gate(reader, buffer))
      return false;
    if (by_position) g_array_index(reader->outputs, struct word, o) = buffer->name;
  }
  return true;
}

static bool parse_number(struct reader *reader, const struct gate *gate, char **at, fmpq *value) {
  char *word = NULL;
  next_word(at, &word);
  const char next = **at;
  **at = '\0';
  const bool parsed = number_parse(word, value, reader->netlist.error);
  **at = next;
  if (parsed) return true;
  source_return(reader->netlist.source, gate->weights);
  return source_locate(reader->netlist.source, word, reader->netlist.error);
}

static bool undefined(struct reader *reader, const char *name, size_t size) {
  return REFUSE_HERE(reader, name, "'%.*s' is neither an input nor a gate", (int)MIN(size, 60),
                     name);
}

static bool parse_gate(void *data, const struct symbol *node) {
  struct reader *reader = data;
  const struct gate *gate = g_hash_table_lookup(reader->gate_of, node);
  char *signals = gate->first, *weights = gate->weights.line, *name = NULL;
  g_auto(fmpq) weight = RATIONAL(0), bias = RATIONAL(0);
  for (size_t t = 0; t < gate->fan_in; t++) {
    if (!parse_number(reader, gate, &weights, &weight)) return false;
    const size_t size = next_word(&signals, &name);
    struct symbol *symbol = netlist_find(&reader->netlist, name, size);
    if (!symbol && word_is(name, size, "CONST1"))
      fmpq_add(&bias, &bias, &weight);
    else if (symbol ? !netlist_term(&reader->netlist, symbol, 0, &weight, name)
                    : !undefined(reader, name, size))
      return false;
  }
  if (!parse_number(reader, gate, &weights, &reader->threshold)) return false;
  fmpq_sub(&reader->threshold, &reader->threshold, &bias);
  return true;
}

static void add_gate(void *data, const struct symbol *node) {
  struct reader *reader = data;
  circuit_add_gate(reader->netlist.circuit, node->name, &reader->threshold);
}

static bool add_outputs(struct reader *reader) {
  for (guint o = 0; o < reader->outputs->len; o++) {
    const struct word *output = &g_array_index(reader->outputs, struct word, o);
    const struct symbol *symbol = netlist_find(&reader->netlist, output->at, output->size);
    source_return(reader->netlist.source, output->place);
    if (!symbol) return undefined(reader, output->at, output->size);
    circuit_add_output(reader->netlist.circuit, symbol->signal);
  }
  return true;
}

struct wta_circuit *th_read(struct source *source, unsigned flags, struct wta_error *error) {
  static const struct node_reader methods = {parse_gate, add_gate};
  g_autoptr(GArray) gates = g_array_new(false, false, sizeof(struct gate));
  g_autoptr(GArray) outputs = g_array_new(false, false, sizeof(struct word));
  g_autoptr(GHashTable) gate_of = g_hash_table_new(NULL, NULL);
  struct reader reader = {
      .gates = gates, .outputs = outputs, .gate_of = gate_of, .threshold = RATIONAL(0)};
  netlist_init(&reader.netlist, source, error);
  const bool read = scan(&reader) && declare_gates(&reader) &&
                    netlist_build(&reader.netlist, flags, &methods, &reader) &&
                    add_outputs(&reader);
  struct wta_circuit *circuit = read ? g_steal_pointer(&reader.netlist.circuit) : NULL;
  netlist_clear(&reader.netlist);
  fmpq_clear(&reader.threshold);
  return circuit;
}
