/* Truth tables as strings of digits, one string for each output: ABC's .truth files, and hex or
 * binary from the command line. Read as a number, a string has the output on row r as its bit r. */
#include "io/boolean.h"
#include "io/columns.h"
#include "io/readers.h"
#include "wta/limits.h"

struct strings {
  int bits;         /* that a digit holds */
  size_t size;      /* of each, in digits */
  GPtrArray *start; /* of each */
};

static bool add_string(struct strings *strings, char *start, size_t size, struct wta_error *error) {
  const bool hex = strings->bits == 4;
  if (size > 2 && g_ascii_strncasecmp(start, hex ? "0x" : "0b", 2) == 0) {
    start += 2;
    size -= 2;
  }
  const size_t valid = strspn(start, hex ? "0123456789abcdefABCDEF" : "01");
  if (valid < size)
    return REFUSE(error, "'%.*s' is not a %s digit; for don't-cares or names, use PLA or CSV",
                  g_utf8_skip[(guchar)start[valid]], start + valid, hex ? "hex" : "binary");
  if (size & (size - 1))
    return REFUSE(error,
                  "a truth table of %zu digits; the number must be a power of two, so keep "
                  "leading zeros and put no spaces within an output",
                  size);
  if (strings->start->len && size != strings->size)
    return REFUSE(error, "this output has %zu digits, but the first has %zu", size, strings->size);
  strings->size = size;
  g_ptr_array_add(strings->start, start);
  return table_within_limits(0, 0, strings->start->len, error);
}

/* On failure, leaves `*at` at the string that is wrong. */
static bool add_strings(struct strings *strings, char **at, struct wta_error *error) {
  static const char separators[] = " \t\r\n|,";
  for (size_t size = 0; *(*at += strspn(*at, separators)); *at += size) {
    size = strcspn(*at, separators);
    if (!add_string(strings, *at, size, error)) return false;
  }
  return true;
}

static struct wta_table *table_of(const struct strings *strings, const struct wta_columns *columns,
                                  const struct wta_budget *budget, struct wta_error *error) {
  if (!strings->start->len) {
    error_set(error, WTA_ERROR_INPUT, "the truth table is empty");
    return NULL;
  }
  const size_t rows = strings->size * strings->bits;
  g_autoptr(GArray) picked = NULL;
  g_autoptr(wta_table) table = table_of_picked_outputs(g_bit_storage(rows) - 1, strings->start->len,
                                                       NULL, columns, &picked, error);
  if (!table || !table_fill(table, budget, error)) return NULL;
  for (size_t r = 0; r < rows; r++) {
    const size_t digit = strings->size - 1 - r / strings->bits, bit = r % strings->bits;
    for (size_t o = 0; o < table->outputs; o++) {
      const char *string = strings->start->pdata[choice_at(picked, o)];
      table_row(table, r)->labels[o] = g_ascii_xdigit_value(string[digit]) >> bit & 1;
    }
  }
  return g_steal_pointer(&table);
}

struct wta_table *truth_read(struct source *source, const struct wta_columns *columns,
                             struct wta_error *error) {
  g_autoptr(GPtrArray) start = g_ptr_array_new();
  struct strings strings = {.bits = 1, .start = start};
  while (source_next_line(source)) {
    char *at = source->line;
    *strchrnul(at, '#') = '\0';
    if (!source_in_time(source, error)) return NULL;
    if (add_strings(&strings, &at, error)) continue;
    source_locate(source, at, error);
    return NULL;
  }
  struct wta_table *table = table_of(&strings, columns, source->budget, error);
  if (!table) source_blame(source, error);
  return table;
}

struct wta_table *wta_table_from_digits(const char *text, int base,
                                        const struct wta_columns *columns,
                                        struct wta_error *error) {
  if (base != 2 && base != 16) {
    error_set(error, WTA_ERROR_INPUT, "the base of a truth table is 2 or 16, not %d", base);
    return NULL;
  }
  g_autofree char *copy = g_utf8_make_valid(text, -1);
  g_autoptr(GPtrArray) start = g_ptr_array_new();
  struct strings strings = {.bits = base == 16 ? 4 : 1, .start = start};
  char *at = copy;
  return add_strings(&strings, &at, error) ? table_of(&strings, columns, NULL, error) : NULL;
}
