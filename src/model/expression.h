/* A real function of up to four variables, as a list of steps. Each step reads earlier ones, and
 * the last is the value, so evaluation is one loop.
 *
 * The variables are z1 to z4, or x1 to x4, or x, y, z and w. A lone z or t is the first. */
#pragma once

#include "model/base.h"
#include "wta/circuit.h"

enum operation {
  OP_NUMBER,
  OP_PI,
  OP_VARIABLE,
  OP_ADD,
  OP_SUBTRACT,
  OP_MULTIPLY,
  OP_DIVIDE,
  OP_MIN,
  OP_MAX,
  OP_POWER,         /* defined for left > 0, and for left = 0 when right > 0 */
  OP_NATURAL_POWER, /* left to the power `integer` */
  OP_ABS,
  OP_EXP,
  OP_LOG,
  OP_SIN,
  OP_COS,
  OP_TANH,
  OP_ATAN,
  OP_ASIN,
};

struct step {
  enum operation operation;
  size_t left, right; /* earlier steps, as far as the operation has operands */
  ulong integer;      /* the variable, or the natural exponent */
  fmpq number;        /* 0 unless it is OP_NUMBER */
  size_t start, end;  /* the part of the text that it stands for */
};

struct expression {
  char *text;
  struct step *steps;
  size_t size;
  size_t variables; /* one more than the last that occurs */
};

struct expression *expression_parse(const char *text, struct wta_error *error);
void expression_free(struct expression *expression);

typedef struct expression expression_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(expression_t, expression_free)
