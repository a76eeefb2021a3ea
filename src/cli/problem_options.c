#include "problem_options.h"

#include "files.h"
#include "table_options.h"

static struct {
  char *n, *k, *ties, *inputs, *depth;
  gboolean layered;
} given;

const GOptionEntry wta_options[] = {
    {"n", 0, 0, G_OPTION_ARG_STRING, &given.n, "Winner-take-all on N inputs", "N"},
    {"k", 0, 0, G_OPTION_ARG_STRING, &given.k, "The K largest inputs win (default 1)", "K"},
    {"ties", 0, 0, G_OPTION_ARG_STRING, &given.ties, "free (default), ignore, first, last or all",
     "RULE"},
    {"inputs", 0, 0, G_OPTION_ARG_STRING, &given.inputs,
     "reals (default), box for [0,1]^n, or grid:M for {0..M-1}^n", "SET"},
    {"depth", 0, 0, G_OPTION_ARG_STRING, &given.depth, "Allow at most D layers of gates", "D"},
    {"layered", 0, 0, G_OPTION_ARG_NONE, &given.layered,
     "Each gate reads only the layer before it, and outputs are on the last", NULL},
    G_OPTION_ENTRY_NULL,
};

static bool parse_ties(const char *text, enum wta_ties *ties) {
  if (!text) return true;
  for (*ties = WTA_TIES_FREE; *ties <= WTA_TIES_ALL; ++*ties)
    if (g_ascii_strcasecmp(text, wta_ties_name(*ties)) == 0) return true;
  report_usage("--ties: '%s' is not a tie rule; write free, ignore, first, last or all", text);
  return false;
}

enum exit_code problem_from_options(const struct invocation *invocation,
                                    const struct wta_circuit *circuit, struct wta_problem *problem,
                                    struct wta_table **table) {
  uint64_t n = circuit ? wta_circuit_inputs(circuit) : 0, k = 1, depth = 0;
  *problem = (struct wta_problem){.layered = given.layered};
  if (!parse_count("--n", given.n, 0, UINT32_MAX, &n) ||
      !parse_count("--k", given.k, 0, UINT32_MAX, &k) ||
      !parse_count("--depth", given.depth, 1, UINT32_MAX, &depth) ||
      !parse_ties(given.ties, &problem->ties) || !parse_input_set(given.inputs, &problem->inputs))
    return EXIT_BAD_INPUT;
  problem->n = n;
  problem->k = k;
  problem->depth = depth;

  const enum exit_code read = table_from_options(invocation, table);
  if (read != EXIT_YES) return read;
  if (*table && circuit) wta_table_align(*table, circuit);
  problem->table = *table;
  if (*table && (given.n || given.k || given.ties || given.inputs))
    return report_usage(
        "--n, --k, --ties and --inputs pose winner-take-all; drop them or the table");
  if (!*table && !circuit && !given.n)
    return report_usage("no problem is given; write --n N for winner-take-all on N inputs%s",
                        invocation->command->takes & TAKES_TABLE ? ", or --table FILE" : "");
  if (!*table && circuit && n != wta_circuit_inputs(circuit))
    return report_usage("--n is %s, but the circuit has %zu inputs", given.n,
                        wta_circuit_inputs(circuit));
  struct wta_error error;
  return wta_problem_check(problem, &error) ? EXIT_YES : report_error(&error);
}

enum exit_code load_circuit_and_problem(const struct invocation *invocation,
                                        struct wta_circuit **circuit, struct wta_problem *problem,
                                        struct wta_table **table) {
  const enum exit_code loaded = load_circuit(invocation, invocation->files[0], 0, circuit);
  return loaded == EXIT_YES ? problem_from_options(invocation, *circuit, problem, table) : loaded;
}
