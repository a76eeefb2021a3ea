/* From cubes to rows. The labels first collect the sets that a row is listed in, and are settled
 * at the end. The work is counted, and refused if too much, before any of it is done.
 *
 * Where a PLA lists both its on-set and its off-set, the other rows are free. A wide one is then
 * expanded sparsely, to the listed rows alone. */
#include "io/boolean.h"
#include "io/columns.h"
#include "io/pla.h"
#include "wta/limits.h"

enum { ALWAYS_FULL_INPUTS = 12 };

struct expansion {
  const struct pla *pla;
  struct source *source;
  struct wta_error *error;
  struct wta_table *table;
  const GArray *picked;
  bool sparse;

  /* The current cube. */
  size_t cube;
  size_t *dashes, dash_count; /* the inputs that take either value */
  size_t *marked, mark_count; /* the table's outputs of which it says something */
  uint8_t *sets;              /* what it says, for each of the table's outputs */
};

static const uint8_t *cube_at(const struct pla *pla, size_t cube) {
  return pla->symbols->data + cube * (pla->inputs + pla->outputs);
}

static void enter_cube(struct expansion *expansion, size_t cube) {
  const struct pla *pla = expansion->pla;
  const uint8_t *symbols = cube_at(pla, cube);
  expansion->cube = cube;
  expansion->source->number = g_array_index(pla->lines, uint32_t, cube);
  expansion->dash_count = expansion->mark_count = 0;
  for (size_t i = 0; i < pla->inputs; i++)
    if (symbols[i] == '-') expansion->dashes[expansion->dash_count++] = i;
  for (size_t o = 0; o < expansion->table->outputs; o++) {
    expansion->sets[o] = symbols[pla->inputs + choice_at(expansion->picked, o)];
    if (expansion->sets[o]) expansion->marked[expansion->mark_count++] = o;
  }
}

/* Counts the rows of all the cubes, with repeats. */
static bool count_rows(struct expansion *expansion, size_t *rows) {
  size_t work = 0;
  for (size_t c = 0; c < expansion->pla->lines->len; c++) {
    enter_cube(expansion, c);
    if (!expansion->mark_count) continue;
    const size_t size = (size_t)1 << MIN(expansion->dash_count, 40);
    *rows += size;
    work += size * expansion->mark_count;
    if (work > WTA_MAX_PLA_EXPANSION)
      return REFUSE_AT(expansion->source, NULL, expansion->error,
                       "with this cube of 2^%zu rows, the cubes expand past the limit of %d "
                       "entries; drop inputs, or pick fewer outputs",
                       expansion->dash_count, WTA_MAX_PLA_EXPANSION);
  }
  return true;
}

static bool covers(const uint8_t *cube, const struct row *row) {
  for (size_t i = 0; i < row->inputs; i++)
    if (cube[i] == (fmpq_is_zero(&row->point[i]) ? '1' : '0')) return false;
  return true;
}

static bool contradiction(const struct expansion *expansion, const struct row *row, size_t output) {
  const struct pla *pla = expansion->pla;
  const size_t column = pla->inputs + choice_at(expansion->picked, output);
  const uint8_t opposite = expansion->sets[output] ^ (SET_ON | SET_OFF);
  size_t other = 0;
  while (cube_at(pla, other)[column] != opposite || !covers(cube_at(pla, other), row)) other++;
  return REFUSE_AT(expansion->source, NULL, expansion->error,
                   "this cube and the one on line %u share a row, and give %.60s opposite values "
                   "there; write ~ for an output of which a cube says nothing",
                   g_array_index(pla->lines, uint32_t, other),
                   expansion->table->output_names[output]);
}

static bool mark(const struct expansion *expansion, const struct row *row, uint8_t *sets) {
  for (size_t m = 0; m < expansion->mark_count; m++) {
    const size_t o = expansion->marked[m];
    sets[o] |= expansion->sets[o];
    if (sets[o] & SET_ON && sets[o] & SET_OFF) return contradiction(expansion, row, o);
  }
  return true;
}

/* Row r's sets are at r * outputs in one block, which stays in the cache as the rows would not. */
static bool mark_full(const struct expansion *expansion, uint8_t *block) {
  const struct wta_table *table = expansion->table;
  const uint8_t *symbols = cube_at(expansion->pla, expansion->cube);
  size_t ones = 0, dashes = 0, subset = 0;
  for (size_t i = 0; i < table->inputs; i++) {
    ones |= (size_t)(symbols[i] == '1') << i;
    dashes |= (size_t)(symbols[i] == '-') << i;
  }
  do {
    const size_t r = ones | subset;
    if (!mark(expansion, table_row(table, r), block + r * table->outputs)) return false;
    subset = (subset - dashes) & dashes;
  } while (subset);
  return true;
}

