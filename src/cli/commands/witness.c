#include "files.h"
#include "problem_options.h"

#include <wta/witness.h>

static enum exit_code run(const struct invocation *invocation) {
  struct wta_problem problem;
  g_autoptr(wta_table) table = NULL;
  const enum exit_code posed = problem_from_options(invocation, NULL, &problem, &table);
  if (posed != EXIT_YES) return posed;
  struct wta_error error;
  g_autoptr(wta_circuit) circuit = wta_witness(&problem, &error);
  return circuit ? save_circuit(circuit, invocation->output) : report_error(&error);
}

const struct command witness_command = {
    .name = "witness",
    .usage = "--n N [OPTION...]",
    .summary = "Write the smallest known circuit for k-winner-take-all",
    .details = "On the reals it has C(n,2) + n gates, which is optimal for n >= 3, or n^2 with\n"
               "--ties all. Bounded inputs allow fewer. 'wta certify' compares its size with the\n"
               "proved bound; on a grid, 'wta search' may find a smaller circuit.\n\n"
               "Examples:\n"
               "  wta witness --n 4\n"
               "  wta witness --n 10 --k 3 --inputs box --depth 2 -o box.tc\n",
    .takes = TAKES_WTA | TAKES_OUTPUT,
    .run = run,
};
