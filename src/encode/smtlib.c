/* The question as it is defined: weights are real unknowns, each gate has a value at each point,
 * and each output picks a gate. Nothing is assumed without loss, and there are no margins. */
#include "encode/heading.h"
#include "search/point.h"

struct encoder {
  const struct wta_problem *problem;
  size_t inputs, outputs, gates;
  FILE *stream;
};

static const char names[] =
    "; wG_I is the weight of gate G on input I, uG_H its weight on gate H, and tG its threshold.\n"
    "; yO_G says that output O is gate G, and vG_P that gate G is on at point P.\n";
static const char exact_answers[] =
    "; sat: there is, and the model is such a circuit. unsat: there is none.\n";
static const char limit_answers[] =
    "; Only unsat is conclusive: then there is none. sat shows just that some circuit is right on\n"
    "; the limit inputs below, and it may be wrong elsewhere. A limit input is a list of vectors,\n"
    "; each infinitely smaller than the one before; a sum has the sign of its first nonzero "
    "level.\n";

static void declare_circuit(const struct encoder *e) {
  for (size_t g = 1; g <= e->gates; g++) {
    for (size_t i = 1; i <= e->inputs; i++)
      fprintf(e->stream, "(declare-const w%zu_%zu Real)\n", g, i);
    for (size_t h = 1; h < g; h++) fprintf(e->stream, "(declare-const u%zu_%zu Real)\n", g, h);
    fprintf(e->stream, "(declare-const t%zu Real)\n", g);
  }
  for (size_t o = 1; o <= e->outputs; o++) {
    for (size_t g = 1; g <= e->gates; g++)
      fprintf(e->stream, "(declare-const y%zu_%zu Bool)\n", o, g);
    fputs("(assert (or false", e->stream);
    for (size_t g = 1; g <= e->gates; g++) fprintf(e->stream, " y%zu_%zu", o, g);
    fputs("))\n", e->stream);
  }
}

static void assert_layers(const struct encoder *e) {
  const bool layered = e->problem->layered;
  const size_t layers = MIN(e->problem->depth ? e->problem->depth : e->gates, e->gates);
  fputs("; lG is the layer of gate G.\n", e->stream);
  if (layered) fputs("(declare-const last Real)\n", e->stream);
  for (size_t g = 1; g <= e->gates; g++) {
    fprintf(e->stream, "(declare-const l%zu Real)\n(assert (or false", g);
    for (size_t layer = 1; layer <= layers; layer++) fprintf(e->stream, " (= l%zu %zu)", g, layer);
    fputs("))\n", e->stream);
    for (size_t h = 1; h < g; h++)
      fprintf(e->stream, "(assert (or (= u%zu_%zu 0) (%s l%zu (+ l%zu 1))))\n", g, h,
              layered ? "=" : ">=", g, h);
    for (size_t i = 1; layered && i <= e->inputs; i++)
      fprintf(e->stream, "(assert (or (= w%zu_%zu 0) (= l%zu 1)))\n", g, i, g);
    for (size_t o = 1; layered && o <= e->outputs; o++)
      fprintf(e->stream, "(assert (=> y%zu_%zu (= l%zu last)))\n", o, g, g);
  }
}

/* Opens a product with this integer. */
static void write_factor(FILE *stream, const fmpz *factor) {
  g_auto(fmpz) size = 0;
  fmpz_abs(&size, factor);
  fputs(fmpz_sgn(factor) < 0 ? " (* (- " : " (* ", stream);
  fmpz_fprint(stream, &size);
  fputs(fmpz_sgn(factor) < 0 ? ") " : " ", stream);
}

/* One level of the sum of gate g less its threshold, times the point's common denominator. */
static void write_level(const struct encoder *e, const struct point *point, size_t number, size_t g,
                        size_t level) {
  const fmpz *x = &point->coordinates[level * e->inputs];
  if (level != point->standard && _fmpz_vec_is_zero(x, (slong)e->inputs)) {
    fputc('0', e->stream);
    return;
  }
  fputs("(+ 0", e->stream);
  for (size_t i = 0; i < e->inputs; i++) {
    if (fmpz_is_zero(&x[i])) continue;
    write_factor(e->stream, &x[i]);
    fprintf(e->stream, "w%zu_%zu)", g, i + 1);
  }
  if (level == point->standard) {
    write_factor(e->stream, &point->unit);
    fputs("(- (+ 0 0", e->stream);
    for (size_t h = 1; h < g; h++)
      fprintf(e->stream, " (ite v%zu_%zu u%zu_%zu 0)", h, number, g, h);
    fprintf(e->stream, ") t%zu))", g);
  }
  fputc(')', e->stream);
}

