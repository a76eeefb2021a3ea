/* The input is a proof and then, after a NUL byte if there is one, a CSV table. */
#include "check/check.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A size that some construction for k-WTA reaches, so that no sound proof claims more. */
static long size_that_suffices(const struct statement *s) {
  const long n = s->inputs, pairs = n * (n - 1) / 2;
  if (s->ties == ALL) return n * n;
  return s->domain == REALS || s->layered || s->depth == 2 ? pairs + n : pairs + 1;
}

/* Trying a circuit on millions of points is slow by right, and would look like a hang. */
static bool names_a_large_grid(const char *text) {
  for (const char *grid = text; (grid = strstr(grid, "grid")); grid++)
    if (strtol(grid + strlen("grid"), NULL, 10) > 16) return true;
  return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *text = calloc(size + 1, 1);
  memcpy(text, data, size);
  const size_t length = strlen(text);
  FILE *proof = fmemopen(text, length, "r");
  FILE *table = length < size ? fmemopen(text + length + 1, size - length - 1, "r") : NULL;
  struct checker c = {0};
  if (!names_a_large_grid(text) && checker_run(&c, proof, "proof", table, "table")) {
    const struct statement *s = &c.statement;
    if (s->domain != TABLE && s->depth != 1 && s->needs > size_that_suffices(s)) abort();
  }
  checker_clear(&c);
  if (table) fclose(table);
  fclose(proof);
  free(text);
  return 0;
}
