#include "files.h"

#include <wta/approx.h>
#include <wta/output.h>

typedef struct wta_target wta_target;
typedef struct wta_approx wta_approx;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wta_target, wta_target_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wta_approx, wta_approx_free)

static struct { char *function, *samples, *eps, *domain, *warp, *check, *svg; } given;

static const GOptionEntry options[] = {
    {"function", 0, 0, G_OPTION_ARG_STRING, &given.function,
     "An expression in z1 to z4, or x, y, z, w, with values in [0, 1]", "EXPR"},
    {"domain", 0, 0, G_OPTION_ARG_STRING, &given.domain, "Its box; the unit cube by default",
     "0:1,0:1"},
    {"samples", 0, 0, G_OPTION_ARG_FILENAME, &given.samples,
     "Or a CSV file: the variables, then the value", "FILE"},
    {"eps", 0, 0, G_OPTION_ARG_STRING, &given.eps, "The error must be below E", "E"},
    {"warp", 0, 0, G_OPTION_ARG_STRING, &given.warp, "The gate's warp; linear by default", "G"},
    {"check", 0, 0, G_OPTION_ARG_FILENAME, &given.check,
     "Bound the error of this circuit instead of building one", "FILE"},
    {"svg", 0, 0, G_OPTION_ARG_FILENAME, &given.svg, "Plot target, circuit and error", "FILE"},
    G_OPTION_ENTRY_NULL,
};

static bool is_stdout(const char *path) { return g_strcmp0(path, "-") == 0; }

static enum exit_code check_usage(const struct invocation *invocation) {
  if (!given.function == !given.samples)
    return report_usage("give either --function, as in --function 'x*y', or --samples FILE");
  if (!given.eps)
    return report_usage("--eps is missing; give the error to stay below, such as 0.05");
  if (given.samples && given.domain)
    return report_usage("--domain goes with --function; samples bring their own");
  if (given.check && (given.warp || invocation->output))
    return report_usage("--check builds no circuit, so it takes neither --warp nor -o");
  if (invocation->json + is_stdout(invocation->output) + is_stdout(given.svg) > 1)
    return report_usage("only one of --json, -o and --svg can use standard output");
  if (given.svg && g_strcmp0(given.svg, invocation->output) == 0)
    return report_usage("-o and --svg name the same file");
  struct wta_error error;
  return !given.svg || wta_output_possible(given.svg, &error) ? EXIT_YES : report_error(&error);
}

/* Error bounds are decimals that end, so this is exact. */
static char *decimal_of(const mpq_t number) {
  char text[128];
  mpf_t value;
  mpf_init2(value, 1024);
  mpf_set_q(value, number);
  gmp_snprintf(text, sizeof text, "%.100Fg", value);
  mpf_clear(value);
  return g_strdup(text);
}

static void print_result_json(const struct wta_approx *result) {
  static const char *const statuses[] = {"within", "exceeded", "undecided"};
  const bool within = result->status == WTA_APPROX_WITHIN;
  g_autofree char *bound = within ? decimal_of(result->error) : NULL;
  print_json(json_pack("{ss so? so? ss? ss so ss?}", "status", statuses[result->status], "sums",
                       within ? json_integer((json_int_t)result->sums) : NULL, "k",
                       within ? json_integer((json_int_t)result->k) : NULL, "error", bound,
                       "error_kind", given.samples ? "sample" : "proved", "counterexample",
                       vector_to_json(result->counterexample), "reason",
                       *result->reason ? result->reason : NULL));
}

static void print_result(FILE *stream, const struct wta_approx *result) {
  g_autofree char *bound = result->status == WTA_APPROX_WITHIN ? decimal_of(result->error) : NULL;
  switch (result->status) {
  case WTA_APPROX_WITHIN:
    fprintf(stream, "one soft-WTA gate on %zu sums, k = %zu\n", result->sums, result->k);
    if (given.samples)
      fprintf(stream, "sample error at most %s; nothing is proved between the samples\n", bound);
    else
      fprintf(stream, "error at most %s, proved on the whole domain\n", bound);
    break;
  case WTA_APPROX_EXCEEDED:
    fprintf(stream, "exceeded: the error is at least %s at ", given.eps);
    print_vector(stream, result->counterexample, ',');
    fputc('\n', stream);
    break;
  case WTA_APPROX_UNDECIDED: fprintf(stream, "undecided: %s\n", result->reason); break;
  }
}

