/* Picks the command, parses its options and runs it. */
#include "cli.h"
#include "problem_options.h"
#include "table_options.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <wta/output.h>

#define COMMAND(name) extern const struct command name##_command;
#include "commands.def"
#undef COMMAND

static const struct command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "commands.def"
    NULL,
};

static struct invocation invocation;
static char *timeout;

static void print_overview(FILE *stream) {
  fputs("Usage: wta COMMAND [OPTION...]\n\n"
        "Finds, proves and certifies smallest threshold circuits, exactly.\n\nCommands:\n",
        stream);
  for (const struct command *const *command = commands; *command; command++)
    fprintf(stream, "  %-10s%s\n", (*command)->name, (*command)->summary);
  fputs("\nExit codes: 0 yes, 1 no, 2 bad usage or input, 3 unknown, 4 internal fault.\n"
        "'wta COMMAND --help' describes a command, and 'wta --version' prints the version.\n",
        stream);
}

static GOptionContext *options_of(const struct command *command) {
  static const GOptionEntry json[] = {
      {"json", 0, 0, G_OPTION_ARG_NONE, &invocation.json, "Print the result as JSON", NULL},
      G_OPTION_ENTRY_NULL};
  static const GOptionEntry output[] = {{"output", 'o', 0, G_OPTION_ARG_FILENAME,
                                         &invocation.output, "Write to FILE; - is stdout", "FILE"},
                                        G_OPTION_ENTRY_NULL};
  static const GOptionEntry time_limit[] = {
      {"timeout", 0, 0, G_OPTION_ARG_STRING, &timeout, "Answer 'unknown' after SEC seconds", "SEC"},
      G_OPTION_ENTRY_NULL};
  static const GOptionEntry files[] = {
      {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &invocation.files, NULL, NULL},
      G_OPTION_ENTRY_NULL};

  GOptionContext *context = g_option_context_new(command->usage);
  g_option_context_set_summary(context, command->summary);
  g_option_context_set_description(context, command->details);
  if (command->takes & TAKES_WTA) g_option_context_add_main_entries(context, wta_options, NULL);
  if (command->takes & TAKES_TABLE) g_option_context_add_main_entries(context, table_options, NULL);
  if (command->options) g_option_context_add_main_entries(context, command->options, NULL);
  if (command->takes & TAKES_TIMEOUT) g_option_context_add_main_entries(context, time_limit, NULL);
  if (command->takes & TAKES_OUTPUT) g_option_context_add_main_entries(context, output, NULL);
  if (command->takes & TAKES_JSON) g_option_context_add_main_entries(context, json, NULL);
  g_option_context_add_main_entries(context, files, NULL);
  return context;
}

static void interrupt(int signal_number) {
  (void)signal_number;
  wta_budget_cancel(invocation.budget);
}

static bool start_budget(void) {
  char *end = NULL;
  const double seconds = timeout ? g_ascii_strtod(timeout, &end) : 0;
  if (timeout && (*end || !(seconds > 0))) {
    report_usage("--timeout: '%s' is not a positive number of seconds", timeout);
    return false;
  }
  invocation.budget = wta_budget_new(seconds);
  /* A second signal ends the program at once. */
  const struct sigaction action = {.sa_handler = interrupt, .sa_flags = SA_RESETHAND | SA_RESTART};
  sigaction(SIGINT, &action, NULL);
  sigaction(SIGTERM, &action, NULL);
  return true;
}

static enum exit_code run(const struct command *command, int argc, char **argv) {
  g_autofree char *program = g_strconcat("wta ", command->name, NULL);
  g_set_prgname(program);
  invocation.command = command;
  g_autoptr(GOptionContext) context = options_of(command);
  g_autoptr(GError) refusal = NULL;
  if (!g_option_context_parse(context, &argc, &argv, &refusal))
    return report_usage("%s; see '%s --help'", refusal->message, program);

  if (!invocation.files) invocation.files = g_new0(char *, 1);
  const int files = (int)g_strv_length(invocation.files);
  const int most = command->files + command->optional_files;
  if (files < command->files)
    return report_usage("a file is missing; write '%s %s'", program, command->usage);
  if (files > most && command->takes & TAKES_TABLE && !table_is_given())
    return report_usage("'%s' is one argument too many; if it is a table, put --table before it",
                        invocation.files[most]);
  if (files > most)
    return report_usage("'%s' is one argument too many; see '%s --help'", invocation.files[most],
                        program);
  struct wta_error error;
  if (invocation.output && !wta_output_possible(invocation.output, &error))
    return report_error(&error);
  if (command->takes & TAKES_TIMEOUT && !start_budget()) return EXIT_BAD_INPUT;
  return command->run(&invocation);
}

static enum exit_code dispatch(int argc, char **argv) {
  if (argc < 2) {
    print_overview(stderr);
    return EXIT_BAD_INPUT;
  }
  if (argc == 3 && g_str_equal(argv[1], "help")) {
    static char help[] = "--help";
    argv[1] = argv[2];
    argv[2] = help;
  }
  if (g_str_equal(argv[1], "--help") || g_str_equal(argv[1], "-h") ||
      g_str_equal(argv[1], "help")) {
    print_overview(stdout);
    return EXIT_YES;
  }
  if (g_str_equal(argv[1], "--version")) {
    printf("wta %s\n", wta_version());
    return EXIT_YES;
  }
  for (const struct command *const *command = commands; *command; command++)
    if (g_str_equal(argv[1], (*command)->name)) return run(*command, argc - 1, argv + 1);
  return report_usage("'%s' is not a command; see 'wta --help'", argv[1]);
}

int main(int argc, char **argv) {
  setlocale(LC_CTYPE, "C.UTF-8"); /* arguments, files and messages are UTF-8 everywhere */
  /* A closed pipe or a limit on file size is a write error to report, not a silent death. */
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  const enum exit_code code = dispatch(argc, argv);
  if (code != EXIT_BAD_INPUT && (fflush(stdout) != 0 || ferror(stdout)))
    return report_usage("standard output: cannot write: %s", g_strerror(errno));
  return code;
}
