/* A refutation as one CNF, translated from the text of its proof (docs/proofs.md).
 *
 * Each refuted case has a selector variable, and so has each half of a split. One clause says that
 * some case is selected, and every assumption and lemma holds if its selector does. The clauses
 * that the search derived by propagation are left out, for a SAT solver to find again.
 *
 * DIMACS wants the comments and the counts first, so the proof is read twice. */
#include "encode/heading.h"

#include <errno.h>

static const char refuted_answers[] =
    "c The search says no. This CNF holds its cases, and the lemmas that it needed for each: what\n"
    "c linear arithmetic and the meaning of the variables imply.\n"
    "c UNSAT confirms the propositional part of the refutation. It does not show that the lemmas\n"
    "c are true, or that the cases and their assumptions cover every circuit; wta-check does.\n"
    "c SAT would show a fault in the refutation, and would not give a circuit.\n";
static const char open_answers[] =
    "c So there is no refutation and no lemma, and this CNF just selects a case that is open.\n"
    "c It is SAT whatever the truth is, so that answer shows nothing. It cannot be UNSAT.\n"
    "c 1: an open case\n"
    "p cnf 1 1\n"
    "1 0\n";

struct translator {
  FILE *proof;
  char *line;
  size_t capacity;

  FILE *legend, *cnf; /* one of them is NULL on each pass */
  long variable_count, point_count, clause_count;
  GArray *variables, *points; /* our numbers for those that the proof has in scope */
  GArray *cases;              /* their selectors */
  GString *path;              /* the steps to the present case */
};

static void next_line(struct translator *t) {
  const ssize_t length = getline(&t->line, &t->capacity, t->proof);
  t->line[length > 0 ? length - 1 : 0] = '\0';
}

/* What follows, if the text starts with these words. */
static char *after(char *text, const char *words) {
  return g_str_has_prefix(text, words) ? text + strlen(words) : NULL;
}

static G_GNUC_PRINTF(2, 3) void put(FILE *stream, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (stream) vfprintf(stream, format, arguments);
  va_end(arguments);
}

static long ours(const GArray *numbers, long number) {
  return g_array_index(numbers, long, labs(number) - 1) * (number < 0 ? -1 : 1);
}

static void end_clause(struct translator *t) {
  put(t->cnf, "0\n");
  t->clause_count++;
}

static void assume(struct translator *t, long selector, long literal) {
  put(t->cnf, "%ld %ld ", -selector, literal);
  end_clause(t);
}

static long declare_atom(struct translator *t, const char *atom) {
  char *rest = strchr(atom, ' ');
  const long gate = strtol(rest, &rest, 10), a = strtol(rest, &rest, 10),
             b = strtol(rest, NULL, 10);
  const long variable = ++t->variable_count;
  g_array_append_val(t->variables, variable);
  put(t->legend, "c %ld: ", variable);
  if (g_str_has_prefix(atom, "value"))
    put(t->legend, "gate %ld is on at point %ld\n", gate, ours(t->points, a));
  else if (g_str_has_prefix(atom, "agree"))
    put(t->legend, "each gate before gate %ld has the same value at points %ld and %ld\n", gate,
        ours(t->points, a), ours(t->points, b));
  else if (g_str_has_prefix(atom, "sign"))
    put(t->legend, "the weight of gate %ld on gate %ld is at least 0\n", gate, a);
  else if (g_str_has_prefix(atom, "order"))
    put(t->legend, "the weight of gate %ld on input %ld is at least that on input %ld\n", gate, a,
        b);
  else
    put(t->legend, "the weights of gate %ld on inputs %ld and %ld add up to at least 0\n", gate, a,
        b);
  return variable;
}

/* Returns whether the clause is empty. `text` starts at its slot. */
static bool translate_clause(struct translator *t, long selector, const char *text, bool keep) {
  char *rest = strchr(text, ' ');
  long literal = strtol(rest, &rest, 10);
  const bool empty = literal == 0;
  if (!keep) return empty;
  put(t->cnf, "%ld ", -selector);
  for (; literal && t->cnf; literal = strtol(rest, &rest, 10))
    put(t->cnf, "%ld ", ours(t->variables, literal));
  end_clause(t);
  return empty;
}

static void translate_cube(struct translator *t, long selector);

static void translate_split(struct translator *t, long selector, long variable) {
  next_line(t);
  for (long sign = 1; sign >= -1; sign -= 2) {
    const long half = ++t->variable_count;
    put(t->legend, "c %ld: the cube where %ld and %ld hold\n", half, selector, sign * variable);
    put(t->cnf, "%ld ", -sign * variable);
    assume(t, selector, half);
    assume(t, half, sign * variable);
    translate_cube(t, half);
  }
}

