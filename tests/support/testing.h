/* cmocka, with the headers that it needs before it, and what every unit test uses. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <flint/fmpq.h>
#include <glib.h>

/* A seeded fraction whose parts are mostly tiny, and otherwise lie around the word boundaries. */
void random_rational(fmpq_t value, GRand *random);
