/* Circuit text. Apart from comments and blank lines, a line is one of
 *
 *   inputs NAME...                  NAME = SUM >= SUM         NAME = kwta K (SIGNAL...)
 *   outputs SIGNAL...               NAME = SUM <= SUM         NAME = softwta K WARP (SIGNAL...)
 *                                   NAME = SUM
 *
 * where a SUM is terms between signs, and a term is a product of numbers and at most one signal.
 * Nothing nests. Commas may stand between the items of a list. */
#include "io/netlist.h"
#include "io/readers.h"
#include "model/names.h"
#include "model/number.h"
#include "wta/limits.h"

struct reader {
  struct netlist netlist;
  char *at; /* in the source's current line */

  /* The node parsed last. Its terms are in the netlist. */
  enum node_kind kind;
  fmpq constant;
  size_t k;
  struct warp *warp;

  GHashTable *warps; /* by their text, since proving one admissible takes time */
};

#define REFUSE_HERE(reader, ...)                                                                   \
  REFUSE_AT((reader)->netlist.source, (reader)->at, (reader)->netlist.error, __VA_ARGS__)

static char peek(struct reader *reader) { return *(reader->at = skip_blanks(reader->at)); }

static bool take(struct reader *reader, char c) {
  const bool there = peek(reader) == c;
  reader->at += there;
  return there;
}

static size_t name_size(const char *text) {
  size_t size = 0;
  if (starts_identifier(*text))
    while (continues_identifier(text[size])) size++;
  return size;
}

static bool take_word(struct reader *reader, const char *word) {
  peek(reader);
  const size_t size = strlen(word);
  const bool there =
      g_ascii_strncasecmp(reader->at, word, size) == 0 && name_size(reader->at) == size;
  if (there) reader->at += size;
  return there;
}

static bool expected(struct reader *reader, const char *what) {
  if (!peek(reader)) return REFUSE_HERE(reader, "expected %s, but the line ends", what);
  const size_t size = MAX(name_size(reader->at), (size_t)g_utf8_skip[(guchar)*reader->at]);
  return REFUSE_HERE(reader, "expected %s, but found '%.*s'", what, (int)MIN(size, 60), reader->at);
}

static bool parse_end(struct reader *reader, const char *what) {
  take(reader, ';');
  return !peek(reader) || expected(reader, what);
}

/* A whole number from 1 to `most`, or else 0. */
static size_t scan_count(struct reader *reader, size_t most) {
  if (!g_ascii_isdigit(*reader->at)) return 0;
  char *end = NULL;
  const guint64 count = g_ascii_strtoull(reader->at, &end, 10);
  if (count < 1 || count > most) return 0;
  reader->at = end;
  return count;
}

struct reference {
  struct symbol *symbol;
  size_t index;
  const char *at;
};

static bool parse_signal(struct reader *reader, struct reference *signal) {
  peek(reader);
  const size_t size = name_size(reader->at);
  if (!size) return expected(reader, "a name");
  struct symbol *symbol = netlist_find(&reader->netlist, reader->at, size);
  if (!symbol)
    return REFUSE_HERE(reader, "'%.*s' is not defined; define it, or list it after 'inputs'",
                       (int)MIN(size, 60), reader->at);
  *signal = (struct reference){symbol, 0, reader->at};
  reader->at += size;
  if (!symbol->operands) return true;
  const size_t number =
      *reader->at == '.' ? (reader->at++, scan_count(reader, symbol->operands)) : 0;
  signal->index = number - 1;
  return number ||
         REFUSE_HERE(reader, "'%.60s' has %u outputs; name one, from %.60s.1 to %.60s.%u",
                     symbol->name, symbol->operands, symbol->name, symbol->name, symbol->operands);
}

static bool add_term(struct reader *reader, const struct reference *signal, const fmpq *weight) {
  return netlist_term(&reader->netlist, signal->symbol, signal->index, weight, signal->at);
}

static bool parse_decimal(struct reader *reader, fmpq *value) {
  const char *end = reader->at;
  if (!decimal_scan(&end, value, reader->netlist.error))
    return source_locate(reader->netlist.source, reader->at, reader->netlist.error);
  char *tail = reader->at + strspn(reader->at, "0123456789.");
  if (tail < end && netlist_find(&reader->netlist, tail, name_size(tail)))
    return REFUSE_HERE(reader,
                       "this may be a number with an exponent, or a weight on '%.*s'; write a "
                       "space before the name, or the number in full",
                       (int)MIN(name_size(tail), 60), tail);
  reader->at = (char *)end;
  return true;
}

