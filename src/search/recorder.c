/* Only the clauses that the empty clause rests on are written, each into a numbered slot that is
 * used again after the clause's last use. */
#include "search/recorder.h"

#include "search/pool.h"
#include "search/spell.h"
#include "search/theory.h"

enum source { ASSUMPTION, DEFINITION, LEMMA };

struct input {
  uint8_t source, gate;
  uint32_t first_reason, reasons;
};

struct recorder {
  FILE *trace;
  char *bytes;
  size_t size;
  GArray *inputs, *reasons;
};

struct recorder *recorder_new(void) {
  struct recorder *recorder = g_new0(struct recorder, 1);
  recorder->trace = open_memstream(&recorder->bytes, &recorder->size);
  recorder->inputs = g_array_new(false, false, sizeof(struct input));
  recorder->reasons = g_array_new(false, false, sizeof(struct reason));
  return recorder;
}

void recorder_free(struct recorder *recorder) {
  if (!recorder) return;
  fclose(recorder->trace);
  free(recorder->bytes);
  reasons_clear(recorder->reasons);
  g_array_unref(recorder->inputs);
  g_array_unref(recorder->reasons);
  g_free(recorder);
}

FILE *recorder_trace(struct recorder *recorder) { return recorder->trace; }

void recorder_add_assumption(struct recorder *recorder) {
  g_array_append_val(recorder->inputs, (struct input){.source = ASSUMPTION});
}

void recorder_add_definition(struct recorder *recorder) {
  g_array_append_val(recorder->inputs, (struct input){.source = DEFINITION});
}

void recorder_add_lemma(struct recorder *recorder, size_t gate, const GArray *reasons) {
  const struct input input = {LEMMA, (uint8_t)gate, recorder->reasons->len, reasons->len};
  g_array_append_val(recorder->inputs, input);
  g_array_append_vals(recorder->reasons, reasons->data, reasons->len);
  for (size_t k = input.first_reason; k < recorder->reasons->len; k++) {
    fmpz *multiplier = &g_array_index(recorder->reasons, struct reason, k).multiplier;
    const fmpz shared = *multiplier;
    fmpz_init_set(multiplier, &shared);
  }
}

/* Binary LIDRUP has a letter for each line, and then zero-terminated lists of these numbers. */
static int64_t next_number(const uint8_t **at) {
  uint64_t bits = 0;
  for (unsigned shift = 0;; shift += 7) {
    const uint8_t byte = *(*at)++;
    bits |= (uint64_t)(byte & 0x7F) << shift;
    if (byte < 0x80) return bits & 1 ? -(int64_t)(bits >> 1) : (int64_t)(bits >> 1);
  }
}

static const uint8_t *skip_list(const uint8_t *at) { return at + strlen((const char *)at) + 1; }

/* A clause of the trace, by its id. */
struct clause {
  const uint8_t *literals;
  const struct input *input; /* NULL if it was derived, when its hints follow its literals */
  uint32_t last_use, slot;
};

/* Lists the clauses up to the first empty one, and returns its id, or 0. */
static size_t read_trace(struct recorder *recorder, GArray *clauses) {
  fflush(recorder->trace);
  const uint8_t *at = (const uint8_t *)recorder->bytes, *end = at + recorder->size;
  for (size_t inputs = 0; at < end;) {
    const uint8_t letter = *at++;
    if (letter == 's') {
      while (g_ascii_isupper(*at)) at++;
    } else if (letter == 'i' || letter == 'l') {
      const size_t id = next_number(&at);
      if (id >= clauses->len) g_array_set_size(clauses, (guint)id + 1);
      struct clause *clause = &g_array_index(clauses, struct clause, id);
      clause->literals = at;
      if (letter == 'i') clause->input = &g_array_index(recorder->inputs, struct input, inputs++);
      if (!*at) return id;
      at = letter == 'i' ? skip_list(at) : skip_list(skip_list(at));
    } else {
      at = skip_list(at);
    }
  }
  return 0;
}

struct printer {
  const struct engine *engine;
  struct clause *clauses;
  GString *text, *line;
  /* The proof's numbers, given on first use. */
  uint32_t *point_numbers, *variable_numbers, points, variables, slots;
  GArray *free_slots;
  const uint32_t *source;
};

void atom_print(struct atom atom, const uint32_t *points, GString *text) {
  static const char *const names[] = {"value", "sign", "agree", "order", "mirror"};
  g_string_append(text, names[atom.kind]);
  put_integer(text, atom.gate + 1);
  put_integer(text, atom_points(atom) ? points[0] : atom.a + 1);
  if (atom.kind >= ATOM_AGREE) put_integer(text, atom_points(atom) ? points[1] : atom.b + 1);
  g_string_append_c(text, '\n');
}

static uint32_t point_number(struct printer *printer, uint32_t sample) {
  if (!printer->point_numbers[sample]) {
    struct point point = printer->engine->samples[sample].point;
    fmpz permuted[MAX_GATES]; /* shallow copies */
    for (size_t i = 0; printer->source && i < point.inputs; i++)
      permuted[i] = point.coordinates[printer->source[i]];
    if (printer->source) point.coordinates = permuted;
    point_print(&point, printer->engine->question, printer->text);
    printer->point_numbers[sample] = ++printer->points;
  }
  return printer->point_numbers[sample];
}