static enum exit_code save_plot(const struct wta_target *target, const mpq_t eps,
                                const struct wta_circuit *circuit,
                                const struct wta_budget *budget) {
  struct wta_error error;
  struct wta_output *output = wta_output_open(given.svg, &error);
  if (!output) return report_error(&error);
  if (wta_approx_plot(target, eps, circuit, wta_output_stream(output), budget, &error))
    return wta_output_commit(output, &error) ? EXIT_YES : report_error(&error);
  wta_output_abandon(output);
  return report_error(&error);
}

static enum exit_code conclude(const struct invocation *invocation,
                               const struct wta_approx *result) {
  if (invocation->json)
    print_result_json(result);
  else
    print_result(is_stdout(invocation->output) || is_stdout(given.svg) ? stderr : stdout, result);
  return result->status == WTA_APPROX_WITHIN     ? EXIT_YES
         : result->status == WTA_APPROX_EXCEEDED ? EXIT_NO
                                                 : EXIT_UNKNOWN;
}

/* Running out of time before there is a target is an answer like any other. */
static enum exit_code fail(const struct invocation *invocation, const struct wta_error *error) {
  if (error->kind != WTA_ERROR_STOPPED) return report_error(error);
  struct wta_approx result = {.status = WTA_APPROX_UNDECIDED, .reason = "time ran out"};
  return conclude(invocation, &result);
}

static enum exit_code approximate(const struct invocation *invocation,
                                  const struct wta_target *target, const mpq_t eps) {
  struct wta_error error;
  if (given.svg && !wta_approx_can_plot(target, &error)) return report_error(&error);
  g_autoptr(wta_circuit) checked = NULL;
  const enum exit_code loaded =
      given.check ? load_circuit(invocation, given.check, 0, &checked) : EXIT_YES;
  if (loaded != EXIT_YES) return loaded;
  g_autoptr(wta_approx) result =
      checked ? wta_approx_check(target, eps, checked, invocation->budget, &error)
              : wta_approximate(target, eps, given.warp, invocation->budget, &error);
  if (!result) return report_error(&error);
  const struct wta_circuit *circuit = checked ? checked : result->circuit;
  enum exit_code code = EXIT_YES;
  if (circuit && invocation->output) code = save_circuit(circuit, invocation->output);
  if (circuit && given.svg && code == EXIT_YES)
    code = save_plot(target, eps, circuit, invocation->budget);
  if (code != EXIT_YES && code != EXIT_UNKNOWN) return code;
  /* The answer stands even if there was no time to draw it. */
  const enum exit_code answer = conclude(invocation, result);
  return code == EXIT_YES ? answer : code;
}

static enum exit_code run(const struct invocation *invocation) {
  const enum exit_code usage = check_usage(invocation);
  if (usage != EXIT_YES) return usage;
  struct wta_error error;
  g_autoptr(wta_vector) eps = wta_vector_parse(given.eps, &error);
  if (!eps || eps->size != 1)
    return report_usage("--eps: '%s' is not a number such as 0.05 or 1/20", given.eps);
  g_autoptr(wta_table) samples =
      given.samples ? wta_samples_read(given.samples, invocation->budget, &error) : NULL;
  if (given.samples && !samples) return fail(invocation, &error);
  g_autoptr(wta_target) target =
      samples ? wta_target_from_samples(samples, &error)
              : wta_target_parse(given.function, given.domain, invocation->budget, &error);
  if (!target && samples) return report_usage("%s: %s", given.samples, error.message);
  return target ? approximate(invocation, target, eps->at[0]) : fail(invocation, &error);
}

const struct command approx_command = {
    .name = "approx",
    .usage = "--function EXPR --eps E | --samples FILE --eps E",
    .summary = "Approximate a function by one soft-WTA gate on positive sums",
    .details =
        "For an expression the error bound is proved on the whole box, or the answer is\n"
        "'undecided'. For samples it is the error at the samples. Only -o writes the circuit.\n\n"
        "Expressions have + - * / ^, pi, e, abs, min, max, sqrt, exp, log, sin, cos, tan,\n"
        "asin, acos, atan, sinh, cosh and tanh.\n"
        "A warp is linear, quadratic, cubic, smoothstep, hill or saturating, a ratio of\n"
        "polynomials such as '3t/(2 + t)', or breakpoints such as '0:0, 1/2:1/4, 1:1'.\n\n"
        "Examples:\n"
        "  wta approx --function '(1 + sin(2 pi z))/2' --eps 0.05 -o sine.tc --svg sine.svg\n"
        "  wta approx --function 'x*y/4' --domain 0:2,0:2 --eps 0.01 --warp smoothstep\n"
        "  wta approx --samples data.csv --eps 0.02 -o fit.tc\n",
    .takes = TAKES_JSON | TAKES_OUTPUT | TAKES_TIMEOUT,
    .options = options,
    .unread_json = "{\"sums\": null, \"error\": null}",
    .run = run,
};