/* Multiplies `weight` by a product such as 3/2 x, 2*x or x/2, and sets `signal` if it has one. */
static bool parse_product(struct reader *reader, fmpq *weight, struct reference *signal) {
  g_auto(fmpq) factor = RATIONAL(0);
  bool divide = false;
  for (int factors = 0; factors < WTA_MAX_FACTORS; factors++) {
    peek(reader);
    if (starts_decimal(reader->at)) {
      if (!parse_decimal(reader, &factor)) return false;
      if (divide && fmpq_is_zero(&factor)) return REFUSE_HERE(reader, "division by zero");
      (divide ? fmpq_div : fmpq_mul)(weight, weight, &factor);
    } else if (divide || signal->symbol) {
      return expected(reader, "a number, since a sum is linear");
    } else if (!starts_identifier(*reader->at)) {
      return expected(reader, "a number or a name");
    } else if (!parse_signal(reader, signal)) {
      return false;
    }
    divide = take(reader, '/');
    if (!divide && !take(reader, '*') && (signal->symbol || !starts_identifier(peek(reader))))
      return true;
  }
  return REFUSE_HERE(reader, "a term has more factors than the limit of %d; multiply them out",
                     WTA_MAX_FACTORS);
}

/* Adds `side` times a sum to the node: the terms with a signal, and the others to its constant. */
static bool parse_sum(struct reader *reader, int side) {
  g_auto(fmpq) weight = RATIONAL(0);
  do {
    int sign = side;
    while (peek(reader) == '+' || *reader->at == '-') sign *= *reader->at++ == '-' ? -1 : 1;
    fmpq_set_si(&weight, sign, 1);
    struct reference signal = {0};
    if (!parse_product(reader, &weight, &signal)) return false;
    if (!signal.symbol)
      fmpq_add(&reader->constant, &reader->constant, &weight);
    else if (!add_term(reader, &signal, &weight))
      return false;
  } while (peek(reader) == '+' || *reader->at == '-');
  if (*reader->at == ',' && g_ascii_isdigit(reader->at[1]))
    return REFUSE_HERE(reader, "a comma in a number; write a decimal point, and no separators");
  return true;
}

static bool parse_linear(struct reader *reader) {
  const char *relation = strpbrk(reader->at, "<>");
  const int side = relation && *relation == '<' ? -1 : 1;
  fmpq_zero(&reader->constant);
  reader->kind = relation ? NODE_GATE : NODE_SUM;
  const bool bracket = relation && take(reader, '[');
  if (!parse_sum(reader, side)) return false;
  if (!relation) return parse_end(reader, "'+', '-' or '>='");

  if (reader->at != relation) return expected(reader, "'+', '-' or '>='");
  if (relation[1] != '=')
    return REFUSE_HERE(reader,
                       "'%c' is not a threshold gate, which fires at equality; write '%c=' and "
                       "move the threshold",
                       *relation, *relation);
  reader->at += 2;
  if (!parse_sum(reader, -side)) return false;
  fmpq_neg(&reader->constant, &reader->constant);
  if (bracket && !take(reader, ']')) return expected(reader, "']'");
  return parse_end(reader, "'+', '-' or the end of the line");
}

static bool parse_operands(struct reader *reader) {
  if (!take(reader, '(')) return expected(reader, "'(' and the competing sums");
  while (!take(reader, ')')) {
    struct reference signal = {0};
    if (!starts_identifier(peek(reader)))
      return expected(reader, "a name or ')' (give each sum a line of its own)");
    if (!parse_signal(reader, &signal) || !add_term(reader, &signal, &RATIONAL(1))) return false;
    if (starts_identifier(*reader->at)) return expected(reader, "','");
    take(reader, ',');
  }
  return parse_end(reader, "the end of the line");
}

static bool parse_kwta(struct reader *reader, size_t operands) {
  reader->kind = NODE_KWTA;
  peek(reader);
  reader->k = scan_count(reader, operands);
  if (!reader->k)
    return REFUSE_HERE(reader, "k must be a whole number from 1 to the number of sums, %zu",
                       operands);
  return parse_operands(reader);
}

/* A word, or any text between double quotes. */
static bool parse_warp(struct reader *reader) {
  const bool quoted = peek(reader) == '"';
  const char *start = reader->at + quoted;
  const size_t size = strcspn(start, quoted ? "\"" : " \t(");
  if (!size) return expected(reader, "a warp, such as linear or \"t^2\"");
  if (quoted && !start[size]) return REFUSE_HERE(reader, "the quote is never closed");
  g_autofree char *text = g_strndup(start, size);
  reader->warp = g_hash_table_lookup(reader->warps, text);
  if (!reader->warp) {
    reader->warp = warp_parse(text, reader->netlist.error);
    if (!reader->warp)
      return source_locate(reader->netlist.source, reader->at, reader->netlist.error);
    g_hash_table_insert(reader->warps, g_steal_pointer(&text), reader->warp);
  }
  reader->at += size + (quoted ? 2 : 0);
  return true;
}

static bool parse_softwta(struct reader *reader, size_t operands) {
  reader->kind = NODE_SOFTWTA;
  peek(reader);
  reader->k = scan_count(reader, operands / 2);
  if (!reader->k)
    return REFUSE_HERE(reader, "k must be a whole number from 1 to half the number of sums, %zu",
                       operands / 2);
  return parse_warp(reader) && parse_operands(reader);
}

