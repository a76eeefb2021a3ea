/* What every part of the library shares: errors, time limits and lists of rationals.
 *
 * The library prints nothing and never exits, except that running out of memory aborts, as it does
 * in GMP. A function that can fail returns false or NULL and fills its `error`, which may be NULL.
 * Every `_free` takes NULL. Indices count from 0; messages and files count from 1. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <gmp.h>

#ifdef __cplusplus
#define WTA_BEGIN_DECLS extern "C" {
#define WTA_END_DECLS }
#else
#define WTA_BEGIN_DECLS
#define WTA_END_DECLS
#endif

WTA_BEGIN_DECLS

const char *wta_version(void);

enum wta_error_kind {
  WTA_ERROR_INPUT = 1, /* malformed input, or input past a limit */
  WTA_ERROR_SYSTEM,    /* a file could not be read or written */
  WTA_ERROR_STOPPED,   /* the budget ran out before there was anything to return */
  WTA_ERROR_INTERNAL,  /* one of the library's checks on its own work failed */
};

struct wta_error {
  enum wta_error_kind kind;
  char message[1024]; /* the place, the cause and the cure */
};

/* A limit on wall-clock time, which can also be cancelled. NULL is a budget that never runs out. */
struct wta_budget;

/* The clock starts now. With `seconds` <= 0, only cancelling ends the budget. */
struct wta_budget *wta_budget_new(double seconds);
/* A budget that also runs out when `parent` does. The parent must outlive it. */
struct wta_budget *wta_budget_within(const struct wta_budget *parent, double seconds);
void wta_budget_free(struct wta_budget *budget);
/* Safe to call from any thread and from a signal handler. */
void wta_budget_cancel(struct wta_budget *budget);
bool wta_budget_spent(const struct wta_budget *budget);

/* A point, or the outputs at one. */
struct wta_vector {
  size_t size;
  mpq_t *at;
};

struct wta_vector *wta_vector_new(size_t size); /* all zero */
void wta_vector_free(struct wta_vector *vector);

WTA_END_DECLS