static bool mark_sparse(const struct expansion *expansion) {
  struct wta_table *table = expansion->table;
  const uint8_t *symbols = cube_at(expansion->pla, expansion->cube);
  g_autofree fmpq *point = g_new(fmpq, table->inputs);
  g_autofree uint8_t *none = g_new0(uint8_t, table->outputs);
  for (size_t i = 0; i < table->inputs; i++) point[i] = RATIONAL(symbols[i] == '1');
  for (size_t subset = 0, output = 0; subset < (size_t)1 << expansion->dash_count; subset++) {
    for (size_t d = 0; d < expansion->dash_count; d++)
      point[expansion->dashes[d]] = RATIONAL(subset >> d & 1);
    const struct row *row = table_find(table, point);
    if (!row) {
      table_add(table, point, none, expansion->source->number, &output);
      row = table_row(table, table->rows->len - 1);
    }
    if (!source_in_time(expansion->source, expansion->error) || !mark(expansion, row, row->labels))
      return false;
  }
  return true;
}

/* A don't-care overrides on, as in Espresso, but never off: its covers avoid the off-set. */
static uint8_t settle(unsigned sets, unsigned type) {
  if (sets & SET_OFF) return WTA_OFF;
  if (sets & SET_FREE) return WTA_DONT_CARE;
  if (sets & SET_ON || !(type & SET_ON)) return WTA_ON;
  return type & SET_OFF ? WTA_DONT_CARE : WTA_OFF;
}

static bool plan(struct expansion *expansion) {
  const struct pla *pla = expansion->pla;
  struct wta_table *table = expansion->table;
  const bool rest_free = pla->type & SET_ON && pla->type & SET_OFF;
  if (!rest_free && !full_table_within_limits(table->inputs, table->outputs, expansion->error))
    return source_blame(expansion->source, expansion->error);
  size_t rows = 0;
  if (!count_rows(expansion, &rows)) return false;
  expansion->sparse = rest_free && pla->inputs > ALWAYS_FULL_INPUTS &&
                      (pla->inputs > WTA_MAX_BOOLEAN_INPUTS || rows < (size_t)1 << pla->inputs);
  const bool possible =
      expansion->sparse ? table_within_limits(rows, table->inputs, table->outputs, expansion->error)
                        : table_fill(table, expansion->source->budget, expansion->error);
  return possible || source_blame(expansion->source, expansion->error);
}

static bool expand(struct expansion *expansion) {
  const struct wta_table *table = expansion->table;
  if (!plan(expansion)) return false;
  g_autofree uint8_t *block = g_new0(uint8_t, table->rows->len * table->outputs + 1);
  for (size_t c = 0; c < expansion->pla->lines->len; c++) {
    enter_cube(expansion, c);
    if (!source_in_time(expansion->source, expansion->error)) return false;
    if (expansion->mark_count &&
        !(expansion->sparse ? mark_sparse(expansion) : mark_full(expansion, block)))
      return false;
  }
  for (size_t r = 0; r < table->rows->len; r++) {
    uint8_t *labels = table_row(table, r)->labels;
    const uint8_t *sets = expansion->sparse ? labels : block + r * table->outputs;
    for (size_t o = 0; o < table->outputs; o++) labels[o] = settle(sets[o], expansion->pla->type);
  }
  return true;
}

struct wta_table *pla_expand(const struct pla *pla, struct source *source,
                             const struct wta_columns *columns, struct wta_error *error) {
  const char *const *names =
      pla->output_names->len ? (const char *const *)pla->output_names->pdata : NULL;
  g_autoptr(GArray) picked = NULL;
  g_autoptr(wta_table) table =
      table_of_picked_outputs(pla->inputs, pla->outputs, names, columns, &picked, error);
  if (!table) {
    source_blame(source, error);
    return NULL;
  }
  for (size_t i = 0; i < pla->input_names->len; i++)
    table_rename(&table->input_names[i], pla->input_names->pdata[i]);
  g_autofree size_t *dashes = g_new(size_t, pla->inputs + 1),
                    *marked = g_new(size_t, table->outputs);
  g_autofree uint8_t *sets = g_new(uint8_t, table->outputs);
  struct expansion expansion = {
      pla, source, error, table, picked, .dashes = dashes, .marked = marked, .sets = sets};
  return expand(&expansion) ? g_steal_pointer(&table) : NULL;
}
