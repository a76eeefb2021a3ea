/* The text of a PLA, as espresso(5) describes it. A cube is counted in symbols, not in fields or
 * lines. */
#include "io/pla.h"
#include "io/readers.h"
#include "wta/limits.h"

struct reader {
  struct source *source;
  struct wta_error *error;
  struct pla pla;
  bool has_inputs, ended;
  size_t position;   /* in the cube being read */
  bool after_a_cube; /* it began on the line where another ended */
};

#define REFUSE_HERE(reader, at, ...) REFUSE_AT((reader)->source, at, (reader)->error, __VA_ARGS__)

static bool parse_size(struct reader *reader, char *at, bool inputs) {
  const char *what = inputs ? "inputs" : "outputs";
  const int limits[] = {WTA_MAX_TABLE_OUTPUTS, WTA_MAX_INPUTS}, most = limits[inputs];
  size_t *size = inputs ? &reader->pla.inputs : &reader->pla.outputs;
  const bool known = inputs ? reader->has_inputs : *size > 0;
  guint64 count = 0;
  at = g_strstrip(at);
  if (!g_ascii_string_to_unsigned(at, 10, !inputs, most, &count, NULL))
    return REFUSE_HERE(reader, at, "the number of %s must be from %d to the limit of %d", what,
                       !inputs, most);
  if (known && count != *size)
    return REFUSE_HERE(reader, at, "the number of %s was given as %zu before", what, *size);
  *size = count;
  reader->has_inputs |= inputs;
  return true;
}

static bool parse_type(struct reader *reader, char *at) {
  static const struct {
    const char *name;
    unsigned sets;
  } types[] = {{"f", SET_ON},  {"fd", SET_ON | SET_FREE},  {"fr", SET_ON | SET_OFF},
               {"r", SET_OFF}, {"dr", SET_OFF | SET_FREE}, {"fdr", SET_ON | SET_OFF | SET_FREE}};
  at = g_strstrip(at);
  if (reader->pla.lines->len)
    return REFUSE_HERE(reader, NULL, "'.type' must come before the cubes");
  for (size_t t = 0; t < G_N_ELEMENTS(types); t++) {
    if (g_ascii_strcasecmp(at, types[t].name) != 0) continue;
    reader->pla.type = types[t].sets;
    return true;
  }
  return REFUSE_HERE(reader, at,
                     "'.type %.60s' is not supported; the types are f, fd, fr, fdr, r and dr", at);
}

/* The names may run on over lines that start like a name. */
static bool parse_names(struct reader *reader, char *at, GPtrArray *names, size_t count) {
  struct source *source = reader->source;
  for (;; at = source->line) {
    char *word = NULL;
    for (size_t size = 0; names->len <= WTA_MAX_INPUTS && (size = next_word(&at, &word));)
      g_ptr_array_add(names, g_strndup(word, size));
    if (names->len >= count || strchr(".012-#\r\n", *skip_blanks(source->rest))) return true;
    source_next_line(source);
  }
}

static bool parse_keyword(struct reader *reader, char *at) {
  static const char *const unsupported[] = {".mv",   ".label",    ".phase",          ".pair",
                                            ".kiss", ".symbolic", ".symbolic-output"};
  struct pla *pla = &reader->pla;
  char *word = NULL, *comment = strchr(at, '#');
  if (comment && g_ascii_isspace(comment[-1])) *comment = '\0';
  const size_t size = next_word(&at, &word);
  if (word_is(word, size, ".i")) return parse_size(reader, at, true);
  if (word_is(word, size, ".o")) return parse_size(reader, at, false);
  if (word_is(word, size, ".type")) return parse_type(reader, at);
  if (word_is(word, size, ".ilb")) return parse_names(reader, at, pla->input_names, pla->inputs);
  if (word_is(word, size, ".ob")) return parse_names(reader, at, pla->output_names, pla->outputs);
  reader->ended = word_is(word, size, ".e") || word_is(word, size, ".end");
  for (size_t k = 0; k < G_N_ELEMENTS(unsupported); k++)
    if (word_is(word, size, unsupported[k]))
      return REFUSE_HERE(reader, word,
                         "'%s' changes what the table means, and is not supported; write a plain "
                         "binary PLA",
                         unsupported[k]);
  return true;
}

