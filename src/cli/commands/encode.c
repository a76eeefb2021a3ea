#include "problem_options.h"

#include <wta/encode.h>
#include <wta/output.h>

static struct { char *gates, *format; } given;

static const GOptionEntry options[] = {
    {"gates", 0, 0, G_OPTION_ARG_STRING, &given.gates, "Ask whether S gates suffice", "S"},
    {"format", 0, 0, G_OPTION_ARG_STRING, &given.format, "smtlib or dimacs", "FORMAT"},
    G_OPTION_ENTRY_NULL,
};

static enum exit_code save(const struct invocation *invocation, const struct wta_problem *problem,
                           size_t gates, bool dimacs) {
  struct wta_error error;
  struct wta_output *output =
      wta_output_open(invocation->output ? invocation->output : "-", &error);
  if (!output) return report_error(&error);
  FILE *stream = wta_output_stream(output);
  enum wta_search_status status = WTA_SEARCH_UNKNOWN;
  if (dimacs ? !wta_encode_dimacs(problem, gates, invocation->budget, stream, &status, &error)
             : !wta_encode_smtlib(problem, gates, invocation->budget, stream, &error)) {
    wta_output_abandon(output);
    return report_error(&error);
  }
  if (!wta_output_commit(output, &error)) return report_error(&error);
  if (!dimacs || status == WTA_SEARCH_IMPOSSIBLE) return EXIT_YES;
  fprintf(stderr, "wta: the search %s, so the CNF holds no lemmas and shows nothing\n",
          status == WTA_SEARCH_FOUND ? "found a circuit" : "was stopped");
  return status == WTA_SEARCH_FOUND ? EXIT_YES : EXIT_UNKNOWN;
}

static enum exit_code run(const struct invocation *invocation) {
  uint64_t gates = 0;
  if (!given.gates) return report_usage("the number of gates is missing; write --gates S");
  if (!parse_count("--gates", given.gates, 1, WTA_MAX_SEARCH_GATES, &gates)) return EXIT_BAD_INPUT;
  if (!given.format) return report_usage("the format is missing; write --format smtlib or dimacs");
  const bool dimacs = g_ascii_strcasecmp(given.format, "dimacs") == 0;
  if (!dimacs && g_ascii_strcasecmp(given.format, "smtlib") != 0)
    return report_usage("--format: '%s' is not a format; write smtlib or dimacs", given.format);

  g_autoptr(wta_table) table = NULL;
  struct wta_problem problem;
  const enum exit_code posed = problem_from_options(invocation, NULL, &problem, &table);
  return posed == EXIT_YES ? save(invocation, &problem, gates, dimacs) : posed;
}

const struct command encode_command = {
    .name = "encode",
    .usage = "--gates S --format FORMAT",
    .summary = "Write the question whether S gates suffice, for another solver",
    .details =
        "smtlib is the whole question, with no reduction. dimacs runs the search, and holds the\n"
        "lemmas that its refutation needs. Each file says what sat and unsat show.\n\n"
        "Examples:\n"
        "  wta encode --n 3 --inputs grid:5 --gates 3 --format smtlib | z3 -in\n"
        "  wta encode --n 4 --inputs grid:8 --gates 6 --format dimacs -o question.cnf\n",
    .takes = TAKES_WTA | TAKES_TABLE | TAKES_TIMEOUT | TAKES_OUTPUT,
    .options = options,
    .run = run,
};
