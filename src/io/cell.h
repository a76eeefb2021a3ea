/* What the text of one CSV cell means. */
#pragma once

#include "io/source.h"

/* How the file has used '.' or ',' in numbers. 1,234 may be a thousand or about one. */
struct mark {
  bool decimal;         /* some number can be read in no other way */
  const char *doubtful; /* the first that can */
  size_t line;
};

struct marks {
  struct mark point, comma;
};

/* Whether a cell has the look of a number, with a decimal point or comma. */
bool looks_numeric(const char *cell);
/* The enum wta_label that a word such as TRUE, no or - stands for, or else -1. */
int label_of_word(const char *cell);

/* An input's value, and an output's enum wta_label. Both note in `marks` what they saw. */
bool cell_value(const char *cell, size_t line, struct marks *marks, fmpq *value,
                struct wta_error *error);
bool cell_label(const char *cell, size_t line, struct marks *marks, uint8_t *label,
                struct wta_error *error);

/* Once every cell is read: refuses a number in which the mark may have separated thousands. */
bool marks_check(const struct marks *marks, char separator, struct source *source,
                 struct wta_error *error);
