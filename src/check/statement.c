/* What is claimed, and the function that the claim is about. */
#include "check.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const char *const tie_rules[] = {"free", "ignore", "first", "last", "all", NULL};

static void read_wta(struct checker *c) {
  static const char *const domains[] = {"reals", "box", "grid", NULL};
  struct statement *s = &c->statement;
  s->inputs = s->outputs = read_integer(c, "a number of inputs", 2, MAX_GATES);
  s->k = read_integer(c, "a number of winners", 1, s->inputs - 1);
  const int ties = take_one_of(c, tie_rules), domain = take_one_of(c, domains);
  REQUIRE(c, ties >= 0 && domain >= 0, "expected a tie rule and an input set");
  s->ties = ties;
  s->domain = domain;
  /* With fewer values, no point would be specified, and outputs could share a gate. */
  if (domain == GRID)
    s->grid = read_integer(c, "a number of values", ties == IGNORE ? s->inputs : 2, INT_MAX);
}

static int compare_rows(const void *left, const void *right) {
  const struct row *a = left, *b = right;
  int order = 0;
  for (long i = 0; i < a->inputs && !order; i++) order = mpq_cmp(a->x[i], b->x[i]);
  return order;
}

struct row *find_row(const struct statement *s, mpq_t *x) {
  const struct row key = {.x = x, .inputs = s->inputs};
  return s->rows.size ? bsearch(&key, s->rows.at, s->rows.size, sizeof key, compare_rows) : NULL;
}

static void read_table(struct checker *c) {
  struct statement *s = &c->statement;
  s->domain = TABLE;
  s->inputs = read_integer(c, "a number of inputs", 0, MAX_INPUTS);
  s->outputs = read_integer(c, "a number of outputs", 1, MAX_GATES);
  for (long left = read_integer(c, "a number of rows", 0, INT_MAX); left > 0; left--) {
    next_line(c);
    expect(c, "row");
    struct row *row = APPEND(c, s->rows);
    *row = (struct row){.x = numbers_new(c, s->inputs), .inputs = s->inputs};
    for (long i = 0; i < s->inputs; i++) read_rational(c, row->x[i]);
    const char *labels = read_word(c);
    REQUIRE(c, strspn(labels, "01-") == (size_t)s->outputs && !labels[s->outputs],
            "expected one of 0, 1 and - for each output");
    for (long o = 0; o < s->outputs; o++) {
      if (labels[o] == '1') row->labels.on |= only(o);
      if (labels[o] == '0') row->labels.off |= only(o);
    }
  }
  if (s->rows.size) qsort(s->rows.at, s->rows.size, sizeof *s->rows.at, compare_rows);
  for (long r = 1; r < s->rows.size; r++)
    REQUIRE(c, compare_rows(&s->rows.at[r - 1], &s->rows.at[r]), "two rows have the same point");
}

void read_statement(struct checker *c) {
  struct statement *s = &c->statement;
  next_line(c);
  expect(c, "wta-proof");
  REQUIRE(c, take(c, "1"), "this checker knows version 1 of the format, not '%.40s'", read_word(c));
  next_line(c);
  if (take(c, "table")) {
    read_table(c);
  } else {
    expect(c, "wta");
    read_wta(c);
  }
  next_line(c);
  if (take(c, "depth")) {
    s->depth = read_integer(c, "a depth", 1, UINT32_MAX);
    next_line(c);
  }
  s->layered = take(c, "layered");
  if (s->layered) next_line(c);
  expect(c, "needs");
  s->needs = read_integer(c, "a number of gates", 1, MAX_GATES + 1);
  next_line(c);
}

/* The sign of input i less input j, which the first level where they differ decides. */
static int compare_inputs(const struct point *point, long inputs, long i, long j) {
  int order = 0;
  for (long level = 0; level < point->levels && !order; level++)
    order = mpq_cmp(point->x[level * inputs + i], point->x[level * inputs + j]);
  return order;
}

/* The sign of input i less a constant. */
static int compare_to(const struct point *point, long inputs, long i, long constant) {
  int order = 0;
  for (long level = 0; level < point->levels && !order; level++)
    order = mpq_cmp_si(point->x[level * inputs + i], level == point->standard ? constant : 0, 1);
  return order;
}

static bool in_input_set(const struct statement *s, const struct point *point) {
  for (long i = 0; i < s->inputs && s->domain != REALS; i++) {
    if (s->domain == GRID && mpz_cmp_ui(mpq_denref(point->x[i]), 1) != 0) return false;
    if (compare_to(point, s->inputs, i, 0) < 0) return false;
    if (compare_to(point, s->inputs, i, s->domain == GRID ? s->grid - 1 : 1) > 0) return false;
  }
  return true;
}

bool find_labels(const struct statement *s, struct point *point) {
  point->labels = (struct labels){0};
  if (s->domain >= GRID && point->levels > 1) return false;
  if (s->domain == TABLE) {
    const struct row *row = find_row(s, point->x);
    if (row) point->labels = row->labels;
    return row;
  }
  long winners = 0;
  for (long i = 0; i < s->inputs; i++) {
    long ahead = 0;
    for (long j = 0; j < s->inputs; j++) {
      const int order = j == i ? -1 : compare_inputs(point, s->inputs, j, i);
      if (order == 0 && s->ties == IGNORE) return false;
      ahead += order > 0 || (order == 0 && s->ties == (j < i ? FIRST : LAST));
    }
    *(ahead < s->k ? &point->labels.on : &point->labels.off) |= only(i);
    winners += ahead < s->k;
  }
  return (winners == s->k || s->ties == ALL) && in_input_set(s, point);
}

static const char *plural(long count) { return count == 1 ? "" : "s"; }

void describe(const struct statement *s, const char *table_name, FILE *stream) {
  /* At depth 1, a gate that is no output can be dropped. */
  const bool never = s->depth == 1 && s->needs > s->outputs;
  fprintf(stream, "%s %sthreshold circuit", never ? "no" : "every", s->layered ? "layered " : "");
  if (s->depth) fprintf(stream, " of depth at most %ld", s->depth);
  fputs(never ? " computes " : " that computes ", stream);
  if (s->domain == TABLE) {
    fprintf(stream, "the proof's table of %ld row%s, %ld input%s and %ld output%s", s->rows.size,
            plural(s->rows.size), s->inputs, plural(s->inputs), s->outputs, plural(s->outputs));
  } else {
    fprintf(stream, "%ld-winner-take-all on %ld inputs from ", s->k, s->inputs);
    if (s->domain == GRID) fprintf(stream, "{0,...,%ld}", s->grid - 1);
    if (s->domain != GRID) fputs(s->domain == BOX ? "[0,1]" : "the reals", stream);
    fprintf(stream, " (ties %s)", tie_rules[s->ties]);
  }
  if (!never) fprintf(stream, " has at least %ld gate%s", s->needs, plural(s->needs));
  fputs(".\n", stream);
  if (s->has_circuit && s->domain >= GRID)
    fprintf(stream, "The proof's circuit is right on every input, so the minimum is exactly %ld.\n",
            s->needs);
  else if (s->has_circuit)
    fputs("The proof also holds a circuit of that size, but does not show that it is right.\n",
          stream);
  if (!table_name) return;
  fprintf(stream, "The proof's table is the one in %s, with the last ", table_name);
  if (s->outputs == 1) fputs("column as the output.\n", stream);
  if (s->outputs > 1) fprintf(stream, "%ld columns as outputs.\n", s->outputs);
}
