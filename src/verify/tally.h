/* A partial assignment to the tests of a formula, with the range that it leaves to each test's sum
 * of literals. */
#pragma once

#include "verify/formula.h"

struct reader {
  uint32_t test, term;
};

struct tally {
  enum truth truth;
  fmpz least, most; /* the weights of its true literals, and of those that are not false */
  GArray *readers;  /* struct reader, or NULL */
};

/* A list of struct tally, one for each test. */
GArray *tallies_new(void);

static inline struct tally *tally_at(const GArray *tallies, uint32_t test) {
  return &g_array_index(tallies, struct tally, test);
}

/* Adds the next test, whose literals must be open. Its range follows them only if `tracked`. */
void tallies_add(GArray *tallies, const struct test *test, bool tracked);

/* Sets an open test, or with TRUTH_OPEN takes a value back, and updates the tests that read it. */
void tallies_set(GArray *tallies, const struct formula *formula, uint32_t test, enum truth truth);
