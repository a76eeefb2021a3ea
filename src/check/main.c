#include "check.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { ACCEPTED, REJECTED, BAD_USAGE };

static const char usage[] =
    "Usage: wta-check PROOF [--table FILE]\n\n"
    "Check a proof from 'wta search --proof' and print the statement that it proves\n\n"
    "Options:\n"
    "  --table=FILE   Also confirm that the proof's table is the one in this plain CSV file\n"
    "  -h, --help     Show this text\n"
    "  --version      Print the version\n\n"
    "With - as PROOF it reads standard input, so a compressed proof can be piped in.\n"
    "Exit codes: 0 accepted, 1 rejected, 2 bad usage or a file that cannot be read.\n";

static FILE *open_file(const char *path) {
  FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "r");
  if (!file) fprintf(stderr, "wta-check: %s: cannot read: %s\n", path, strerror(errno));
  return file;
}

static int check(const char *proof_path, const char *table_path) {
  FILE *proof = open_file(proof_path), *table = table_path ? open_file(table_path) : NULL;
  struct checker c = {0};
  int code = BAD_USAGE;
  if (proof && (table || !table_path))
    code = checker_run(&c, proof, proof_path, table, table_path) ? ACCEPTED : REJECTED;
  if (code == REJECTED && ferror(c.file)) {
    fprintf(stderr, "wta-check: %s\n", c.reason);
    code = BAD_USAGE;
  }
  if (code == REJECTED) printf("rejected: %s\n", c.reason);
  if (code == ACCEPTED) {
    fputs("accepted: ", stdout);
    describe(&c.statement, table_path, stdout);
  }
  checker_clear(&c);
  if (proof) fclose(proof);
  if (table && table != proof) fclose(table);
  return code;
}

/* GMP's own allocator would abort. */
static void *reallocate(void *block, size_t old_size, size_t size) {
  (void)old_size;
  void *larger = realloc(block, size);
  if (larger) return larger;
  puts("rejected: out of memory");
  exit(REJECTED);
}

static void *allocate(size_t size) { return reallocate(NULL, 0, size); }

static int run(int argc, char **argv) {
  const char *proof = NULL, *table = NULL;
  for (int i = 1; i < argc; i++) {
    const char *word = argv[i];
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) return fputs(usage, stdout) < 0;
    if (strcmp(word, "--version") == 0) return puts("wta-check " WTA_VERSION) < 0;
    if (strcmp(word, "--table") == 0 && i + 1 < argc) {
      table = argv[++i];
    } else if (strncmp(word, "--table=", 8) == 0) {
      table = word + 8;
    } else if (!proof && (word[0] != '-' || !word[1])) {
      proof = word;
    } else {
      fprintf(stderr, "wta-check: unexpected '%s'; see 'wta-check --help'\n", word);
      return BAD_USAGE;
    }
  }
  if (proof) return check(proof, table);
  fputs(usage, stderr);
  return BAD_USAGE;
}

int main(int argc, char **argv) {
  mp_set_memory_functions(allocate, reallocate, NULL);
  const int code = run(argc, argv);
  if (fflush(stdout) == 0) return code;
  fprintf(stderr, "wta-check: standard output: cannot write: %s\n", strerror(errno));
  return BAD_USAGE;
}
