/* Numbers in proofs and checkpoints, each after a space. */
#pragma once

#include "model/base.h"

/* Proofs are mostly small integers, and printf would take longer than finding them. */
static inline void put_integer(GString *text, int64_t value) {
  char digits[24], *start = digits + sizeof digits;
  uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
  do *--start = (char)('0' + rest % 10);
  while (rest /= 10);
  if (value < 0) *--start = '-';
  *--start = ' ';
  g_string_append_len(text, start, digits + sizeof digits - start);
}

static inline void put_rational(GString *text, const fmpq *value) {
  if (value->den == 1 && !COEFF_IS_MPZ(value->num)) {
    put_integer(text, value->num);
    return;
  }
  char *digits = fmpq_get_str(NULL, 10, value);
  g_string_append_c(text, ' ');
  g_string_append(text, digits);
  flint_free(digits);
}
