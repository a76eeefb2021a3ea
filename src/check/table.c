/* Confirms that the proof's table is the one in a plain CSV file: a header, then the inputs and the
 * outputs of a row on each line. The order of rows and their repetition do not matter. */
#include "check.h"

#include <stdlib.h>
#include <string.h>

#define PLAIN "; 'wta convert --to csv' writes any table in the plain form"

/* An integer, a fraction, or a decimal with an optional exponent. Changes the word. */
static bool parse_decimal(char *word, mpq_t value) {
  if (parse_rational(word, value)) return true;
  char *dot = word + (*word == '-' || *word == '+');
  dot += strspn(dot, DIGITS);
  const long places = *dot == '.' ? (long)strspn(dot + 1, DIGITS) : 0;
  char *exponent = dot + (*dot == '.') + places, *end = exponent;
  const long written = *exponent == 'e' || *exponent == 'E' ? strtol(exponent + 1, &end, 10) : 0;
  if (*end || end == exponent + 1 || written < -MAX_EXPONENT || written > MAX_EXPONENT)
    return false;
  memmove(dot, dot + 1, places);
  dot[places] = '\0';
  if (!parse_rational(word + (*word == '+'), value)) return false;

  mpz_ptr scaled = written < places ? mpq_denref(value) : mpq_numref(value);
  mpz_t scale;
  mpz_init(scale);
  mpz_ui_pow_ui(scale, 10, labs(written - places));
  mpz_mul(scaled, scaled, scale);
  mpz_clear(scale);
  mpq_canonicalize(value);
  return true;
}

/* The one word of the next cell. `rest` moves past the cell, and is NULL after the last. */
static char *read_cell(struct checker *c, char **rest) {
  REQUIRE(c, *rest, "the row has fewer columns than the proof's table" PLAIN);
  c->cursor = strsep(rest, ",");
  REQUIRE(c, !at_line_end(c), "a cell is empty" PLAIN);
  char *word = read_word(c);
  REQUIRE(c, at_line_end(c), "a cell holds two words" PLAIN);
  return word;
}

static void compare_row(struct checker *c) {
  const struct statement *s = &c->statement;
  char *rest = c->line;
  if (!rest[strspn(rest, ", \t\r\n")]) return;
  mpq_t *x = scratch(c, s->inputs + 1);
  for (long i = 0; i < s->inputs; i++)
    REQUIRE(c, parse_decimal(read_cell(c, &rest), x[i]), "input %ld is not a number" PLAIN, i + 1);
  struct labels labels = {0};
  for (long o = 0; o < s->outputs; o++) {
    const char *label = read_cell(c, &rest);
    REQUIRE(c, strchr("01-", *label) && !label[1], "output %ld is none of 0, 1 and -" PLAIN, o + 1);
    if (*label != '-') *(*label == '1' ? &labels.on : &labels.off) |= only(o);
  }
  REQUIRE(c, !rest, "the row has more columns than the proof's table" PLAIN);
  if (!labels.on && !labels.off) return;
  struct row *row = find_row(s, x);
  REQUIRE(c, row && !(labels.on & ~row->labels.on) && !(labels.off & ~row->labels.off),
          "this row is not in the proof's table");
  row->confirmed.on |= labels.on;
  row->confirmed.off |= labels.off;
}

void compare_table(struct checker *c) {
  const struct statement *s = &c->statement;
  /* A row that was taken for the header would go unchecked. It may follow a byte order mark. */
  REQUIRE(c, try_next_line(c) && c->line[strspn(c->line, DIGITS "+-./eE, \t\r\n\xEF\xBB\xBF")],
          "the table has no header" PLAIN);
  REQUIRE(c, s->domain == TABLE, "the proof is not about a table");
  while (try_next_line(c)) compare_row(c);
  for (long r = 0; r < s->rows.size; r++) {
    const struct row *row = &s->rows.at[r];
    REQUIRE(c, row->confirmed.on == row->labels.on && row->confirmed.off == row->labels.off,
            "the proof's table specifies something that this file does not");
  }
}
