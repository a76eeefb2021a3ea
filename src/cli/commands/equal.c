#include "files.h"
#include "verdict.h"

static struct { char *inputs, *points; } given;

static const GOptionEntry options[] = {
    {"inputs", 0, 0, G_OPTION_ARG_STRING, &given.inputs,
     "reals (default), box, integers, boolean, or grid:M for {0..M-1}^n", "SET"},
    {"points", 0, 0, G_OPTION_ARG_FILENAME, &given.points, "Compare on the rows of this file",
     "CSV"},
    G_OPTION_ENTRY_NULL,
};

static void print_set(const struct wta_input_set *set) {
  switch (set->kind) {
  case WTA_REALS: puts("the reals"); break;
  case WTA_BOX: puts("the box"); break;
  case WTA_INTEGERS: puts("the integers"); break;
  case WTA_GRID: printf("grid:%" G_GUINT64_FORMAT "\n", set->values); break;
  case WTA_POINTS: printf("the points of %s\n", given.points); break;
  }
}

static void print_verdict(const struct wta_verdict *verdict, const struct wta_circuit *first,
                          const struct wta_input_set *set) {
  static const char *const findings[] = {[WTA_VERDICT_CORRECT] = "the circuits agree",
                                         [WTA_VERDICT_WRONG] = "the circuits differ",
                                         [WTA_VERDICT_UNKNOWN] = "stopped before an answer"};
  printf("%s: %s on ", wta_verdict_name(verdict->status), findings[verdict->status]);
  print_set(set);
  if (verdict->counterexample) print_counterexample(verdict, first, "first", "second");
}

static enum exit_code run(const struct invocation *invocation) {
  struct wta_input_set set = {.kind = WTA_REALS};
  if (given.inputs && given.points)
    return report_usage("--inputs and --points both give the input set; drop one");
  if (!parse_input_set(given.inputs, &set)) return EXIT_BAD_INPUT;
  g_autoptr(wta_circuit) first = NULL, second = NULL;
  g_autoptr(wta_table) points = NULL;
  enum exit_code loaded = load_circuit(invocation, invocation->files[0], 0, &first);
  if (loaded == EXIT_YES) loaded = load_circuit(invocation, invocation->files[1], 0, &second);
  if (loaded == EXIT_YES && given.points)
    loaded = load_points(invocation, given.points, first, &points);
  if (loaded != EXIT_YES) return loaded;
  if (points) set = (struct wta_input_set){.kind = WTA_POINTS, .points = points};

  struct wta_error error;
  g_autoptr(wta_verdict) verdict = wta_equal(first, second, &set, invocation->budget, &error);
  if (!verdict) return report_error(&error);
  if (invocation->json)
    print_json(verdict_to_json(verdict));
  else
    print_verdict(verdict, first, &set);
  return verdict_exit_code(verdict);
}

const struct command equal_command = {
    .name = "equal",
    .usage = "FIRST SECOND",
    .summary = "Decide whether two circuits agree on an input set",
    .details = "Inputs and outputs are matched by position. The answer is exact: 'correct', or\n"
               "'wrong' with an input on which they differ.\n\n"
               "Examples:\n"
               "  wta equal net.tc compiled.tc --inputs boolean\n"
               "  wta equal net.tc compiled.tc --points samples.csv\n",
    .files = 2,
    .takes = TAKES_TIMEOUT | TAKES_JSON,
    .options = options,
    .unread_json = "{\"counterexample\": null}",
    .run = run,
};
