#include "model/number.h"

#include "wta/formats.h"
#include "wta/limits.h"

enum { WORD_DIGITS = 18 }; /* so many always fit in a machine word */

static size_t count_digits(const char *text) {
  size_t count = 0;
  while (g_ascii_isdigit(text[count])) count++;
  return count;
}

/* The digits from `start` to `end` as one integer, passing over a decimal point. */
static void read_digits(fmpz *integer, const char *start, const char *end) {
  if (end - start <= WORD_DIGITS) {
    ulong word = 0;
    for (; start < end; start++)
      if (*start != '.') word = 10 * word + (*start - '0');
    fmpz_set_ui(integer, word);
    return;
  }
  g_autoptr(GString) digits = g_string_new_len(start, end - start);
  g_string_replace(digits, ".", "", 1);
  fmpz_set_str(integer, digits->str, 10);
}

static bool scan_exponent(const char **text, slong *exponent, struct wta_error *error) {
  const char *at = *text;
  if (*at != 'e' && *at != 'E') return true;
  const bool negative = *++at == '-';
  if (negative || *at == '+') at++;
  if (!g_ascii_isdigit(*at)) return true;
  for (; g_ascii_isdigit(*at); at++) {
    *exponent = 10 * *exponent + (*at - '0');
    if (*exponent > WTA_MAX_EXPONENT)
      return REFUSE(error, "the exponent is past the limit of %d; rescale the numbers",
                    WTA_MAX_EXPONENT);
  }
  if (negative) *exponent = -*exponent;
  *text = at;
  return true;
}

bool decimal_scan(const char **text, fmpq *value, struct wta_error *error) {
  const char *start = *text;
  const size_t whole = count_digits(start);
  const bool point = start[whole] == '.';
  const size_t places = point ? count_digits(start + whole + 1) : 0;
  if (whole + places > WTA_MAX_DIGITS)
    return REFUSE(error, "a number has %zu digits; the limit is %d", whole + places,
                  WTA_MAX_DIGITS);
  const char *end = start + whole + point + places;
  read_digits(&value->num, start, end);
  fmpz_one(&value->den);

  slong exponent = 0;
  if (!scan_exponent(&end, &exponent, error)) return false;
  exponent -= (slong)places;
  if (exponent) {
    fmpz_ui_pow_ui(&value->den, 10, ABS(exponent));
    if (exponent > 0) {
      fmpz_mul(&value->num, &value->num, &value->den);
      fmpz_one(&value->den);
    }
    fmpq_canonicalise(value);
  }
  *text = end;
  return true;
}

static bool not_a_number(const char *text, struct wta_error *error) {
  return REFUSE(error, "'%.60s' is not a number; write one such as 3, -2/7, 0.1 or 1e-30", text);
}

static const char *skip_spaces(const char *text) {
  while (g_ascii_isspace(*text)) text++;
  return text;
}

bool number_parse(const char *text, fmpq *value, struct wta_error *error) {
  const char *at = skip_spaces(text);
  const bool negative = *at == '-';
  if (negative || *at == '+') at++;
  if (!starts_decimal(at)) return not_a_number(text, error);
  if (!decimal_scan(&at, value, error)) return false;
  if (*at == '/') {
    g_auto(fmpq) divisor = RATIONAL(0);
    if (!starts_decimal(++at)) return not_a_number(text, error);
    if (!decimal_scan(&at, &divisor, error)) return false;
    if (fmpq_is_zero(&divisor)) return REFUSE(error, "'%.60s' divides by zero", text);
    fmpq_div(value, value, &divisor);
  }
  if (negative) fmpq_neg(value, value);
  return !*skip_spaces(at) || not_a_number(text, error);
}

void integer_append(GString *text, const fmpz *value) {
  if (COEFF_IS_MPZ(*value)) {
    char *digits = fmpz_get_str(NULL, 10, value);
    g_string_append(text, digits);
    flint_free(digits);
    return;
  }
  char digits[24], *const end = digits + sizeof digits, *start = end;
  for (ulong rest = ABS(*value); rest || start == end; rest /= 10)
    *--start = (char)('0' + rest % 10);
  if (*value < 0) *--start = '-';
  g_string_append_len(text, start, end - start);
}

void number_append(GString *text, const fmpq *value) {
  integer_append(text, &value->num);
  if (fmpz_is_one(&value->den)) return;
  g_string_append_c(text, '/');
  integer_append(text, &value->den);
}

struct wta_vector *wta_vector_parse(const char *text, struct wta_error *error) {
  g_autofree char *copy = g_strstrip(g_utf8_make_valid(text, -1));
  g_auto(GStrv) words = g_regex_split_simple("\\s*,\\s*|\\s+", copy, 0, 0);
  struct wta_vector *vector = wta_vector_new(g_strv_length(words));
  g_auto(fmpq) number = RATIONAL(0);
  for (size_t i = 0; i < vector->size; i++) {
    if (!number_parse(words[i], &number, error)) {
      error_prefix(error, "coordinate %zu: ", i + 1);
      wta_vector_free(vector);
      return NULL;
    }
    fmpq_get_mpq(vector->at[i], &number);
  }
  return vector;
}
