/* Lines of words. Blank lines and those that start with '#' are skipped. */
#include "check.h"

#include <string.h>

static bool is_space(char letter) {
  return letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t';
}

static bool ends_word(char letter) { return !letter || is_space(letter); }

bool at_line_end(struct checker *c) {
  while (is_space(*c->cursor)) c->cursor++;
  return !*c->cursor;
}

bool try_next_line(struct checker *c) {
  do {
    c->line_number++;
    const ssize_t length = getline(&c->line, &c->line_capacity, c->file);
    REQUIRE(c, length >= 0 || feof(c->file), "the file cannot be read");
    if (length < 0) return false;
    REQUIRE(c, strlen(c->line) == (size_t)length, "this is not text");
    c->cursor = c->line;
  } while (at_line_end(c) || *c->cursor == '#');
  return true;
}

void next_line(struct checker *c) {
  REQUIRE(c, !c->line || at_line_end(c), "unexpected '%.40s'", read_word(c));
  const bool first = !c->line;
  REQUIRE(c, try_next_line(c), first ? "the proof is empty" : "the proof is cut off");
}

bool comes_next(struct checker *c, const char *word) {
  if (at_line_end(c) || *c->cursor != *word) return false;
  const size_t length = strlen(word);
  return strncmp(c->cursor, word, length) == 0 && ends_word(c->cursor[length]);
}

bool take(struct checker *c, const char *word) {
  if (!comes_next(c, word)) return false;
  c->cursor += strlen(word);
  return true;
}

int take_one_of(struct checker *c, const char *const *words) {
  for (int i = 0; words[i]; i++)
    if (take(c, words[i])) return i;
  return -1;
}

char *read_word(struct checker *c) {
  REQUIRE(c, !at_line_end(c), "the line ends too soon");
  char *word = c->cursor;
  while (!ends_word(*c->cursor)) c->cursor++;
  if (*c->cursor) *c->cursor++ = '\0';
  return word;
}

void expect(struct checker *c, const char *word) {
  REQUIRE(c, take(c, word), "expected '%s', not '%.40s'", word, read_word(c));
}

/* Takes an integer of at most 18 digits, if the next word is one. */
static bool take_integer(struct checker *c, long *value) {
  if (at_line_end(c)) return false;
  const bool negative = *c->cursor == '-';
  char *digits = c->cursor + negative, *end = digits;
  long size = 0;
  for (; *end >= '0' && *end <= '9' && end < digits + 18; end++) size = 10 * size + (*end - '0');
  if (end == digits || !ends_word(*end)) return false;
  *value = negative ? -size : size;
  c->cursor = end;
  return true;
}

long read_integer(struct checker *c, const char *what, long least, long most) {
  long value = 0;
  REQUIRE(c, take_integer(c, &value), "expected %s, not '%.40s'", what, read_word(c));
  REQUIRE(c, least <= value && value <= most, "%ld is not %s from %ld to %ld", value, what, least,
          most);
  return value;
}

long read_index(struct checker *c, const char *what, long count) {
  return read_integer(c, what, 1, count) - 1;
}

bool parse_rational(const char *word, mpq_t value) {
  const char *digits = word + (*word == '-');
  /* GMP would skip white space, and take a denominator of 0. */
  if (digits[strspn(digits, DIGITS "/")] || mpq_set_str(value, word, 10) != 0 ||
      mpz_sgn(mpq_denref(value)) == 0)
    return false;
  mpq_canonicalize(value);
  return true;
}

void read_rational(struct checker *c, mpq_t value) {
  long small = 0;
  if (take_integer(c, &small)) {
    mpq_set_si(value, small, 1);
    return;
  }
  const char *word = read_word(c);
  REQUIRE(c, parse_rational(word, value), "expected a number, not '%.40s'", word);
}
