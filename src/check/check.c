/* The order of a proof's parts, and the checker's memory. */
#include "check.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

_Noreturn void reject(struct checker *c, const char *format, ...) {
  const int place = snprintf(c->reason, sizeof c->reason, "%.200s:%ld: ", c->name, c->line_number);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(c->reason + place, sizeof c->reason - place, format, arguments);
  va_end(arguments);
  /* The reason quotes the file, which must not be able to redraw the terminal. */
  for (char *letter = c->reason + place; *letter; letter++)
    if (*letter < ' ' || *letter > '~') *letter = '?';
  longjmp(c->rejected, 1);
}

void *reserve(struct checker *c, void *items, long *capacity, long count, size_t size) {
  if (count <= *capacity) return items;
  char *larger = realloc(items, 2 * count * size);
  REQUIRE(c, larger, "out of memory");
  memset(larger + *capacity * size, 0, (2 * count - *capacity) * size);
  *capacity = 2 * count;
  return larger;
}

mpq_t *numbers_new(struct checker *c, long count) {
  mpq_t *numbers = malloc((count + 1) * sizeof *numbers);
  REQUIRE(c, numbers, "out of memory");
  for (long i = 0; i < count; i++) mpq_init(numbers[i]);
  return numbers;
}

void numbers_free(mpq_t *numbers, long count) {
  for (long i = 0; numbers && i < count; i++) mpq_clear(numbers[i]);
  free(numbers);
}

mpq_t *scratch(struct checker *c, long count) {
  while (c->scratch.size < count) mpq_init(*APPEND(c, c->scratch));
  for (long i = 0; i < count; i++) mpq_set_ui(c->scratch.at[i], 0, 1);
  return c->scratch.at;
}

static bool is_integer(const mpq_t number) { return mpz_cmp_ui(mpq_denref(number), 1) == 0; }

void add_product(mpq_t sum, const mpq_t a, const mpq_t b) {
  if (mpq_sgn(b) == 0) return;
  if (is_integer(sum) && is_integer(a) && is_integer(b)) {
    mpz_addmul(mpq_numref(sum), mpq_numref(a), mpq_numref(b));
    return;
  }
  mpq_t product;
  mpq_init(product);
  mpq_mul(product, a, b);
  mpq_add(sum, sum, product);
  mpq_clear(product);
}

static void open_text(struct checker *c, FILE *file, const char *name) {
  c->file = file;
  c->name = name;
  c->line_number = 0;
}

bool checker_run(struct checker *c, FILE *proof, const char *name, FILE *table,
                 const char *table_name) {
  if (setjmp(c->rejected)) return false;
  open_text(c, proof, name);
  read_statement(c);
  check_circuit(c);
  check_cases(c);
  expect(c, "qed");
  REQUIRE(c, at_line_end(c) && !try_next_line(c), "there is text after 'qed'");
  if (!table) return true;
  open_text(c, table, table_name);
  compare_table(c);
  return true;
}

void checker_clear(struct checker *c) {
  forget(c, 0, 0, 0);
  for (long r = 0; r < c->statement.rows.size; r++)
    numbers_free(c->statement.rows.at[r].x, c->statement.inputs);
  for (long s = 0; s < c->slots.capacity; s++) free(c->slots.at[s].at);
  for (long t = 0; t < c->terms.size; t++) mpq_clear(c->terms.at[t].multiplier);
  numbers_free(c->scratch.at, c->scratch.size);
  void *const parts[] = {c->line,     c->statement.rows.at, c->points.at, c->variables.at,
                         c->trail.at, c->slots.at,          c->clause.at, c->terms.at};
  for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) free(parts[i]);
}
