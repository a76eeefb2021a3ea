/* Numbers as text, exactly: 0.1 is one tenth. */
#pragma once

#include "model/base.h"

/* Whether a number without a sign starts here: 3, 0.1, .5 or 1e-30. */
static inline bool starts_decimal(const char *text) {
  return g_ascii_isdigit(text[text[0] == '.']);
}

/* Reads that number, and moves `*text` past it. Fails only past a limit. */
bool decimal_scan(const char **text, fmpq *value, struct wta_error *error);

/* All of `text` is a decimal or a fraction of two, with an optional sign and blanks around it. */
bool number_parse(const char *text, fmpq *value, struct wta_error *error);

/* As an integer or a fraction in lowest terms. */
void number_append(GString *text, const fmpq *value);
void integer_append(GString *text, const fmpz *value);
