/* sum     = product { ("+" | "-") product }
 * product = signed { ("*" | "/") signed | power }      "2 pi z" and "2z" are products
 * signed  = { "+" | "-" } power
 * power   = atom [ ("^" | "**") signed ]
 * atom    = number | name | name "(" sum { "," sum } ")" | "(" sum ")"
 *
 * Each rule leaves its value as the last step. The descent is bounded by WTA_MAX_NESTING. */
#include "model/expression.h"

#include "model/number.h"

struct parser {
  const char *text, *at;
  size_t start, end; /* of the text that new steps stand for */
  GArray *steps;
  int depth;
  unsigned spellings; /* a bit for each way of naming the variables that has occurred */
  struct wta_error *error;
};

static bool parse_sum(struct parser *p);
static bool parse_signed(struct parser *p);

static size_t offset(const struct parser *p) { return (size_t)(p->at - p->text); }
static size_t last(const struct parser *p) { return p->steps->len - 1; }
static struct step *step_at(const struct parser *p, size_t s) {
  return &g_array_index(p->steps, struct step, s);
}

static bool fail(struct parser *p, const char *message) {
  return REFUSE(p->error, "column %zu: %s", offset(p) + 1, message);
}

static char peek(struct parser *p) {
  while (g_ascii_isspace(*p->at)) p->at++;
  return *p->at;
}

static void advance(struct parser *p, size_t length) {
  p->at += length;
  p->end = offset(p);
}

static bool accept(struct parser *p, const char *token) {
  peek(p);
  if (strncmp(p->at, token, strlen(token)) != 0) return false;
  advance(p, strlen(token));
  return true;
}

static size_t emit(struct parser *p, enum operation operation, size_t left, size_t right) {
  const struct step step = {operation, left, right, 0, RATIONAL(0), p->start, p->end};
  g_array_append_val(p->steps, step);
  return last(p);
}

static size_t emit_number(struct parser *p, slong numerator, ulong denominator) {
  const size_t s = emit(p, OP_NUMBER, 0, 0);
  fmpq_set_si(&step_at(p, s)->number, numerator, denominator);
  return s;
}

/* Arithmetic on the last two steps is done at once if they are numbers, so that the exponent of
 * z^(6/3) is seen to be whole. */
static void emit_arithmetic(struct parser *p, enum operation operation, size_t left) {
  struct step *a = step_at(p, left), *b = step_at(p, last(p));
  if (a->operation != OP_NUMBER || b->operation != OP_NUMBER ||
      (operation == OP_DIVIDE && fmpq_is_zero(&b->number))) {
    emit(p, operation, left, last(p));
    return;
  }
  if (operation == OP_ADD) fmpq_add(&a->number, &a->number, &b->number);
  if (operation == OP_SUBTRACT) fmpq_sub(&a->number, &a->number, &b->number);
  if (operation == OP_MULTIPLY) fmpq_mul(&a->number, &a->number, &b->number);
  if (operation == OP_DIVIDE) fmpq_div(&a->number, &a->number, &b->number);
  g_array_set_size(p->steps, (guint)left + 1);
}

static bool emit_power(struct parser *p, size_t base) {
  const struct step *exponent = step_at(p, last(p));
  if (exponent->operation != OP_NUMBER || !fmpz_is_one(&exponent->number.den)) {
    emit(p, OP_POWER, base, last(p));
    return true;
  }
  const slong whole = fmpz_get_si(&exponent->number.num);
  if (!fmpz_fits_si(&exponent->number.num) || whole > WTA_MAX_POWER || whole < -WTA_MAX_POWER)
    return fail(p, "a whole exponent may be at most " G_STRINGIFY(WTA_MAX_POWER) " in size");
  fmpq *number = &step_at(p, base)->number;
  if (!fmpq_is_zero(number) && fmpq_height_bits(number) * labs(whole) <= FLINT_BITS) {
    fmpq_pow_si(number, number, whole);
    g_array_set_size(p->steps, (guint)base + 1);
    return true;
  }
  const size_t power = emit(p, OP_NATURAL_POWER, base, 0);
  step_at(p, power)->integer = (ulong)labs(whole);
  if (whole < 0) emit(p, OP_DIVIDE, emit_number(p, 1, 1), power);
  return true;
}

/* The functions that are written with others. */
static void emit_sqrt(struct parser *p, size_t a) { emit(p, OP_POWER, a, emit_number(p, 1, 2)); }

static void emit_tan(struct parser *p, size_t a) {
  const size_t sine = emit(p, OP_SIN, a, 0);
  emit(p, OP_DIVIDE, sine, emit(p, OP_COS, a, 0));
}

