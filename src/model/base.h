/* Errors and numbers inside the library.
 *
 * Numbers are FLINT's fmpz and fmpq: a machine word while the value fits, and GMP beyond. */
#pragma once

#include "wta/base.h"

#include <flint/fmpq.h>
#include <flint/fmpq_vec.h>
#include <flint/fmpz_vec.h>
#include <glib.h>

__extension__ typedef __int128 int128;

/* Fills `error`, if there is one. */
void error_set(struct wta_error *error, enum wta_error_kind kind, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* Puts text, such as a place, in front of the message. */
void error_prefix(struct wta_error *error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* `return REFUSE(error, ...)` reports bad input, and `return FAULT(error, ...)` a fault of ours. */
#define REFUSE(error, ...) (error_set(error, WTA_ERROR_INPUT, __VA_ARGS__), false)
#define FAULT(error, ...) (error_set(error, WTA_ERROR_INTERNAL, __VA_ARGS__), false)

/* Between the public vectors and arrays of fmpq, which _fmpq_vec_clear releases. */
struct wta_vector *vector_export(const fmpq *values, size_t size);
fmpq *vector_import(const struct wta_vector *vector);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fmpz, fmpz_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fmpq, fmpq_clear)
/* As in `g_auto(fmpq) sum = RATIONAL(0);`, for small integers. */
#define RATIONAL(integer) ((fmpq){(integer), 1})
