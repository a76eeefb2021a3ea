#include "problem_options.h"
#include "verdict.h"

static enum exit_code run(const struct invocation *invocation) {
  g_autoptr(wta_circuit) circuit = NULL;
  g_autoptr(wta_table) table = NULL;
  struct wta_problem problem;
  const enum exit_code posed = load_circuit_and_problem(invocation, &circuit, &problem, &table);
  if (posed != EXIT_YES) return posed;

  struct wta_error error;
  g_autoptr(wta_verdict) verdict = wta_verify(circuit, &problem, invocation->budget, &error);
  if (!verdict) return report_error(&error);
  if (invocation->json)
    print_json(verification_to_json(verdict));
  else
    print_verification(verdict, circuit, &problem);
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
