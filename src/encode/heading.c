#include "encode/heading.h"

bool check_question(const struct wta_problem *problem, size_t gates, struct wta_error *error) {
  if (gates < 1 || gates > WTA_MAX_SEARCH_GATES)
    return REFUSE(error, "the number of gates must be from 1 to %d", WTA_MAX_SEARCH_GATES);
  return wta_problem_check(problem, error);
}

void write_heading(const struct wta_problem *problem, size_t gates, char mark, FILE *stream) {
  g_autofree char *task = wta_problem_describe(problem);
  /* The names of a table's columns must stay inside the comment. */
  for (char *letter = task; *letter; letter++)
    if (g_ascii_iscntrl(*letter)) *letter = ' ';
  fprintf(stream, "%c Is there a threshold circuit of at most %zu gate%s for %s?\n", mark, gates,
          gates == 1 ? "" : "s", task);
}
