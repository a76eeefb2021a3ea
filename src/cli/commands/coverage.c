#include "files.h"
#include "problem_options.h"
#include "roles.h"
#include "verdict.h"

#include <wta/output.h>
#include <wta/pictures.h>

static struct {
  char *svg;
  gboolean pairs, steps;
} given;

static const GOptionEntry options[] = {
    {"pairs", 0, 0, G_OPTION_ARG_NONE, &given.pairs, "List each pair's gate, a line a pair", NULL},
    {"steps", 0, 0, G_OPTION_ARG_NONE, &given.steps,
     "Also give the proof's h, rho, c, delta and gamma", NULL},
    {"svg", 0, 0, G_OPTION_ARG_FILENAME, &given.svg, "Draw the pair matrix in FILE; - is stdout",
     "FILE"},
    G_OPTION_ENTRY_NULL,
};

static bool save_svg(const struct wta_coverage *coverage, struct wta_error *error) {
  struct wta_output *output = wta_output_open(given.svg, error);
  if (!output) return false;
  wta_coverage_write_svg(coverage, wta_output_stream(output));
  return wta_output_commit(output, error);
}

static void print_report(const struct wta_coverage *coverage, const struct wta_problem *problem) {
  g_autofree char *words = wta_problem_describe(problem);
  printf("Replay of Theorem 1 for %s\n", words);
  if (given.steps)
    gmp_printf("For every pair: h = %Qd, rho = %Qd, delta = %Qd, gamma = %Qd\n"
               "Each is probed at the point shown, h for the pair and c elsewhere, with its second "
               "input moved by gamma/2 either way.\n",
               coverage->h, coverage->rho, coverage->delta, coverage->gamma);
  print_roles(coverage, given.pairs || given.steps);
  if (coverage->failure) {
    puts("The replay failed. The circuit is wrong on this input:");
    print_counterexample(coverage->failure, coverage->circuit, "wanted", "got");
  } else {
    puts("The replay passed. The circuit may still be wrong: 'wta certify' decides.");
  }
}

static void print_json_report(const struct wta_coverage *coverage) {
  const struct wta_verdict passed = {0};
  json_t *object = verdict_to_json(coverage->failure ? coverage->failure : &passed);
  json_object_set_new(object, "status", json_string(coverage->failure ? "failed" : "passed"));
  print_json_with_roles(object, coverage->circuit, coverage);
}

static enum exit_code run(const struct invocation *invocation) {
  const bool picture_only = g_strcmp0(given.svg, "-") == 0;
  if (picture_only && invocation->json)
    return report_usage("--svg - and --json both want standard output; give --svg a file");
  struct wta_error error;
  if (given.svg && !wta_output_possible(given.svg, &error)) return report_error(&error);
  g_autoptr(wta_circuit) circuit = NULL;
  struct wta_problem problem;
  g_autoptr(wta_table) table = NULL;
  const enum exit_code posed = load_circuit_and_problem(invocation, &circuit, &problem, &table);
  if (posed != EXIT_YES) return posed;
  if (problem.depth || problem.layered)
    return report_usage("the replay does not check --depth or --layered; 'wta certify' does");

  g_autoptr(wta_coverage) coverage = wta_coverage_replay(
      circuit, &problem, given.steps ? WTA_KEEP_PROBES : 0, invocation->budget, &error);
  if (!coverage && error.kind == WTA_ERROR_STOPPED && invocation->json)
    print_json_with_roles(verdict_to_json(&(struct wta_verdict){.status = WTA_VERDICT_UNKNOWN}),
                          circuit, NULL);
  if (!coverage || (given.svg && !save_svg(coverage, &error))) return report_error(&error);
  if (invocation->json)
    print_json_report(coverage);
  else if (!picture_only)
    print_report(coverage, &problem);
  return coverage->failure ? EXIT_NO : EXIT_YES;
}

const struct command coverage_command = {
    .name = "coverage",
    .usage = "FILE",
    .summary = "Replay Theorem 1: find the gate that serves each pair of inputs",
    .details =
        "Takes any feedforward threshold circuit, on the reals or the box. If the replay fails\n"
        "(exit 1), it prints an input on which the circuit is wrong. If it passes (exit 0), the\n"
        "circuit may still be wrong: 'wta certify' decides, and also takes grids and shapes.\n\n"
        "Examples:\n"
        "  wta witness --n 4 | wta coverage - --steps\n"
        "  wta coverage net.tc --k 2 --inputs box --svg pairs.svg\n",
    .files = 1,
    .takes = TAKES_WTA | TAKES_JSON | TAKES_TIMEOUT,
    .options = options,
    .unread_json = "{\"pairs\": null, \"counterexample\": null}",
    .run = run,
};