static uint32_t variable_number(struct printer *printer, size_t index) {
  if (!printer->variable_numbers[index]) {
    const struct variable *variable = &printer->engine->variables[index];
    uint32_t points[2] = {0};
    for (size_t i = 0; i < atom_points(variable->atom); i++)
      points[i] = point_number(printer, i ? variable->twin : variable->sample);
    atom_print(variable->atom, points, printer->text);
    printer->variable_numbers[index] = ++printer->variables;
  }
  return printer->variable_numbers[index];
}

/* The separator's rows are scaled, and the proof's are not. Signs need no row in a proof. */
static void print_reason(struct printer *printer, const struct reason *reason) {
  const struct engine *engine = printer->engine;
  g_auto(fmpq) multiplier = RATIONAL(0);
  if (!reason->is_atom) {
    fmpz_mul(&multiplier.num, &reason->multiplier, &engine->samples[reason->index].point.unit);
    put_rational(printer->line, &multiplier);
    put_integer(printer->line, point_number(printer, reason->index));
    if (!engine->question->pool) put_integer(printer->line, reason->level + 1);
  } else if (engine->variables[reason->index].atom.kind != ATOM_SIGN) {
    const size_t input = engine->variables[reason->index].atom.a;
    fmpz_set(&multiplier.num, &reason->multiplier);
    fmpq_div(&multiplier, &multiplier, &engine->question->pool->scale[input]);
    put_rational(printer->line, &multiplier);
    put_integer(printer->line, -(int64_t)variable_number(printer, reason->index));
  }
  if (reason->ends_step) g_string_append(printer->line, " 0");
}

static void print_hints(struct printer *printer, const uint8_t *at, size_t id) {
  for (size_t hint = 0; (hint = next_number(&at));) {
    struct clause *used = &printer->clauses[hint];
    if (!used->slot) continue; /* an assumption, which the checker has in force throughout */
    put_integer(printer->line, used->slot);
    if (used->last_use != id) continue;
    g_array_append_val(printer->free_slots, used->slot);
    used->last_use = 0;
  }
}

static void print_clause(struct printer *printer, size_t id) {
  struct clause *clause = &printer->clauses[id];
  const struct input *input = clause->input;
  GArray *free_slots = printer->free_slots;
  clause->slot =
      free_slots->len ? g_array_index(free_slots, uint32_t, free_slots->len - 1) : ++printer->slots;
  g_array_set_size(free_slots, MAX(free_slots->len, 1) - 1);

  GString *line = g_string_assign(printer->line, !input ? "r" : input->source == LEMMA ? "f" : "a");
  put_integer(line, clause->slot);
  const uint8_t *at = clause->literals;
  for (int64_t literal = 0; (literal = next_number(&at));)
    put_integer(line, (literal < 0 ? -1 : 1) * (int64_t)variable_number(printer, labs(literal)));
  put_integer(line, 0);
  if (!input) print_hints(printer, at, id);
  if (input && input->source == LEMMA) put_integer(line, input->gate + 1);
  const GArray *reasons = printer->engine->recorder->reasons;
  for (size_t k = 0; input && k < input->reasons; k++)
    print_reason(printer, &g_array_index(reasons, struct reason, input->first_reason + k));
  g_string_append_len(printer->text, line->str, (gssize)line->len);
  g_string_append_c(printer->text, '\n');
}

/* The proof has declared the cube's atoms already. An order says the same whichever way round its
 * inputs are named, as the checker takes the side that the cube assumes. */
static void number_assumption(struct printer *printer, struct atom atom) {
  const uint32_t *source = printer->source;
  if (source && atom.kind == ATOM_ORDER)
    atom = (struct atom){ATOM_ORDER, atom.gate, MIN(source[atom.a], source[atom.b]),
                         MAX(source[atom.a], source[atom.b])};
  const int variable = engine_variable(printer->engine, atom);
  if (variable)
    variable_number(printer, variable);
  else
    printer->variables++;
}

bool engine_print_proof(struct engine *engine, const GArray *literals, const uint32_t *source,
                        GString *text, struct wta_error *error) {
  g_autoptr(GArray) store = g_array_new(false, true, sizeof(struct clause));
  const size_t empty = read_trace(engine->recorder, store);
  if (!empty) return FAULT(error, "the solver's trace has no empty clause");
  struct clause *clauses = (struct clause *)store->data;
  clauses[empty].last_use = (uint32_t)empty + 1;
  for (size_t id = empty; id > 0; id--) {
    if (!clauses[id].last_use || clauses[id].input) continue;
    if (!clauses[id].literals) return FAULT(error, "the solver's trace lacks clause %zu", id);
    const uint8_t *at = skip_list(clauses[id].literals);
    for (size_t hint = 0; (hint = next_number(&at));)
      if (!clauses[hint].last_use) clauses[hint].last_use = (uint32_t)id;
  }

  g_autofree uint32_t *point_numbers = g_new0(uint32_t, engine->sample_count + 1);
  g_autofree uint32_t *variable_numbers = g_new0(uint32_t, engine->variable_count + 1);
  g_autoptr(GString) line = g_string_new(NULL), declared_above = g_string_new(NULL);
  g_autoptr(GArray) free_slots = g_array_new(false, false, sizeof(uint32_t));
  struct printer printer = {engine,        clauses,          declared_above,           line,
                            point_numbers, variable_numbers, .free_slots = free_slots, source};
  for (size_t i = 0; i < literals->len; i++)
    number_assumption(&printer, g_array_index(literals, struct literal, i).atom);
  printer.text = text;
  for (size_t id = 1; id <= empty; id++)
    if (clauses[id].last_use && !(clauses[id].input && clauses[id].input->source == ASSUMPTION))
      print_clause(&printer, id);
  return true;
}