/* The symbol as struct pla holds it, or -1. */
static int input_symbol(char c) { return c == '2' ? '-' : strchr("01-", c) ? c : -1; }

static int output_symbol(char c, unsigned type) {
  switch (c) {
  case '1':
  case '4': return type & SET_ON;
  case '0': return type & SET_OFF;
  case '-':
  case '2': return type & SET_FREE;
  case '~': return 0;
  case '3': return type & SET_OFF ? -1 : 0; /* Espresso reads it as 0, and its manual as ~ */
  default: return -1;
  }
}

static bool cube_unfinished(struct reader *reader) {
  const struct pla *pla = &reader->pla;
  reader->source->number = g_array_index(pla->lines, uint32_t, pla->lines->len - 1);
  return REFUSE_HERE(reader, NULL,
                     "the symbols do not come out even here; a cube has %zu for the inputs and %zu "
                     "for the outputs",
                     pla->inputs, pla->outputs);
}

static bool parse_cubes(struct reader *reader, const char *at) {
  struct pla *pla = &reader->pla;
  if (reader->position && reader->after_a_cube) return cube_unfinished(reader);
  for (const char *first = at; *at; at++) {
    if (strchr(" \t|", *at)) continue;
    if (!reader->position) {
      const uint32_t line = (uint32_t)reader->source->number;
      g_array_append_val(pla->lines, line);
      reader->after_a_cube = at > first + strspn(first, " \t|");
    }
    const bool input = reader->position < pla->inputs;
    const int symbol = input ? input_symbol(*at) : output_symbol(*at, pla->type);
    if (symbol < 0)
      return REFUSE_HERE(reader, at, "'%.*s' is not a symbol for an %s", g_utf8_skip[(guchar)*at],
                         at, input ? "input; write 0, 1 or -" : "output; write 0, 1, - or ~");
    g_byte_array_append(pla->symbols, &(guint8){(guint8)symbol}, 1);
    if (++reader->position == pla->inputs + pla->outputs) reader->position = 0;
  }
  return true;
}

static bool parse_line(struct reader *reader) {
  char *at = skip_blanks(reader->source->line);
  if (*at == '.') return reader->position ? cube_unfinished(reader) : parse_keyword(reader, at);
  *strchrnul(at, '#') = '\0';
  if (!*at) return true;
  if (reader->has_inputs && reader->pla.outputs) return parse_cubes(reader, at);
  const bool is_cube = strpbrk(at, "01") && !at[strspn(at, "01-~| \t")];
  return !is_cube || REFUSE_HERE(reader, at, "'.i' and '.o' must come before the cubes");
}

static bool check_names(const GPtrArray *names, size_t count, const char *keyword,
                        struct wta_error *error) {
  return !names->len || names->len == count ||
         REFUSE(error, "'%s' lists %u names for %zu columns", keyword, names->len, count);
}

static bool parse(struct reader *reader) {
  const struct pla *pla = &reader->pla;
  while (!reader->ended && source_next_line(reader->source))
    if (!source_in_time(reader->source, reader->error) || !parse_line(reader)) return false;
  if (reader->position) return cube_unfinished(reader);
  if (!reader->has_inputs || !pla->outputs)
    return REFUSE(reader->error,
                  "%s: a PLA needs '.i' and '.o', with the numbers of inputs and outputs",
                  reader->source->name);
  return (check_names(pla->input_names, pla->inputs, ".ilb", reader->error) &&
          check_names(pla->output_names, pla->outputs, ".ob", reader->error)) ||
         source_blame(reader->source, reader->error);
}

struct wta_table *pla_read(struct source *source, const struct wta_columns *columns,
                           struct wta_error *error) {
  g_autoptr(GPtrArray) input_names = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) output_names = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GByteArray) symbols = g_byte_array_new();
  g_autoptr(GArray) lines = g_array_new(false, false, sizeof(uint32_t));
  struct reader reader = {.source = source,
                          .error = error,
                          .pla = {.input_names = input_names,
                                  .output_names = output_names,
                                  .type = SET_ON | SET_FREE,
                                  .symbols = symbols,
                                  .lines = lines}};
  return parse(&reader) ? pla_expand(&reader.pla, source, columns, error) : NULL;
}