static void assert_point(const struct encoder *e, const struct point *point, size_t number) {
  for (size_t g = 1; g <= e->gates; g++) {
    fprintf(e->stream, "(declare-const v%zu_%zu Bool)\n(assert (= v%zu_%zu ", g, number, g, number);
    for (size_t level = 0; level + 1 < point->levels; level++) {
      fputs("(let ((s ", e->stream);
      write_level(e, point, number, g, level);
      fputs(")) (and (>= s 0) (or (> s 0) ", e->stream);
    }
    fputs("(>= ", e->stream);
    write_level(e, point, number, g, point->levels - 1);
    fputs(" 0)", e->stream);
    for (size_t level = 1; level < point->levels; level++) fputs(")))", e->stream);
    fputs("))\n", e->stream);
    for (size_t o = 0; o < e->outputs; o++) {
      if (has(point->on, o))
        fprintf(e->stream, "(assert (=> y%zu_%zu v%zu_%zu))\n", o + 1, g, g, number);
      if (has(point->off, o))
        fprintf(e->stream, "(assert (=> y%zu_%zu (not v%zu_%zu)))\n", o + 1, g, g, number);
    }
  }
}

/* The search's own list of a finite input set is scaled and reduced, so these two bypass it. */
static void load_row(struct point *point, const struct wta_table *table, size_t number) {
  const struct row *row = table_row(table, number);
  *point = (struct point){.inputs = table->inputs,
                          .levels = 1,
                          .coordinates = _fmpz_vec_init((slong)table->inputs + 1)};
  _fmpq_vec_get_fmpz_vec_fmpz(point->coordinates, &point->unit, row->point, (slong)table->inputs);
  for (size_t o = 0; o < table->outputs; o++)
    if (row->labels[o] != WTA_DONT_CARE)
      *(row->labels[o] == WTA_ON ? &point->on : &point->off) |= bit(o);
}

static void load_grid_point(struct point *point, const struct question *question, size_t number) {
  const uint64_t values = question->problem->inputs.values;
  struct wta_vector *x = wta_vector_new(question->inputs);
  for (size_t i = x->size; i-- > 0; number /= values) mpq_set_ui(x->at[i], number % values, 1);
  point_from_vector(point, question, x);
  wta_vector_free(x);
}

static size_t count_points(const struct question *question) {
  const struct wta_problem *problem = question->problem;
  if (problem->table) return wta_table_rows(problem->table);
  if (problem->inputs.kind != WTA_GRID) return point_count(question);
  size_t points = 1;
  for (size_t i = 0; i < problem->n; i++) points *= problem->inputs.values;
  return points;
}

static bool write_question(const struct question *question, size_t gates,
                           const struct wta_budget *budget, FILE *stream, struct wta_error *error) {
  const struct wta_problem *problem = question->problem;
  const struct encoder e = {problem, question->inputs, question->outputs, gates, stream};
  const bool limits = !problem->table && problem->inputs.kind != WTA_GRID;
  const size_t points = count_points(question);
  if (points * gates * (e.inputs + gates) > WTA_MAX_ENCODED_TERMS)
    return REFUSE(error,
                  "%zu gates on %zu points make more than %d terms, which is the limit; "
                  "try --format dimacs",
                  gates, points, WTA_MAX_ENCODED_TERMS);
  write_heading(problem, gates, ';', stream);
  fprintf(stream, "%s%s(set-logic QF_LRA)\n", limits ? limit_answers : exact_answers, names);
  declare_circuit(&e);
  if (problem->depth || problem->layered) assert_layers(&e);
  for (size_t p = 0; p < points && !ferror(stream); p++) {
    if (wta_budget_spent(budget)) {
      error_set(error, WTA_ERROR_STOPPED, "the time ran out while writing the points");
      return false;
    }
    struct point point;
    if (limits)
      point_load(&point, question, (uint32_t)p);
    else if (problem->table)
      load_row(&point, problem->table, p);
    else
      load_grid_point(&point, question, p);
    if (point.on || point.off) assert_point(&e, &point, p + 1);
    point_clear(&point);
  }
  fputs("(check-sat)\n", stream);
  return true;
}

bool wta_encode_smtlib(const struct wta_problem *problem, size_t gates,
                       const struct wta_budget *budget, FILE *stream, struct wta_error *error) {
  if (!check_question(problem, gates, error)) return false;
  struct question *question = question_new(problem, error);
  const bool listed = question && question_list_points(question, budget);
  if (question && !listed)
    error_set(error, WTA_ERROR_STOPPED, "the time ran out while listing the points");
  const bool written = listed && write_question(question, gates, budget, stream, error);
  question_free(question);
  return written;
}