static bool parse_node(void *data, const struct symbol *node) {
  struct reader *reader = data;
  reader->at = strchr(node->line, '=') + 1;
  if (take_word(reader, "kwta")) return parse_kwta(reader, node->operands);
  if (take_word(reader, "softwta")) return parse_softwta(reader, node->operands);
  return parse_linear(reader);
}

static void add_node(void *data, const struct symbol *node) {
  struct reader *reader = data;
  struct wta_circuit *circuit = reader->netlist.circuit;
  switch (reader->kind) {
  case NODE_GATE: circuit_add_gate(circuit, node->name, &reader->constant); break;
  case NODE_SUM: circuit_add_sum(circuit, node->name, &reader->constant); break;
  case NODE_KWTA: circuit_add_kwta(circuit, node->name, reader->k); break;
  case NODE_SOFTWTA: circuit_add_softwta(circuit, node->name, reader->k, reader->warp); break;
  }
}

/* How many names the last parenthesis holds. parse_operands checks the list later. */
static size_t count_operands(const char *text) {
  size_t count = 0;
  for (text = strrchr(text, '('); text && *text; text += MAX(name_size(text), 1))
    count += starts_identifier(*text);
  return count;
}

static bool is_competitive(struct reader *reader) {
  return take_word(reader, "kwta") || take_word(reader, "softwta");
}

static bool check_name(struct reader *reader, char *name) {
  const bool keyword = is_competitive(reader);
  reader->at = name;
  return !keyword || REFUSE_HERE(reader, "a keyword cannot be a name");
}

static bool declare_node(struct reader *reader, char *name, size_t size) {
  if (!check_name(reader, name)) return false;
  reader->at = strchr(name, '=') + 1;
  const bool competitive = is_competitive(reader);
  const size_t operands = competitive ? count_operands(reader->at) : 0;
  if (competitive && !operands)
    return REFUSE_HERE(reader, "the competing sums are missing; list them as in (s1, s2)");
  return netlist_declare_node(&reader->netlist, name, size, operands);
}

static bool at_list_end(struct reader *reader) {
  take(reader, ',');
  take(reader, ';');
  return !peek(reader);
}

static bool declare_inputs(struct reader *reader) {
  for (take(reader, ':'); !at_list_end(reader);) {
    const size_t size = name_size(reader->at);
    if (!size) return expected(reader, "a name (a letter, then letters, digits and _)");
    if (!check_name(reader, reader->at) ||
        !netlist_declare_input(&reader->netlist, reader->at, size))
      return false;
    reader->at += size;
  }
  return true;
}

/* A list of outputs, which can be read only when every node is known. */
struct output_line {
  struct place place;
  char *list;
};

static bool declare_line(struct reader *reader, GArray *outputs) {
  const struct source *source = reader->netlist.source;
  *strchrnul(source->line, '#') = '\0';
  reader->at = source->line;
  if (!peek(reader)) return true;
  const size_t size = name_size(reader->at);
  if (size && *skip_blanks(reader->at + size) == '=') return declare_node(reader, reader->at, size);
  if (take_word(reader, "inputs") || take_word(reader, "input")) return declare_inputs(reader);
  if (!take_word(reader, "outputs") && !take_word(reader, "output"))
    return expected(reader, "'inputs', 'outputs', 'NAME =' or a comment after '#'");
  const struct output_line line = {source_place(source), reader->at};
  g_array_append_val(outputs, line);
  return true;
}

static bool add_outputs(struct reader *reader, const struct output_line *line) {
  source_return(reader->netlist.source, line->place);
  reader->at = line->list;
  for (take(reader, ':'); !at_list_end(reader);) {
    struct reference signal = {0};
    if (!parse_signal(reader, &signal)) return false;
    circuit_add_output(reader->netlist.circuit, signal.symbol->signal + (signal_id)signal.index);
  }
  return true;
}

static bool read_circuit(struct reader *reader, unsigned flags) {
  static const struct node_reader methods = {parse_node, add_node};
  struct netlist *netlist = &reader->netlist;
  g_autoptr(GArray) outputs = g_array_new(false, false, sizeof(struct output_line));
  while (source_next_line(netlist->source))
    if (!declare_line(reader, outputs)) return false;
  if (!netlist_build(netlist, flags, &methods, reader)) return false;
  for (guint i = 0; i < outputs->len; i++)
    if (!add_outputs(reader, &g_array_index(outputs, struct output_line, i))) return false;
  return netlist->circuit->output_count ||
         REFUSE(netlist->error,
                "%s: the circuit has no outputs; add a line such as 'outputs b1 b2'",
                netlist->source->name);
}

static void release_warp(void *warp) { warp_unref(warp); }

struct wta_circuit *tc_read(struct source *source, unsigned flags, struct wta_error *error) {
  g_autoptr(GHashTable) warps =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, release_warp);
  struct reader reader = {.constant = RATIONAL(0), .warps = warps};
  netlist_init(&reader.netlist, source, error);
  struct wta_circuit *circuit =
      read_circuit(&reader, flags) ? g_steal_pointer(&reader.netlist.circuit) : NULL;
  netlist_clear(&reader.netlist);
  fmpq_clear(&reader.constant);
  return circuit;
}
