/* What the commands share. They use the public API only. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <wta/circuit.h>
#include <wta/problem.h>

enum exit_code { EXIT_YES, EXIT_NO, EXIT_BAD_INPUT, EXIT_UNKNOWN, EXIT_FAULT };

/* The options that several commands have in common. */
enum {
  TAKES_JSON = 1 << 0,    /* --json */
  TAKES_OUTPUT = 1 << 1,  /* -o */
  TAKES_TIMEOUT = 1 << 2, /* --timeout; Ctrl-C then ends the budget too, not the program */
  TAKES_WTA = 1 << 3,     /* --n, --k, --ties, --inputs, --depth, --layered */
  TAKES_TABLE = 1 << 4,   /* --table and its companions */
};

struct invocation {
  const struct command *command;
  char **files; /* as many as the command asks for */
  gboolean json;
  char *output;              /* NULL without -o; known to be writable otherwise */
  struct wta_budget *budget; /* with TAKES_TIMEOUT */
};

struct command {
  const char *name;
  const char *usage;           /* what follows the name, such as "FILE" */
  const char *summary;         /* one line */
  const char *details;         /* closes --help: what to expect, and examples */
  int files, optional_files;   /* how many arguments that are not options */
  unsigned takes;              /* TAKES_* */
  const GOptionEntry *options; /* its own, or NULL */
  /* The JSON keys that it adds to "status" if time runs out while a file is read, or NULL. */
  const char *unread_json;
  enum exit_code (*run)(const struct invocation *invocation);
};

/* Each prints "wta: " and the message to stderr, and returns the exit code that goes with it. */
enum exit_code report_error(const struct wta_error *error);
enum exit_code report_usage(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* These read the text given for an option, and report what is wrong with it. With NULL text, they
 * leave the value as it is. */
bool parse_count(const char *option, const char *text, uint64_t least, uint64_t most,
                 uint64_t *value);
/* "reals", "box", "boolean", "integers" or "grid:M". */
bool parse_input_set(const char *text, struct wta_input_set *set);

/* Prints `object` to stdout and releases it. */
void print_json(json_t *object);
/* A list of strings, or null for NULL. */
json_t *vector_to_json(const struct wta_vector *vector);
/* Exact numbers with `separator` between them; with ',' it is what `eval --at` takes. */
void print_vector(FILE *stream, const struct wta_vector *vector, char separator);

typedef struct wta_circuit wta_circuit;
typedef struct wta_table wta_table;
typedef struct wta_vector wta_vector;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wta_circuit, wta_circuit_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wta_table, wta_table_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wta_vector, wta_vector_free)
