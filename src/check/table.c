/* Confirms that the proof's table is the one in a plain CSV file: a header, then the inputs and the
 * outputs of a row on each line. The order of rows and their repetition do not matter. */
#include "check.h"

#include <stdlib.h>
#include <string.h>

#define PLAIN "; 'wta convert --to csv' writes any table in the plain form"

/* An integer, a fraction, or a decimal with an optional exponent. */
static void read_decimal(struct checker *c, mpq_t value) {
  char *word = read_word(c), *exponent = strpbrk(word, "eE"), *end = NULL;
  long power = exponent ? strtol(exponent + 1, &end, 10) : 0;
  REQUIRE(c,
          !exponent ||
              (end > exponent + 1 && !*end && -MAX_EXPONENT <= power && power <= MAX_EXPONENT),
          "'%.40s' is not a number" PLAIN, word);
  if (exponent) *exponent = '\0';
  char *dot = strchr(word, '.');
  if (dot) {
    power -= (long)strlen(dot + 1);
    memmove(dot, dot + 1, strlen(dot));
  }
  REQUIRE(c,
          !((dot || exponent) && strchr(word, '/')) &&
              mpq_set_str(value, word + (*word == '+'), 10) == 0 && mpz_sgn(mpq_denref(value)) > 0,
          "'%.40s' is not a number" PLAIN, word);
  mpz_ptr scaled = power < 0 ? mpq_denref(value) : mpq_numref(value);
  mpz_t scale;
  mpz_init(scale);
  mpz_ui_pow_ui(scale, 10, labs(power));
  mpz_mul(scaled, scaled, scale);
  mpz_clear(scale);
  mpq_canonicalize(value);
}

static void compare_row(struct checker *c) {
  static const char *const words[] = {"0", "1", "-", NULL};
  const struct statement *s = &c->statement;
  long commas = 0;
  for (char *comma = c->line; (comma = strchr(comma, ',')); commas++) *comma = ' ';
  if (at_line_end(c)) return;
  REQUIRE(c, commas + 1 == s->inputs + s->outputs,
          "the row has %ld columns, and the proof's table %ld" PLAIN, commas + 1,
          s->inputs + s->outputs);
  mpq_t *x = scratch(c, s->inputs + 1);
  for (long i = 0; i < s->inputs; i++) read_decimal(c, x[i]);
  struct labels labels = {0};
  for (long o = 0; o < s->outputs; o++) {
    const int label = take_one_of(c, words);
    REQUIRE(c, label >= 0, "output %ld is none of 0, 1 and -" PLAIN, o + 1);
    if (label < 2) *(label ? &labels.on : &labels.off) |= only(o);
  }
  REQUIRE(c, at_line_end(c), "a cell holds two words" PLAIN);
  if (!labels.on && !labels.off) return;
  struct row *row = find_row(s, x);
  REQUIRE(c, row && !(labels.on & ~row->labels.on) && !(labels.off & ~row->labels.off),
          "this row is not in the proof's table");
  row->confirmed.on |= labels.on;
  row->confirmed.off |= labels.off;
}

void compare_table(struct checker *c) {
  const struct statement *s = &c->statement;
  REQUIRE(c, try_next_line(c), "the table has no header");
  REQUIRE(c, s->domain == TABLE, "the proof is not about a table");
  while (try_next_line(c)) compare_row(c);
  for (const struct row *row = s->rows.at; row < s->rows.at + s->rows.size; row++)
    REQUIRE(c, row->confirmed.on == row->labels.on && row->confirmed.off == row->labels.off,
            "the proof's table specifies something that this file does not");
}
