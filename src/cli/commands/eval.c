#include "files.h"

static struct { char **at, *points; } given;

static const GOptionEntry options[] = {
    {"at", 0, 0, G_OPTION_ARG_STRING_ARRAY, &given.at, "At this point; may be repeated",
     "X1,X2,..."},
    {"points", 0, 0, G_OPTION_ARG_FILENAME, &given.points, "At each row of a CSV file", "FILE"},
    G_OPTION_ENTRY_NULL,
};

/* Prints the outputs at `point`, or else adds them to `list`. */
static enum exit_code evaluate(const struct wta_circuit *circuit, const struct wta_vector *point,
                               json_t *list) {
  struct wta_error error;
  g_autoptr(wta_vector) outputs = wta_circuit_eval(circuit, point, &error);
  if (!outputs) return report_error(&error);
  if (list) {
    json_array_append_new(list, vector_to_json(outputs));
  } else {
    print_vector(stdout, outputs, ' ');
    putchar('\n');
  }
  return EXIT_YES;
}

static enum exit_code evaluate_arguments(const struct wta_circuit *circuit, json_t *list) {
  enum exit_code code = EXIT_YES;
  for (char **text = given.at; *text && code == EXIT_YES; text++) {
    struct wta_error error;
    g_autoptr(wta_vector) point = wta_vector_parse(*text, &error);
    code = point ? evaluate(circuit, point, list) : report_usage("--at: %s", error.message);
  }
  return code;
}

static enum exit_code evaluate_file(const struct invocation *invocation,
                                    const struct wta_circuit *circuit, json_t *list) {
  g_autoptr(wta_table) points = NULL;
  enum exit_code code = load_points(invocation, given.points, circuit, &points);
  for (size_t r = 0; code == EXIT_YES && r < wta_table_rows(points) && !ferror(stdout); r++) {
    g_autoptr(wta_vector) point = wta_table_point(points, r);
    code = evaluate(circuit, point, list);
  }
  return code;
}

static enum exit_code run(const struct invocation *invocation) {
  if (!given.at == !given.points)
    return report_usage("give either --at with a point, as in --at 1,2/3,0.5, or --points FILE");
  g_autoptr(wta_circuit) circuit = NULL;
  const enum exit_code loaded = load_circuit(invocation, invocation->files[0], 0, &circuit);
  if (loaded != EXIT_YES) return loaded;
  json_t *list = invocation->json ? json_array() : NULL;
  const enum exit_code code =
      given.at ? evaluate_arguments(circuit, list) : evaluate_file(invocation, circuit, list);
  if (list && code == EXIT_YES) print_json(json_pack("{sO}", "outputs", list));
  json_decref(list);
  return code;
}

const struct command eval_command = {
    .name = "eval",
    .usage = "FILE",
    .summary = "Print a circuit's exact outputs at given points",
    .details =
        "Prints a line for each point. Numbers are exact: 3, -2/7, 0.1, 1e-30.\n"
        "Columns named like the circuit's inputs are matched by name, others by position.\n\n"
        "Examples:\n"
        "  wta eval net.tc --at 1,2/3,0.5\n"
        "  wta eval net.tc --points points.csv\n",
    .files = 1,
    .takes = TAKES_JSON,
    .options = options,
    .run = run,
};
