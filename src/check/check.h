/* wta-check: the trusted kernel. It shares no code with the search, solves no linear program and
 * runs no SAT solver: it lists cases, computes labels, multiplies, adds and propagates.
 * docs/proofs.md gives the format, and docs/soundness.md the argument for each rule.
 *
 * Indices count from 0 here, and from 1 in the file. */
#pragma once

#include <setjmp.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include <gmp.h>

enum {
  MAX_GATES = 64, /* and outputs */
  MAX_INPUTS = 1024,
  MAX_LEVELS = 255,
  MAX_SPLITS = 2000,         /* nested */
  MAX_GRID_POINTS = 1 << 24, /* on which a circuit is evaluated */
  MAX_EXPONENT = 1000,       /* in a CSV file */
};

typedef uint64_t set; /* of gates or of outputs */

static inline set only(long index) { return (set)1 << index; }
static inline bool has(set members, long index) { return members >> index & 1; }

/* Storage that grows, and whose new items are all zero bytes. */
#define LIST(type)                                                                                 \
  struct {                                                                                         \
    type *at;                                                                                      \
    long size, capacity;                                                                           \
  }
#define RESERVE(checker, list, count)                                                              \
  ((list).at = reserve(checker, (list).at, &(list).capacity, count, sizeof *(list).at))
#define APPEND(checker, list) (RESERVE(checker, list, (list).size + 1), &(list).at[(list).size++])

enum ties { FREE, IGNORE, FIRST, LAST, ALL };
enum domain { REALS, BOX, GRID, TABLE };

struct labels {
  set on, off;
};

struct row {
  mpq_t *x;
  long inputs;
  struct labels labels, confirmed; /* confirmed: by the user's file */
};

struct statement {
  enum domain domain;
  long inputs, outputs, k, grid;
  enum ties ties;
  LIST(struct row) rows; /* sorted */
  long depth;            /* 0 for any */
  bool layered;
  long needs; /* the claim: no circuit has fewer gates */
  bool has_circuit;
};

/* What the first gates are for, in the case at hand. */
struct plan {
  long size;
  set placed, given; /* outputs, and gates that are just their labels */
  set outputs[MAX_GATES + 1];
  long layer[MAX_GATES + 1];
};

/* The input  sum of x[level] * e^(level - standard),  for a small enough e > 0. */
struct point {
  mpq_t *x;
  long levels, standard;
  struct labels labels;
  int variable[MAX_GATES]; /* for each gate's value here, or 0 */
  long zeros;              /* within a lemma: the levels of the gate's sum shown to be 0 */
};

enum atom { VALUE, SIGN, AGREE, ORDER, MIRROR };

struct variable {
  enum atom atom;
  long gate, a, b;
  int value; /* 1, -1, or 0 while it has none */
};

struct term {
  long point, level;
  mpq_t multiplier; /* negated where the gate is off */
};

typedef LIST(int) literals;

struct checker {
  /* The text. */
  FILE *file;
  const char *name;
  char *line, *cursor;
  size_t line_capacity;
  long line_number;
  jmp_buf rejected;
  char reason[512];

  struct statement statement;
  set wanted, conflicts[MAX_GATES], total;
  bool list;

  LIST(struct point) points;
  LIST(struct variable) variables; /* variable v is at[v - 1] */
  int sign_variable[MAX_GATES][MAX_GATES];
  literals trail;       /* those that are true now */
  LIST(literals) slots; /* the live clauses */
  literals clause;      /* the one being checked */
  LIST(struct term) terms;
  LIST(mpq_t) scratch;
};

/* check.c. Returns whether the proof holds; if not, `reason` says why. The checker starts as all
 * zeros, and `table` may be NULL. */
bool checker_run(struct checker *c, FILE *proof, const char *name, FILE *table,
                 const char *table_name);
void checker_clear(struct checker *c);
/* Unless `holds`, gives up with the place and this reason. */
#define REQUIRE(c, holds, ...) ((holds) ? (void)0 : reject(c, __VA_ARGS__))
_Noreturn void reject(struct checker *c, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void *reserve(struct checker *c, void *items, long *capacity, long count, size_t size);
mpq_t *numbers_new(struct checker *c, long count);
void numbers_free(mpq_t *numbers, long count);
/* At least `count` numbers, all zero, valid until the next call. */
mpq_t *scratch(struct checker *c, long count);
void add_product(mpq_t sum, const mpq_t a, const mpq_t b);

/* text.c */
#define DIGITS "0123456789"
bool try_next_line(struct checker *c);
void next_line(struct checker *c); /* the present one must be used up */
bool at_line_end(struct checker *c);
bool comes_next(struct checker *c, const char *word);
/* Moves past the word, if it comes next. */
bool take(struct checker *c, const char *word);
void expect(struct checker *c, const char *word);
char *read_word(struct checker *c);
/* The place of the next word among the NULL-terminated `words`, or -1. */
int take_one_of(struct checker *c, const char *const *words);
long read_integer(struct checker *c, const char *what, long least, long most);
/* Reads a number from 1 to `count`, and returns it less 1. */
long read_index(struct checker *c, const char *what, long count);
/* An integer or a fraction, such as -3/2. */
bool parse_rational(const char *word, mpq_t value);
void read_rational(struct checker *c, mpq_t value);

/* statement.c */
void read_statement(struct checker *c);
/* `table_name` is the file that the table was compared with, or NULL. */
void describe(const struct statement *statement, const char *table_name, FILE *stream);
struct row *find_row(const struct statement *statement, mpq_t *x);
/* False if the point is not in the input set, or the tie rule specifies nothing there. */
bool find_labels(const struct statement *statement, struct point *point);

/* circuit.c, table.c */
void check_circuit(struct checker *c);
void compare_table(struct checker *c);

/* cases.c, symmetry.c */
void check_cases(struct checker *c);
bool gate_reads(const struct checker *c, const struct plan *plan, long gate, long earlier);
void assume_symmetries(struct checker *c, const struct plan *plan);

/* cube.c */
void check_cube(struct checker *c, const struct plan *plan, long splits);
/* Reads an atom, if one comes next, and returns its new variable; or else 0. */
int declare_variable(struct checker *c, const struct plan *plan);
void make_true(struct checker *c, int literal);
/* Undoes every declaration and assignment past these counts. */
void forget(struct checker *c, long points, long variables, long trail);

/* lemma.c. The clause's literals are false on entry, and each of these derives a contradiction. */
void check_farkas(struct checker *c, const struct plan *plan);
void check_agreement(struct checker *c, const struct plan *plan);
