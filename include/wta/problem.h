/* What a circuit is to compute: k-winner-take-all on an input set, or a table. */
#pragma once

#include "base.h"

WTA_BEGIN_DECLS

enum wta_label { WTA_OFF, WTA_ON, WTA_DONT_CARE };

/* Rational points, each with a label for every output. With no outputs, just a list of points. */
struct wta_table;

/* The columns are named x1, x2, ... and y1, y2, ... */
struct wta_table *wta_table_new(size_t inputs, size_t outputs);
void wta_table_free(struct wta_table *table);

/* A point that is there already is merged: its labels must not contradict the earlier ones. */
bool wta_table_add(struct wta_table *table, const struct wta_vector *point,
                   const enum wta_label *labels, struct wta_error *error);

size_t wta_table_inputs(const struct wta_table *table);
size_t wta_table_outputs(const struct wta_table *table);
size_t wta_table_rows(const struct wta_table *table);
const char *wta_table_input_name(const struct wta_table *table, size_t input);
const char *wta_table_output_name(const struct wta_table *table, size_t output);
struct wta_vector *wta_table_point(const struct wta_table *table, size_t row);
enum wta_label wta_table_label(const struct wta_table *table, size_t row, size_t output);

enum wta_input_kind {
  WTA_REALS,
  WTA_BOX,      /* [0,1]^n */
  WTA_GRID,     /* {0, ..., values-1}^n; Boolean inputs are the grid with 2 values */
  WTA_INTEGERS, /* not for k-WTA problems */
  WTA_POINTS,   /* the rows of a table; not for k-WTA problems */
};

struct wta_input_set {
  enum wta_input_kind kind;
  uint64_t values;                /* for WTA_GRID */
  const struct wta_table *points; /* for WTA_POINTS */
};

/* What happens where the k-th and (k+1)-th largest inputs are equal. */
enum wta_ties {
  WTA_TIES_FREE,   /* no output is specified there */
  WTA_TIES_IGNORE, /* only pairwise different inputs count at all */
  WTA_TIES_FIRST,  /* the lower index wins */
  WTA_TIES_LAST,   /* the higher index wins */
  WTA_TIES_ALL,    /* every tied input wins */
};

struct wta_problem {
  const struct wta_table *table; /* if set, the next four fields are not used */
  size_t n, k;
  enum wta_ties ties;
  struct wta_input_set inputs;
  size_t depth; /* the greatest depth allowed; 0 for any */
  bool layered;
};

/* Refuses what asks no question: k >= n, an empty input set, a table without outputs. */
bool wta_problem_check(const struct wta_problem *problem, struct wta_error *error);

/* In words, such as "2-WTA on 4 inputs from grid:5, ties free". Release it with free(). */
char *wta_problem_describe(const struct wta_problem *problem);

/* "free", "ignore", "first", "last" or "all". */
const char *wta_ties_name(enum wta_ties ties);

WTA_END_DECLS
