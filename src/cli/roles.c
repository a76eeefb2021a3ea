#include "roles.h"

enum {
  LINE_WIDTH = 100, /* gate names are shown in the matrix if they fit, and otherwise marks */
  MOST_MARKS = 100, /* in a row; past that, one mark stands for a square of pairs */
  MOST_LISTED = 12, /* in a list within a sentence */
};

/* From best to worst. */
enum mark { NO_PAIR, FOUND, WRONG, MISSING };
static const char MARKS[] = " o!X";

static enum mark mark_of(const struct wta_pair *pair) {
  return !pair->gate ? MISSING : pair->right ? FOUND : WRONG;
}

static enum mark worst_mark(const struct wta_coverage *coverage, size_t row, size_t column,
                            size_t side) {
  enum mark worst = NO_PAIR;
  for (size_t j = column; j < MIN(column + side, coverage->n); j++)
    for (size_t i = row; i < MIN(row + side, j); i++)
      worst = MAX(worst, mark_of(wta_coverage_pair(coverage, i, j)));
  return worst;
}

static char *cell_text(const struct wta_pair *pair) {
  if (!pair->gate) return g_strdup("-");
  return g_strconcat(pair->gate, pair->tie_gate ? "," : "", pair->tie_gate ? pair->tie_gate : "",
                     pair->right ? "" : "!", NULL);
}

static int width_of(const char *text) { return (int)g_utf8_strlen(text, -1); }

/* The width of a column of names, or 0 if the matrix of names would be too wide. */
static int column_width(const struct wta_coverage *coverage) {
  int width = 0;
  for (size_t j = 0; j < coverage->n; j++) {
    width = MAX(width, 2 + width_of(wta_circuit_input_name(coverage->circuit, j)));
    for (size_t i = 0; i < j; i++) {
      g_autofree char *text = cell_text(wta_coverage_pair(coverage, i, j));
      width = MAX(width, 2 + width_of(text));
    }
    if (width * coverage->n > LINE_WIDTH) return 0;
  }
  return width;
}

static void print_column(const char *text, int width, bool last) {
  printf("%s%*s", text, last ? 0 : width - width_of(text), last ? "\n" : "");
}

static void print_names(const struct wta_coverage *coverage, int width) {
  const size_t n = coverage->n;
  for (size_t j = 0; j < n; j++)
    print_column(j ? wta_circuit_input_name(coverage->circuit, j) : "", width, j == n - 1);
  for (size_t i = 0; i + 1 < n; i++) {
    print_column(wta_circuit_input_name(coverage->circuit, i), width, false);
    for (size_t j = 1; j < n; j++) {
      g_autofree char *text = j > i ? cell_text(wta_coverage_pair(coverage, i, j)) : NULL;
      print_column(text ? text : "", width, j == n - 1);
    }
  }
  if (worst_mark(coverage, 0, 0, n) != FOUND)
    puts("(- no gate switches; ! the outputs are wrong at this pair's probe)");
}

static void print_marks(const struct wta_coverage *coverage) {
  const size_t n = coverage->n, side = (n + MOST_MARKS - 1) / MOST_MARKS;
  fputs("     ", stdout);
  for (size_t j = 0; j < n; j += 10 * side) printf(j + 10 * side < n ? "%-10zu" : "%zu\n", j + 1);
  for (size_t i = 0; i + 1 < n; i += side) {
    printf("%4zu ", i + 1);
    for (size_t j = 0; j < n; j += side) putchar(MARKS[worst_mark(coverage, i, j, side)]);
    putchar('\n');
  }
  fputs("(o gate found; X no gate switches; ! the outputs are wrong at the probe", stdout);
  if (side > 1) printf("; each is the worst of %zu by %zu pairs", side, side);
  puts(")");
}

static void print_list(const struct wta_coverage *coverage) {
  for (size_t i = 0; i < coverage->n; i++) {
    for (size_t j = i + 1; j < coverage->n; j++) {
      g_autofree char *text = cell_text(wta_coverage_pair(coverage, i, j));
      g_autoptr(wta_vector) probe = wta_coverage_probe(coverage, i, j);
      printf("pair %zu,%zu: %s%s", i + 1, j + 1, text, probe ? " at " : "");
      if (probe) print_vector(stdout, probe, ',');
      putchar('\n');
    }
  }
}

/* Prints one more item of a list, unless the list is long already. */
static void print_item(const char *item, size_t *count) {
  if (++*count <= MOST_LISTED) printf(" %s", item);
}

