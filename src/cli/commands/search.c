#include "files.h"
#include "problem_options.h"
#include "table_options.h"

#include <inttypes.h>
#include <unistd.h>
#include <wta/output.h>
#include <wta/search.h>

static struct { char *gates, *jobs, *seed, *proof, *checkpoint, *split, *job; } given;

static const GOptionEntry options[] = {
    {"gates", 0, 0, G_OPTION_ARG_STRING, &given.gates, "Only ask whether S gates suffice", "S"},
    {"proof", 0, 0, G_OPTION_ARG_FILENAME, &given.proof,
     "Write a proof of the lower bound, for wta-check", "FILE"},
    {"jobs", 0, 0, G_OPTION_ARG_STRING, &given.jobs, "Use J threads (default: all cores)", "J"},
    {"seed", 0, 0, G_OPTION_ARG_STRING, &given.seed, "Vary the search (default 0)", "X"},
    {"checkpoint", 0, 0, G_OPTION_ARG_FILENAME, &given.checkpoint,
     "Keep finished work in DIR, and resume from it", "DIR"},
    {"split", 0, 0, G_OPTION_ARG_STRING, &given.split,
     "Stop once DIR/jobs lists N independent jobs", "N"},
    {"job", 0, 0, G_OPTION_ARG_STRING, &given.job, "Work on job number I of DIR alone", "I"},
    G_OPTION_ENTRY_NULL,
};

static void print_bounds(FILE *stream, size_t lower, size_t upper) {
  if (upper)
    fprintf(stream, "from %zu to %zu gates", lower, upper);
  else
    fprintf(stream, "at least %zu gate%s", lower, lower == 1 ? "" : "s");
}

/* Wrapping is off meanwhile, since a line that wrapped could not be overwritten. */
static void show_progress(const struct wta_progress *progress, void *started) {
  fprintf(stderr, "\r\033[K\033[?7l%" PRId64 " s: ",
          (g_get_monotonic_time() - *(const int64_t *)started) / G_USEC_PER_SEC);
  print_bounds(stderr, progress->lower, progress->upper);
  fprintf(stderr, "; trying %zu: %zu cubes done, %zu open, %" PRIu64 " lemmas\033[?7h",
          progress->trying, progress->refuted_cubes, progress->open_cubes, progress->lemmas);
}

static bool is_stdout(const char *path) { return path && g_str_equal(path, "-"); }

static bool read_options(const struct invocation *invocation, struct wta_search_options *search) {
  uint64_t gates = 0, jobs = 0, seed = 0, split = 0, job = 0;
  if (!parse_count("--gates", given.gates, 0, UINT32_MAX, &gates) ||
      !parse_count("--jobs", given.jobs, 1, WTA_MAX_JOBS, &jobs) ||
      !parse_count("--seed", given.seed, 0, UINT32_MAX, &seed) ||
      !parse_count("--split", given.split, 1, UINT32_MAX, &split) ||
      !parse_count("--job", given.job, 1, UINT32_MAX, &job))
    return false;
  *search = (struct wta_search_options){.decide = given.gates,
                                        .gates = gates,
                                        .budget = invocation->budget,
                                        .seed = (unsigned)seed,
                                        .jobs = (unsigned)jobs,
                                        .prove = given.proof,
                                        .checkpoint = given.checkpoint,
                                        .split = split,
                                        .job = job};
  struct wta_error error;
  if (is_same_file(given.proof, invocation->output) ||
      (is_stdout(given.proof) && is_stdout(invocation->output)))
    report_usage("--proof and -o both name '%s'", given.proof);
  else if (is_same_file(given.proof, table_path()))
    report_usage("--proof would replace the table, '%s'; name another file", table_path());
  else if (given.job && invocation->output)
    report_usage("a job leaves its circuit in the checkpoint; give -o to the run that merges them");
  else if (invocation->json && (is_stdout(given.proof) || is_stdout(invocation->output)))
    report_usage("with --json, stdout holds the JSON; name a file for the circuit or the proof");
  else if (given.proof && !wta_output_possible(given.proof, &error))
    report_error(&error);
  else
    return true;
  return false;
}

static size_t upper_bound(const struct wta_search_result *result) {
  return result->circuit ? wta_circuit_gates(result->circuit) : 0;
}

static void print_answer(FILE *stream, const struct wta_search_result *result,
                         const struct wta_problem *problem) {
  g_autofree char *task = wta_problem_describe(problem);
  const size_t upper = upper_bound(result);
  fprintf(stream, "%s: ", wta_search_status_name(result->status));
  if (result->status == WTA_SEARCH_OPTIMAL)
    fprintf(stream, "the smallest circuit has %zu gate%s", upper, upper == 1 ? "" : "s");
  else if (result->status == WTA_SEARCH_FOUND)
    fprintf(stream, "a circuit with %zu gate%s", upper, upper == 1 ? "" : "s");
  else if (result->status == WTA_SEARCH_IMPOSSIBLE && given.gates)
    fprintf(stream, "no circuit has at most %s gate%s", given.gates,
            g_str_equal(given.gates, "1") ? "" : "s");
  else if (result->status == WTA_SEARCH_IMPOSSIBLE)
    fputs("there is no circuit of any size", stream);
  else {
    fputs("the smallest circuit has ", stream);
    print_bounds(stream, result->lower, upper);
  }
  fprintf(stream, " for %s\n", task);
}