static void emit_acos(struct parser *p, size_t a) {
  const size_t pi = emit(p, OP_PI, 0, 0);
  const size_t right_angle = emit(p, OP_MULTIPLY, pi, emit_number(p, 1, 2));
  emit(p, OP_SUBTRACT, right_angle, emit(p, OP_ASIN, a, 0));
}

static void emit_hyperbolic(struct parser *p, size_t a, enum operation operation) {
  const size_t up = emit(p, OP_EXP, a, 0), down = emit(p, OP_DIVIDE, emit_number(p, 1, 1), up);
  const size_t twice = emit(p, operation, up, down);
  emit(p, OP_MULTIPLY, twice, emit_number(p, 1, 2));
}

static void emit_sinh(struct parser *p, size_t a) { emit_hyperbolic(p, a, OP_SUBTRACT); }
static void emit_cosh(struct parser *p, size_t a) { emit_hyperbolic(p, a, OP_ADD); }

static const struct function {
  const char *name;
  enum operation operation;
  void (*emit)(struct parser *p, size_t argument);
} functions[] = {
    {"abs", .operation = OP_ABS},   {"min", .operation = OP_MIN},   {"max", .operation = OP_MAX},
    {"sqrt", .emit = emit_sqrt},    {"exp", .operation = OP_EXP},   {"log", .operation = OP_LOG},
    {"ln", .operation = OP_LOG},    {"sin", .operation = OP_SIN},   {"cos", .operation = OP_COS},
    {"tan", .emit = emit_tan},      {"asin", .operation = OP_ASIN}, {"acos", .emit = emit_acos},
    {"atan", .operation = OP_ATAN}, {"sinh", .emit = emit_sinh},    {"cosh", .emit = emit_cosh},
    {"tanh", .operation = OP_TANH},
};

static bool parse_close(struct parser *p) { return accept(p, ")") || fail(p, "expected ')'"); }

static bool parse_call(struct parser *p, const struct function *function, size_t start) {
  if (!accept(p, "(")) return fail(p, "expected '(' after the name of a function");
  if (!parse_sum(p)) return false;
  if (function->operation == OP_MIN || function->operation == OP_MAX) {
    if (peek(p) != ',') return fail(p, "expected ','; min and max take two or more arguments");
    for (size_t left = last(p); accept(p, ","); left = emit(p, function->operation, left, last(p)))
      if (!parse_sum(p)) return false;
    return parse_close(p);
  }
  if (!parse_close(p)) return false;
  p->start = start;
  if (function->emit)
    function->emit(p, last(p));
  else
    emit(p, function->operation, last(p), 0);
  return true;
}

static bool parse_name(struct parser *p) {
  static const char *const spellings[][WTA_MAX_VARIABLES] = {
      {"z1", "z2", "z3", "z4"}, {"x1", "x2", "x3", "x4"}, {"x", "y", "z", "w"}, {"t"}};
  const size_t start = offset(p);
  size_t length = 0;
  while (g_ascii_isalnum(p->at[length]) || p->at[length] == '_') length++;
  g_autofree char *name = g_ascii_strdown(p->at, (gssize)length);
  advance(p, length);
  p->start = start;
  for (size_t f = 0; f < G_N_ELEMENTS(functions); f++)
    if (g_str_equal(name, functions[f].name)) return parse_call(p, &functions[f], start);
  if (g_str_equal(name, "pi") || g_str_equal(name, "e")) {
    emit(p, name[0] == 'p' ? OP_PI : OP_EXP, name[0] == 'p' ? 0 : emit_number(p, 1, 1), 0);
    return true;
  }
  for (unsigned s = 0; s < G_N_ELEMENTS(spellings); s++) {
    for (size_t v = 0; v < WTA_MAX_VARIABLES; v++) {
      if (g_strcmp0(name, spellings[s][v]) != 0) continue;
      step_at(p, emit(p, OP_VARIABLE, 0, 0))->integer = v;
      p->spellings |= 1U << s;
      return p->spellings == 1U << s ||
             REFUSE(p->error,
                    "column %zu: '%s' mixes two ways of naming the variables; write z1 to z4, or "
                    "x, y, z and w",
                    start + 1, name);
    }
  }
  return REFUSE(p->error,
                "column %zu: '%.40s' is not known; there are the variables z1 to z4 (or x, y, z, "
                "w), pi, e, and abs, min, max, sqrt, exp, log, sin, cos, tan, asin, acos, atan, "
                "sinh, cosh and tanh",
                start + 1, name);
}