static void end_items(size_t count) {
  if (count > MOST_LISTED) printf(" and %zu more", count - MOST_LISTED);
  if (!count) fputs(" none", stdout);
}

static void print_pair_summary(const struct wta_coverage *coverage) {
  printf("Pair gates: %zu of %zu", coverage->found, coverage->pairs);
  if (coverage->found < coverage->pairs) {
    fputs("; none for", stdout);
    size_t count = 0;
    for (size_t i = 0; i < coverage->n; i++) {
      for (size_t j = i + 1; j < coverage->n; j++) {
        if (wta_coverage_pair(coverage, i, j)->gate) continue;
        g_autofree char *pair = g_strdup_printf("(%zu,%zu)", i + 1, j + 1);
        print_item(pair, &count);
      }
    }
    end_items(count);
  }
  putchar('\n');
}

static void print_outputs(const struct wta_circuit *circuit, const bool *only) {
  size_t count = 0;
  for (size_t o = 0; o < wta_circuit_outputs(circuit); o++)
    if (!only || only[o]) print_item(wta_circuit_output_name(circuit, o), &count);
  end_items(count);
}

void print_roles(const struct wta_coverage *coverage, bool list) {
  const int width = column_width(coverage);
  if (list)
    print_list(coverage);
  else if (width)
    print_names(coverage, width);
  else
    print_marks(coverage);
  print_pair_summary(coverage);
  fputs("Output gates:", stdout);
  print_outputs(coverage->circuit, NULL);
  if (coverage->outputs_examined) {
    fputs("\nOutput gates that contain an input:", stdout);
    print_outputs(coverage->circuit, coverage->output_fails);
  }
  fputs("\nSurplus gates:", stdout);
  size_t count = 0;
  for (size_t g = 0; g < coverage->surplus_count; g++) print_item(coverage->surplus[g], &count);
  end_items(count);
  putchar('\n');
}

static json_t *rational_to_json(const mpq_t number) {
  g_autofree char *text = mpq_get_str(NULL, 10, number);
  return json_string(text);
}

static json_t *pair_to_json(const struct wta_coverage *coverage, size_t i, size_t j) {
  const struct wta_pair *pair = wta_coverage_pair(coverage, i, j);
  json_t *object = json_pack("{sI sI ss? ss* sb}", "i", (json_int_t)i + 1, "j", (json_int_t)j + 1,
                             "gate", pair->gate, "tie_gate", pair->tie_gate, "right", pair->right);
  g_autoptr(wta_vector) probe = wta_coverage_probe(coverage, i, j);
  if (!probe) return object;
  json_t *c = vector_to_json(probe);
  json_array_remove(c, j);
  json_array_remove(c, i);
  json_object_update_new(object, json_pack("{so so so so so}", "h", rational_to_json(coverage->h),
                                           "rho", rational_to_json(coverage->rho), "c", c, "delta",
                                           rational_to_json(coverage->delta), "gamma",
                                           rational_to_json(coverage->gamma)));
  return object;
}

/* One at a time: as a single tree, the pairs would take more memory than the circuit. */
static void stream_pairs(const struct wta_coverage *coverage) {
  for (size_t i = 0; i < coverage->n && !ferror(stdout); i++) {
    for (size_t j = i + 1; j < coverage->n; j++) {
      json_t *pair = pair_to_json(coverage, i, j);
      fputs(j == 1 ? "[" : ", ", stdout);
      json_dumpf(pair, stdout, 0);
      json_decref(pair);
    }
  }
  putchar(']');
}

void print_json_with_roles(json_t *object, const struct wta_circuit *circuit,
                           const struct wta_coverage *coverage) {
  json_t *outputs = json_array(), *surplus = coverage ? json_array() : json_null();
  for (size_t o = 0; o < wta_circuit_outputs(circuit); o++) {
    json_t *output = json_pack("{ss}", "gate", wta_circuit_output_name(circuit, o));
    if (coverage && coverage->outputs_examined)
      json_object_set_new(output, "contains_input", json_boolean(coverage->output_fails[o]));
    json_array_append_new(outputs, output);
  }
  for (size_t g = 0; coverage && g < coverage->surplus_count; g++)
    json_array_append_new(surplus, json_string(coverage->surplus[g]));
  json_object_set_new(object, "outputs", outputs);
  json_object_set_new(object, "surplus", surplus);

  putchar('{');
  json_dumpf(object, stdout, JSON_EMBED);
  json_decref(object);
  fputs(", \"pairs\": ", stdout);
  if (coverage)
    stream_pairs(coverage);
  else
    fputs("null", stdout);
  puts("}");
}
