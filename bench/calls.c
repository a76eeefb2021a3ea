/* Times one call of the C API, for bench/commands.py:  bench-calls CALL ARGUMENT [SECOND FILE]
 * prints the seconds that it took, apart from reading its input. */
#include <wta/wta.h>

#include <glib.h>

struct input {
  size_t number;
  const char *text;
  struct wta_circuit *circuit, *other;
  struct wta_problem problem; /* WTA on the reals, for the circuit or the number */
  FILE *sink;
  struct wta_error *error;
};

static const struct wta_input_set integers = {.kind = WTA_INTEGERS};

static bool call_witness(const struct input *in) { return wta_witness(&in->problem, in->error); }

static bool call_convert(const struct input *in) {
  return wta_circuit_write_smtlib(in->circuit, in->sink, in->error);
}

static bool call_eval(const struct input *in) {
  return wta_circuit_eval(in->circuit, wta_vector_new(in->problem.n), in->error);
}

static bool call_coverage(const struct input *in) {
  return wta_coverage_replay(in->circuit, &in->problem, 0, NULL, in->error);
}

static bool call_verify(const struct input *in) {
  return wta_verify(in->circuit, &in->problem, NULL, in->error);
}

static bool call_certify(const struct input *in) {
  return wta_certify(in->circuit, &in->problem, NULL, in->error);
}

static bool call_equal(const struct input *in) {
  return wta_equal(in->circuit, in->other, &in->problem.inputs, NULL, in->error);
}

static bool call_compile(const struct input *in) {
  return wta_compile(in->circuit, &integers, WTA_METHOD_LAYERS, 0, NULL, in->error);
}

static bool call_unroll(const struct input *in) {
  return wta_unroll(in->circuit, 4, NULL, in->error);
}

static bool call_approx(const struct input *in) {
  const struct wta_target *target =
      wta_target_parse("(1 + sin(2 pi z1)) / 2", NULL, NULL, in->error);
  const struct wta_vector *eps = wta_vector_parse(in->text, in->error);
  return target && eps && wta_approximate(target, eps->at[0], NULL, NULL, in->error);
}

static struct wta_problem on_grid(size_t values) {
  return (struct wta_problem){.n = 4, .k = 1, .inputs = {.kind = WTA_GRID, .values = values}};
}

static bool call_encode(const struct input *in) {
  const struct wta_problem problem = on_grid(in->number);
  return wta_encode_smtlib(&problem, 5, NULL, in->sink, in->error);
}

static bool call_search(const struct input *in) {
  const struct wta_problem problem = on_grid(in->number);
  return wta_search(&problem, &(struct wta_search_options){.decide = true, .gates = 5, .jobs = 1},
                    in->error);
}

static const struct {
  const char *name;
  bool (*call)(const struct input *in);
  bool on_circuit;
} calls[] = {
    {"witness", call_witness, false}, {"convert", call_convert, true},
    {"eval", call_eval, true},        {"coverage", call_coverage, true},
    {"verify", call_verify, true},    {"certify", call_certify, true},
    {"equal", call_equal, true},      {"compile", call_compile, true},
    {"unroll", call_unroll, true},    {"approx", call_approx, false},
    {"encode", call_encode, false},   {"search", call_search, false},
};

int main(int argc, char **argv) {
  struct wta_error error = {.message = "usage: bench-calls CALL ARGUMENT [SECOND FILE]"};
  for (size_t i = 0; argc >= 3 && i < G_N_ELEMENTS(calls); i++) {
    if (!g_str_equal(argv[1], calls[i].name)) continue;
    struct input in = {g_ascii_strtoull(argv[2], NULL, 10), argv[2],
                       .sink = fopen("/dev/null", "w"), .error = &error};
    if (calls[i].on_circuit && !(in.circuit = wta_circuit_read(argv[2], 0, NULL, &error))) break;
    if (argc > 3 && !(in.other = wta_circuit_read(argv[3], 0, NULL, &error))) break;
    in.problem =
        (struct wta_problem){.n = in.circuit ? wta_circuit_inputs(in.circuit) : in.number, .k = 1};
    const int64_t start = g_get_monotonic_time();
    if (!calls[i].call(&in)) break;
    printf("%f\n", (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC);
    return 0;
  }
  fprintf(stderr, "%s\n", error.message);
  return 1;
}
