#include "files.h"
#include "problem_options.h"
#include "verdict.h"

static void print_verdict(const struct wta_verdict *verdict, const struct wta_circuit *circuit,
                          const struct wta_problem *problem) {
  g_autofree char *task = wta_problem_describe(problem);
  switch (verdict->status) {
  case WTA_VERDICT_CORRECT: printf("correct: the circuit computes %s\n", task); break;
  case WTA_VERDICT_UNKNOWN: printf("unknown: stopped before an answer for %s\n", task); break;
  case WTA_VERDICT_WRONG:
    printf("wrong: the circuit does not compute %s\n", task);
    if (verdict->too_deep) printf("  its depth is %zu\n", wta_circuit_depth(circuit));
    if (verdict->not_layered) puts("  it is not layered");
    if (verdict->counterexample) print_counterexample(verdict, circuit, "wanted", "got");
    break;
  }
}

static enum exit_code run(const struct invocation *invocation) {
  g_autoptr(wta_circuit) circuit = load_circuit(invocation->files[0], 0);
  if (!circuit) return EXIT_BAD_INPUT;
  g_autoptr(wta_table) table = NULL;
  struct wta_problem problem;
  const enum exit_code posed = problem_from_options(invocation, circuit, &problem, &table);
  if (posed != EXIT_YES) return posed;

  struct wta_error error;
  g_autoptr(wta_verdict) verdict = wta_verify(circuit, &problem, invocation->budget, &error);
  if (!verdict) return report_error(&error);
  if (invocation->json) {
    json_t *object = verdict_to_json(verdict);
    json_object_set_new(object, "too_deep", json_boolean(verdict->too_deep));
    json_object_set_new(object, "not_layered", json_boolean(verdict->not_layered));
    print_json(object);
  } else {
    print_verdict(verdict, circuit, &problem);
  }
  return verdict_exit_code(verdict);
}

const struct command verify_command = {
    .name = "verify",
    .usage = "FILE",
    .summary = "Decide whether a circuit is correct on the whole input set",
    .details = "The answer is exact: 'correct', or 'wrong' with an input that shows it.\n\n"
               "Examples:\n"
               "  wta verify net.tc\n"
               "  wta verify net.tc --k 2 --ties first --inputs grid:256\n"
               "  wta verify net.tc --table parity.csv\n",
    .files = 1,
    .takes = TAKES_WTA | TAKES_TABLE | TAKES_TIMEOUT | TAKES_JSON,
    .unread_json = "{\"counterexample\": null}",
    .run = run,
};
