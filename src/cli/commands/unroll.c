#include "files.h"

#include <wta/unroll.h>

static struct { char *steps, *initial; } given;

static const GOptionEntry options[] = {
    {"steps", 0, 0, G_OPTION_ARG_STRING, &given.steps, "Run the circuit for T steps", "T"},
    {"initial", 0, 0, G_OPTION_ARG_STRING, &given.initial,
     "A 0 or 1 for each gate, in the order of the file (default: all 0)", "BITS"},
    G_OPTION_ENTRY_NULL,
};

static bool parse_state(const char *text, size_t gates, bool *state) {
  size_t count = 0;
  for (const char *at = text; *at; at++) {
    if (*at == ',' || *at == ' ') continue;
    if (*at != '0' && *at != '1') {
      report_usage("--initial: '%s' is not a list of bits; write it as 0110", text);
      return false;
    }
    if (count < gates) state[count] = *at == '1';
    count++;
  }
  if (count != gates)
    report_usage("--initial: write one bit for each gate, so %zu and not %zu", gates, count);
  return count == gates;
}

static enum exit_code run(const struct invocation *invocation) {
  uint64_t steps = 0;
  if (!given.steps) return report_usage("the number of steps is missing; write --steps T");
  if (!parse_count("--steps", given.steps, 1, WTA_MAX_UNROLLED_GATES, &steps))
    return EXIT_BAD_INPUT;
  g_autoptr(wta_circuit) circuit = NULL;
  const enum exit_code loaded =
      load_circuit(invocation, invocation->files[0], WTA_ALLOW_CYCLES, &circuit);
  if (loaded != EXIT_YES) return loaded;
  const size_t gates = wta_circuit_gates(circuit);
  g_autofree bool *state = g_new0(bool, gates);
  if (given.initial && !parse_state(given.initial, gates, state)) return EXIT_BAD_INPUT;

  struct wta_error error;
  g_autoptr(wta_circuit) unrolled = wta_unroll(circuit, steps, state, &error);
  return unrolled ? save_circuit(unrolled, invocation->output) : report_error(&error);
}

const struct command unroll_command = {
    .name = "unroll",
    .usage = "FILE --steps T",
    .summary = "Turn a recurrent circuit, run for some steps, into a feedforward one",
    .details = "All gates switch together: each reads the inputs, and what the gates gave a step\n"
               "before. The copy of gate g for step 3 is named g_t3.\n\n"
               "Example:\n  wta unroll latch.tc --steps 3 --initial 01 -o unrolled.tc\n",
    .files = 1,
    .takes = TAKES_OUTPUT,
    .options = options,
    .run = run,
};
