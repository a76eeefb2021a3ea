#include "files.h"
#include "table_options.h"

#include <inttypes.h>
#include <wta/compile.h>

static struct { char *inputs, *points, *method, *check; } given;

static const GOptionEntry options[] = {
    {"inputs", 0, 0, G_OPTION_ARG_STRING, &given.inputs,
     "Where the result must agree: boolean, grid:M, integers, box or reals", "SET"},
    {"points", 0, 0, G_OPTION_ARG_FILENAME, &given.points, "Or on the rows of this CSV file",
     "CSV"},
    {"method", 0, 0, G_OPTION_ARG_STRING, &given.method,
     "auto (default), pairs, collapse, clauses, layers or threshold", "NAME"},
    {"check", 0, 0, G_OPTION_ARG_STRING, &given.check,
     "Give the verifier SEC seconds to confirm the result (default 2; 0 skips it)", "SEC"},
    G_OPTION_ENTRY_NULL,
};

struct request {
  enum wta_method method;
  uint64_t check_seconds;
};

static bool parse_method(const char *text, enum wta_method *method) {
  if (!text) return true;
  for (*method = WTA_METHOD_AUTO; *method <= WTA_METHOD_THRESHOLD; ++*method)
    if (g_ascii_strcasecmp(text, wta_method_name(*method)) == 0) return true;
  report_usage("--method: '%s' is not a method; write auto, pairs, collapse, clauses, layers or "
               "threshold",
               text);
  return false;
}

static const char *plural(size_t count) { return count == 1 ? "" : "s"; }

static void print_size(FILE *stream, const struct wta_compilation *result) {
  if (result->method == WTA_METHOD_THRESHOLD) {
    const size_t gates = wta_circuit_gates(result->circuit);
    fprintf(stream, "%zu threshold gate%s, depth %zu\n", gates, plural(gates),
            wta_circuit_depth(result->circuit));
    return;
  }
  size_t least = result->wta_gates ? SIZE_MAX : 0, most = 0;
  for (size_t g = 0; g < result->wta_gates; g++) {
    least = MIN(least, result->k[g]);
    most = MAX(most, result->k[g]);
  }
  fprintf(stream, "%s: %zu k-WTA gate%s on %zu sums, k = %zu", wta_method_name(result->method),
          result->wta_gates, plural(result->wta_gates), result->sums, least);
  if (most > least) fprintf(stream, " to %zu", most);
  gmp_fprintf(stream, ", largest weight %Zd\n", result->largest_weight);
}

static void print_report(FILE *stream, const struct wta_compilation *result, const char *set,
                         const struct request *request) {
  print_size(stream, result);
  fprintf(stream, "exact on %s", set);
  if (result->exception_count)
    fprintf(stream, ", except on %zu hyperplane%s:", result->exception_count,
            plural(result->exception_count));
  fputc('\n', stream);
  for (size_t i = 0; i < result->exception_count; i++)
    fprintf(stream, "  %s  (gate %s)\n", result->exceptions[i].equation,
            result->exceptions[i].gate);
  if (result->checked)
    fputs("checked by the verifier\n", stream);
  else if (request->check_seconds)
    fputs("not checked: the verifier gave no answer in time; --check SEC allows more\n", stream);
  else
    fputs("not checked\n", stream);
}

static json_t *circuit_to_json(const struct wta_circuit *circuit) {
  g_autofree char *text = NULL;
  size_t size = 0;
  FILE *stream = open_memstream(&text, &size);
  wta_circuit_write(circuit, stream);
  fclose(stream);
  return json_stringn(text, size);
}

static json_t *report_to_json(const struct wta_compilation *result, bool with_circuit) {
  json_t *k = json_array(), *exceptions = json_array();
  for (size_t g = 0; g < result->wta_gates; g++)
    json_array_append_new(k, json_integer((json_int_t)result->k[g]));
  for (size_t i = 0; i < result->exception_count; i++)
    json_array_append_new(exceptions, json_pack("{ss ss}", "gate", result->exceptions[i].gate,
                                                "equation", result->exceptions[i].equation));
  g_autofree char *weight = mpz_get_str(NULL, 10, result->largest_weight);
  return json_pack("{ss sI sI sI so ss* so sb so*}", "method", wta_method_name(result->method),
                   "gates", (json_int_t)wta_circuit_gates(result->circuit), "wta_gates",
                   (json_int_t)result->wta_gates, "sums", (json_int_t)result->sums, "k", k,
                   "largest_weight", result->wta_gates ? weight : NULL, "exceptions", exceptions,
                   "checked", result->checked, "circuit",
                   with_circuit ? circuit_to_json(result->circuit) : NULL);
}