static void translate_cube(struct translator *t, long selector) {
  const guint variables = t->variables->len, points = t->points->len;
  for (bool refuted = false; !refuted && *t->line; next_line(t)) {
    const char *rest = NULL;
    if ((rest = after(t->line, "split "))) {
      translate_split(t, selector, declare_atom(t, rest));
      break;
    }
    if ((rest = after(t->line, "point"))) {
      put(t->legend, "c point %ld:%s\n", ++t->point_count, rest);
      g_array_append_val(t->points, t->point_count);
    } else if ((rest = after(t->line, "polarity ")) || (rest = after(t->line, "symmetry "))) {
      assume(t, selector, declare_atom(t, rest));
    } else if (t->line[1] == ' ') {
      refuted = translate_clause(t, selector, t->line + 2, t->line[0] != 'r');
    } else {
      declare_atom(t, t->line);
    }
  }
  g_array_set_size(t->variables, variables);
  g_array_set_size(t->points, points);
}

static void translate_case(struct translator *t) {
  if (!after(t->line, "case ") && !after(t->line, "end")) {
    const long selector = ++t->variable_count;
    g_array_append_val(t->cases, selector);
    put(t->legend, "c %ld: the case %s\n", selector, t->path->str);
    translate_cube(t, selector);
    return;
  }
  const size_t length = t->path->len;
  for (const char *step = NULL; (step = after(t->line, "case "));) {
    g_string_append_printf(t->path, "%s%s", length ? ", " : "", step);
    next_line(t);
    translate_case(t);
    g_string_truncate(t->path, length);
  }
  next_line(t);
}

/* Returns whether it reached the end of the proof. */
static bool translate(FILE *proof, FILE *legend, FILE *cnf) {
  g_autoptr(GArray) variables = g_array_new(false, false, sizeof(long)),
                    points = g_array_new(false, false, sizeof(long)),
                    cases = g_array_new(false, false, sizeof(long));
  g_autoptr(GString) path = g_string_new(NULL);
  struct translator t = {.proof = proof,
                         .legend = legend,
                         .cnf = cnf,
                         .variables = variables,
                         .points = points,
                         .cases = cases,
                         .path = path};
  rewind(proof);
  do next_line(&t);
  while (*t.line && !after(t.line, "case ") && !after(t.line, "end"));
  translate_case(&t);
  for (guint i = 0; i < cases->len; i++) put(cnf, "%ld ", g_array_index(cases, long, i));
  end_clause(&t);
  if (!cases->len) put(legend, "c Counting the outputs leaves no case, so the clause is empty.\n");
  put(legend, "p cnf %ld %ld\n", t.variable_count, t.clause_count);
  const bool complete = after(t.line, "qed");
  free(t.line);
  return complete;
}

static bool cannot_keep_proof(struct wta_error *error) {
  error_set(error, WTA_ERROR_SYSTEM, "cannot keep the proof in a temporary file: %s",
            g_strerror(errno));
  return false;
}

static bool write_refutation(const struct wta_search_result *result, FILE *stream,
                             struct wta_error *error) {
  FILE *proof = tmpfile();
  if (!proof) return cannot_keep_proof(error);
  bool written = wta_search_write_proof(result, proof, error) &&
                 ((fflush(proof) == 0 && !ferror(proof)) || cannot_keep_proof(error));
  if (written) {
    fputs(refuted_answers, stream);
    written = (translate(proof, stream, NULL) && translate(proof, NULL, stream)) ||
              FAULT(error, "the proof could not be translated");
  }
  fclose(proof);
  return written;
}

bool wta_encode_dimacs(const struct wta_problem *problem, size_t gates,
                       const struct wta_budget *budget, FILE *stream,
                       enum wta_search_status *status, struct wta_error *error) {
  if (!check_question(problem, gates, error)) return false;
  /* One thread, so that the same question gives the same file. */
  const struct wta_search_options options = {
      .decide = true, .gates = gates, .budget = budget, .jobs = 1, .prove = true};
  struct wta_search_result *result = wta_search(problem, &options, error);
  if (!result) return false;
  *status = result->status;
  write_heading(problem, gates, 'c', stream);
  bool written = true;
  if (*status == WTA_SEARCH_IMPOSSIBLE)
    written = write_refutation(result, stream, error);
  else
    fprintf(stream, "c %s\n%s",
            result->circuit ? "The search says yes: 'wta search' gives the circuit."
                            : "The search was stopped before it had an answer.",
            open_answers);
  wta_search_result_free(result);
  return written;
}