static bool parse_number(struct parser *p) {
  const char *end = p->at;
  if (!decimal_scan(&end, &step_at(p, emit_number(p, 0, 1))->number, p->error)) {
    error_prefix(p->error, "column %zu: ", offset(p) + 1);
    return false;
  }
  advance(p, (size_t)(end - p->at));
  return true;
}

static bool parse_atom(struct parser *p) {
  if (accept(p, "(")) return parse_sum(p) && parse_close(p);
  if (g_ascii_isalpha(*p->at)) return parse_name(p);
  if (starts_decimal(p->at)) return parse_number(p);
  return fail(p, *p->at == '|' ? "write abs(...) for |...|" : "expected a number, a name or '('");
}

static bool parse_power(struct parser *p) {
  peek(p);
  const size_t start = offset(p);
  if (!parse_atom(p)) return false;
  if (!accept(p, "^") && !accept(p, "**")) return true;
  const size_t base = last(p);
  if (!parse_signed(p)) return false;
  p->start = start;
  return emit_power(p, base);
}

static bool parse_signed(struct parser *p) {
  if (++p->depth > WTA_MAX_NESTING)
    return fail(p, "the expression nests more than " G_STRINGIFY(WTA_MAX_NESTING) " deep");
  bool negative = false;
  for (; peek(p) == '+' || peek(p) == '-'; advance(p, 1)) negative ^= *p->at == '-';
  const size_t zero = negative ? emit_number(p, 0, 1) : 0;
  if (!parse_power(p)) return false;
  if (negative) emit_arithmetic(p, OP_SUBTRACT, zero);
  p->depth--;
  return true;
}

static bool parse_product(struct parser *p) {
  peek(p);
  const size_t start = offset(p);
  if (!parse_signed(p)) return false;
  for (bool divided = false;;) {
    const size_t left = last(p);
    const bool implied = g_ascii_isalpha(peek(p)) || *p->at == '(';
    if (implied && divided) return fail(p, "a/b c is ambiguous; write a/b * c or a/(b c)");
    divided = accept(p, "/");
    if (!implied && !divided && !accept(p, "*")) return true;
    if (!parse_signed(p)) return false;
    p->start = start;
    emit_arithmetic(p, divided ? OP_DIVIDE : OP_MULTIPLY, left);
  }
}

static bool parse_sum(struct parser *p) {
  peek(p);
  const size_t start = offset(p);
  if (!parse_product(p)) return false;
  for (;;) {
    const size_t left = last(p);
    const bool adds = accept(p, "+");
    if (!adds && !accept(p, "-")) return true;
    if (!parse_product(p)) return false;
    p->start = start;
    emit_arithmetic(p, adds ? OP_ADD : OP_SUBTRACT, left);
  }
}

/* Counts the variables. A z with none of x, y and w beside it becomes the first. */
static void number_variables(struct expression *expression, bool lettered) {
  const ulong z = 2;
  unsigned used = 0;
  for (size_t s = 0; s < expression->size; s++)
    if (expression->steps[s].operation == OP_VARIABLE) used |= 1U << expression->steps[s].integer;
  for (size_t s = 0; s < expression->size; s++) {
    struct step *step = &expression->steps[s];
    if (step->operation != OP_VARIABLE) continue;
    if (lettered && used == 1U << z) step->integer = 0;
    expression->variables = MAX(expression->variables, step->integer + 1);
  }
}

static void clear_step(void *step) { fmpq_clear(&((struct step *)step)->number); }

struct expression *expression_parse(const char *text, struct wta_error *error) {
  if (strlen(text) > WTA_MAX_EXPRESSION) {
    error_set(error, WTA_ERROR_INPUT, "an expression may have at most %d characters",
              WTA_MAX_EXPRESSION);
    return NULL;
  }
  g_autoptr(GArray) steps = g_array_new(false, false, sizeof(struct step));
  g_array_set_clear_func(steps, clear_step);
  struct parser p = {.text = text, .at = text, .steps = steps, .error = error};
  if (!parse_sum(&p)) return NULL;
  if (peek(&p)) {
    fail(&p, *p.at == ')' ? "this ')' closes nothing" : "expected one of + - * / ^");
    return NULL;
  }
  struct expression *expression = g_new0(struct expression, 1);
  expression->text = g_strdup(text);
  expression->steps = g_array_steal(steps, &expression->size);
  number_variables(expression, p.spellings == 1U << 2);
  return expression;
}

void expression_free(struct expression *expression) {
  if (!expression) return;
  for (size_t s = 0; s < expression->size; s++) clear_step(&expression->steps[s]);
  g_free(expression->steps);
  g_free(expression->text);
  g_free(expression);
}