/* Takes over `result`. The report gives way to a circuit on stdout. */
static enum exit_code deliver(const struct invocation *invocation, const struct request *request,
                              struct wta_compilation *result, const char *set) {
  const bool to_stdout = !invocation->output || g_str_equal(invocation->output, "-");
  const enum exit_code code =
      to_stdout && invocation->json ? EXIT_YES : save_circuit(result->circuit, invocation->output);
  if (code == EXIT_YES && invocation->json)
    print_json(report_to_json(result, to_stdout));
  else if (code == EXIT_YES)
    print_report(to_stdout ? stderr : stdout, result, set, request);
  wta_compilation_free(result);
  return code;
}

static enum exit_code compile_table(const struct invocation *invocation,
                                    const struct request *request, const struct wta_table *table) {
  if (invocation->files[0])
    return report_usage("both a circuit and a table are given; to compile the circuit on the "
                        "table's rows, write --points");
  if (given.points || (given.inputs && g_ascii_strcasecmp(given.inputs, "boolean") != 0))
    return report_usage("a table is compiled on its own rows; drop --inputs and --points");
  if (request->method != WTA_METHOD_AUTO && request->method != WTA_METHOD_CLAUSES)
    return report_usage("a table is compiled as clauses; drop --method");
  struct wta_error error;
  struct wta_compilation *result =
      wta_compile_table(table, (double)request->check_seconds, invocation->budget, &error);
  return result ? deliver(invocation, request, result, "the table") : report_error(&error);
}

static bool holds_everywhere(enum wta_method method) {
  return method == WTA_METHOD_LAYERS || method == WTA_METHOD_THRESHOLD;
}

static char *describe_set(const struct wta_input_set *set) {
  static const char *const names[] = {[WTA_REALS] = "the reals",
                                      [WTA_BOX] = "the box",
                                      [WTA_GRID] = "Boolean inputs",
                                      [WTA_INTEGERS] = "the integers",
                                      [WTA_POINTS] = "the given points"};
  return set->kind == WTA_GRID && set->values != 2 ? g_strdup_printf("grid:%" PRIu64, set->values)
                                                   : g_strdup(names[set->kind]);
}

static enum exit_code compile_circuit(const struct invocation *invocation,
                                      const struct request *request) {
  if (!invocation->files[0])
    return report_usage("nothing to compile; name a circuit file, or write --table FILE");
  if (given.inputs && given.points)
    return report_usage("--inputs and --points both give the input set; drop one");
  if (!given.inputs && !given.points && !holds_everywhere(request->method))
    return report_usage("the result depends on the input set; write --inputs boolean, grid:M, "
                        "integers, box or reals, or --points CSV");
  struct wta_input_set set = {.kind = WTA_REALS};
  if (!parse_input_set(given.inputs, &set)) return EXIT_BAD_INPUT;
  g_autoptr(wta_circuit) source = NULL;
  g_autoptr(wta_table) points = NULL;
  enum exit_code loaded = load_circuit(invocation, invocation->files[0], 0, &source);
  if (loaded == EXIT_YES && given.points)
    loaded = load_points(invocation, given.points, source, &points);
  if (loaded != EXIT_YES) return loaded;
  if (points) set = (struct wta_input_set){.kind = WTA_POINTS, .points = points};

  struct wta_error error;
  struct wta_compilation *result = wta_compile(
      source, &set, request->method, (double)request->check_seconds, invocation->budget, &error);
  g_autofree char *description = describe_set(&set);
  return result ? deliver(invocation, request, result, description) : report_error(&error);
}

static enum exit_code run(const struct invocation *invocation) {
  struct request request = {WTA_METHOD_AUTO, 2};
  if (!parse_method(given.method, &request.method) ||
      !parse_count("--check", given.check, 0, UINT32_MAX, &request.check_seconds))
    return EXIT_BAD_INPUT;
  g_autoptr(wta_table) table = NULL;
  const enum exit_code read = table_from_options(invocation, &table);
  if (read != EXIT_YES) return read;
  return table ? compile_table(invocation, &request, table) : compile_circuit(invocation, &request);
}

const struct command compile_command = {
    .name = "compile",
    .usage = "FILE --inputs SET | --table FILE",
    .summary = "Turn threshold gates or a Boolean table into k-WTA gates on positive sums",
    .details = "Methods:\n"
               "  auto       pairs up to depth 2, and layers beyond\n"
               "  pairs      Theorem 2: one k-WTA gate for each gate on an even layer\n"
               "  collapse   two layers in pairs, then one gate for each output\n"
               "  clauses    on Boolean inputs, one 1-WTA gate for each output\n"
               "  layers     one k-WTA gate a layer; exact on all reals, so it needs no --inputs\n"
               "  threshold  the way back, from k-WTA gates to threshold gates; likewise\n\n"
               "Without -o the circuit goes to stdout and the report to stderr.\n\n"
               "Examples:\n"
               "  wta compile xor.tc --inputs boolean -o xor-wta.tc\n"
               "  wta compile --table rd53.pla\n"
               "  wta compile xor-wta.tc --method threshold\n",
    .optional_files = 1,
    .takes = TAKES_JSON | TAKES_OUTPUT | TAKES_TIMEOUT | TAKES_TABLE,
    .options = options,
    .run = run,
};