static void print_as_json(const struct wta_search_result *result,
                          const struct wta_problem *problem) {
  g_autofree char *task = wta_problem_describe(problem), *text = NULL;
  if (result->circuit) {
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    wta_circuit_write(result->circuit, stream);
    fclose(stream);
  }
  print_json(json_pack(
      "{s:s, s:s, s:I, s:o, s:s?, s:I, s:I, s:I}", "status", wta_search_status_name(result->status),
      "problem", task, "lower", (json_int_t)result->lower, "upper",
      result->circuit ? json_integer((json_int_t)upper_bound(result)) : json_null(), "circuit",
      text, "lemmas", (json_int_t)result->lemmas, "cubes", (json_int_t)result->cubes, "open_jobs",
      (json_int_t)result->open_jobs));
}

static enum exit_code save_proof(const struct wta_search_result *result) {
  if (given.gates && result->status != WTA_SEARCH_IMPOSSIBLE) {
    fprintf(stderr, "wta: nothing was refuted, so %s is not written\n", given.proof);
    return EXIT_YES;
  }
  struct wta_error error;
  struct wta_output *output = wta_output_open(given.proof, &error);
  if (!output) return report_error(&error);
  if (wta_search_write_proof(result, wta_output_stream(output), &error))
    return wta_output_commit(output, &error) ? EXIT_YES : report_error(&error);
  wta_output_abandon(output);
  return report_error(&error);
}

static enum exit_code report(const struct invocation *invocation, const struct wta_problem *problem,
                             const struct wta_search_result *result) {
  FILE *stream = is_stdout(given.proof) || is_stdout(invocation->output) ? stderr : stdout;
  if (invocation->json)
    print_as_json(result, problem);
  else if (given.job)
    printf("job %s is %s%s\n", given.job, result->open_jobs ? "not finished" : "done",
           result->status == WTA_SEARCH_UNKNOWN ? "" : "; the run without --job has the answer");
  else
    print_answer(stream, result, problem);
  if (result->status == WTA_SEARCH_UNKNOWN && result->lower > WTA_MAX_SEARCH_GATES)
    fprintf(stderr, "wta: the search stops at %d gates%s\n", WTA_MAX_SEARCH_GATES,
            problem->table ? "; take fewer outputs with --outputs" : "");
  if (given.job) return result->open_jobs ? EXIT_UNKNOWN : EXIT_YES;
  if (result->open_jobs && !invocation->json)
    fprintf(stream, "%s/jobs lists %zu open job%s\n", given.checkpoint, result->open_jobs,
            result->open_jobs == 1 ? "" : "s");

  /* One file that cannot be written is no reason to lose the other. */
  enum exit_code saved = EXIT_YES;
  if (result->circuit && invocation->output)
    saved = save_circuit(result->circuit, invocation->output);
  else if (result->circuit && !invocation->json)
    wta_circuit_write(result->circuit, stream);
  const enum exit_code proved = given.proof ? save_proof(result) : EXIT_YES;
  if (saved != EXIT_YES || proved != EXIT_YES) return MAX(saved, proved);
  return result->status == WTA_SEARCH_UNKNOWN      ? EXIT_UNKNOWN
         : result->status == WTA_SEARCH_IMPOSSIBLE ? EXIT_NO
                                                   : EXIT_YES;
}

static enum exit_code run(const struct invocation *invocation) {
  struct wta_search_options search;
  if (!read_options(invocation, &search)) return EXIT_BAD_INPUT;
  g_autoptr(wta_table) table = NULL;
  struct wta_problem problem;
  const enum exit_code posed = problem_from_options(invocation, NULL, &problem, &table);
  if (posed != EXIT_YES) return posed;

  int64_t started = g_get_monotonic_time();
  if (isatty(STDERR_FILENO)) search.progress = show_progress;
  search.context = &started;
  struct wta_error error;
  struct wta_search_result *result = wta_search(&problem, &search, &error);
  if (search.progress) fputs("\r\033[K", stderr);
  const enum exit_code code = result ? report(invocation, &problem, result) : report_error(&error);
  wta_search_result_free(result);
  return code;
}

const struct command search_command = {
    .name = "search",
    .usage = "",
    .summary = "Find a smallest circuit, and prove that none is smaller",
    .details =
        "At a time limit or Ctrl-C it gives the bounds so far and the best circuit.\n"
        "For a cluster, run it with --split, then with each --job, then with neither to merge;\n"
        "give all of them the same problem, --gates and --checkpoint.\n\n"
        "Examples:\n"
        "  wta search --n 4 --inputs grid:5 -o smallest.tc --proof smallest.proof\n"
        "  wta search --n 3 --gates 5\n"
        "  wta search --table parity.csv --depth 2 --timeout 60\n",
    .takes = TAKES_WTA | TAKES_TABLE | TAKES_TIMEOUT | TAKES_OUTPUT | TAKES_JSON,
    .options = options,
    .unread_json = "{\"lower\": 0, \"upper\": null}",
    .run = run,
};
