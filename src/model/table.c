#include "model/table.h"

#include "wta/limits.h"

static uint64_t mix(uint64_t hash, const fmpz *number) {
  const uint64_t large_prime = 0xFFFFFFFFFFFFFFC5;
  hash ^= COEFF_IS_MPZ(*number) ? fmpz_fdiv_ui(number, large_prime) : (uint64_t)*number;
  hash *= 0x9E3779B97F4A7C15;
  return hash ^ hash >> 32;
}

static guint row_hash(const void *key) {
  const struct row *row = key;
  uint64_t hash = 0;
  for (size_t i = 0; i < row->inputs; i++)
    hash = mix(mix(hash, &row->point[i].num), &row->point[i].den);
  return (guint)hash;
}

static gboolean same_point(const void *left, const void *right) {
  const struct row *a = left, *b = right;
  for (size_t i = 0; i < a->inputs; i++)
    if (!fmpq_equal(&a->point[i], &b->point[i])) return false;
  return true;
}

static struct row *row_new(const struct wta_table *table, const fmpq *point) {
  struct row *row = g_malloc(sizeof *row + table->inputs * sizeof(fmpq) + table->outputs);
  row->inputs = table->inputs;
  row->labels = (uint8_t *)&row->point[table->inputs];
  for (size_t i = 0; i < table->inputs; i++) {
    fmpq_init(&row->point[i]);
    fmpq_set(&row->point[i], &point[i]);
  }
  return row;
}

static void row_free(void *data) {
  struct row *row = data;
  for (size_t i = 0; i < row->inputs; i++) fmpq_clear(&row->point[i]);
  g_free(row);
}

static char **numbered_names(char letter, size_t count) {
  char **names = g_new0(char *, count + 1);
  for (size_t i = 0; i < count; i++) names[i] = g_strdup_printf("%c%zu", letter, i + 1);
  return names;
}

struct wta_table *wta_table_new(size_t inputs, size_t outputs) {
  struct wta_table *table = g_new(struct wta_table, 1);
  *table = (struct wta_table){
      .inputs = inputs,
      .outputs = outputs,
      .input_names = numbered_names('x', inputs),
      .output_names = numbered_names('y', outputs),
      .rows = g_ptr_array_new_with_free_func(row_free),
      .by_point = g_hash_table_new(row_hash, same_point),
  };
  return table;
}

void wta_table_free(struct wta_table *table) {
  if (!table) return;
  g_strfreev(table->input_names);
  g_strfreev(table->output_names);
  g_hash_table_unref(table->by_point);
  g_ptr_array_unref(table->rows);
  g_free(table);
}

const struct row *table_find(const struct wta_table *table, const fmpq *point) {
  struct row *key = row_new(table, point);
  const struct row *found = g_hash_table_lookup(table->by_point, key);
  row_free(key);
  return found;
}

const struct row *table_add(struct wta_table *table, const fmpq *point, const uint8_t *labels,
                            size_t origin, size_t *output) {
  struct row *row = row_new(table, point), *earlier = g_hash_table_lookup(table->by_point, row);
  if (!earlier) {
    row->origin = origin;
    for (size_t o = 0; o < table->outputs; o++) row->labels[o] = labels[o];
    g_ptr_array_add(table->rows, row);
    g_hash_table_add(table->by_point, row);
    return NULL;
  }
  row_free(row);
  for (*output = 0; *output < table->outputs; ++*output) {
    const uint8_t had = earlier->labels[*output], wants = labels[*output];
    if (had != wants && had != WTA_DONT_CARE && wants != WTA_DONT_CARE) return earlier;
  }
  for (size_t o = 0; o < table->outputs; o++)
    if (labels[o] != WTA_DONT_CARE) earlier->labels[o] = labels[o];
  return NULL;
}

void table_append(struct wta_table *table, const fmpq *point, size_t origin) {
  struct row *row = row_new(table, point);
  row->origin = origin;
  g_ptr_array_add(table->rows, row);
  if (!g_hash_table_contains(table->by_point, row)) g_hash_table_add(table->by_point, row);
}

void table_rename(char **slot, const char *name) {
  g_free(*slot);
  *slot = g_strdup(name);
}

static bool is_identity(const size_t *order, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (order[i] != i) return false;
  return true;
}

static void permute(void *items, size_t size, const size_t *order, size_t count) {
  g_autofree char *before = g_memdup2(items, size * count);
  for (size_t i = 0; i < count; i++)
    memcpy((char *)items + i * size, before + order[i] * size, size);
}

void table_reorder(struct wta_table *table, const size_t *inputs, const size_t *outputs) {
  if (is_identity(inputs, table->inputs) && is_identity(outputs, table->outputs)) return;
  permute(table->input_names, sizeof(char *), inputs, table->inputs);
  permute(table->output_names, sizeof(char *), outputs, table->outputs);
  g_hash_table_remove_all(table->by_point);
  for (guint r = table->rows->len; r-- > 0;) { /* backwards, so that the first of repeats stays */
    struct row *row = table->rows->pdata[r];
    permute(row->point, sizeof(fmpq), inputs, table->inputs);
    permute(row->labels, 1, outputs, table->outputs);
    g_hash_table_add(table->by_point, row);
  }
}

bool table_within_limits(size_t rows, size_t inputs, size_t outputs, struct wta_error *error) {
  if (inputs > WTA_MAX_INPUTS)
    return REFUSE(error, "the table has more inputs than the limit of %d", WTA_MAX_INPUTS);
  if (outputs > WTA_MAX_TABLE_OUTPUTS)
    return REFUSE(error, "the table has more outputs than the limit of %d", WTA_MAX_TABLE_OUTPUTS);
  if (rows > WTA_MAX_ROWS)
    return REFUSE(error, "the table has more rows than the limit of %d", WTA_MAX_ROWS);
  if (rows * (inputs + outputs) > WTA_MAX_CELLS)
    return REFUSE(error, "the table has more cells than the limit of %d", WTA_MAX_CELLS);
  return true;
}

bool wta_table_add(struct wta_table *table, const struct wta_vector *point,
                   const enum wta_label *labels, struct wta_error *error) {
  if (point->size != table->inputs)
    return REFUSE(error, "the point has %zu coordinates, but the table %zu inputs", point->size,
                  table->inputs);
  g_autofree uint8_t *bytes = g_new(uint8_t, table->outputs + 1);
  for (size_t o = 0; o < table->outputs; o++) bytes[o] = (uint8_t)labels[o];
  fmpq *coordinates = vector_import(point);
  size_t output = 0;
  const struct row *earlier = table_add(table, coordinates, bytes, table->rows->len + 1, &output);
  _fmpq_vec_clear(coordinates, point->size);
  return !earlier || REFUSE(error, "row %zu has the same point and the opposite value of %s",
                            earlier->origin, table->output_names[output]);
}

size_t wta_table_inputs(const struct wta_table *table) { return table->inputs; }

size_t wta_table_outputs(const struct wta_table *table) { return table->outputs; }

size_t wta_table_rows(const struct wta_table *table) { return table->rows->len; }

const char *wta_table_input_name(const struct wta_table *table, size_t input) {
  return table->input_names[input];
}

const char *wta_table_output_name(const struct wta_table *table, size_t output) {
  return table->output_names[output];
}

struct wta_vector *wta_table_point(const struct wta_table *table, size_t row) {
  return vector_export(table_row(table, row)->point, table->inputs);
}

enum wta_label wta_table_label(const struct wta_table *table, size_t row, size_t output) {
  return table_row(table, row)->labels[output];
}
