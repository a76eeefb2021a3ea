#include "model/base.h"

#include <stdatomic.h>

const char *wta_version(void) { return WTA_VERSION; }

void error_set(struct wta_error *error, enum wta_error_kind kind, const char *format, ...) {
  if (!error) return;
  va_list arguments;
  va_start(arguments, format);
  error->kind = kind;
  g_vsnprintf(error->message, sizeof error->message, format, arguments);
  va_end(arguments);
}

void error_prefix(struct wta_error *error, const char *format, ...) {
  if (!error) return;
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *prefix = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *message = g_strdup(error->message);
  error_set(error, error->kind, "%s%s", prefix, message);
}

struct wta_budget {
  const struct wta_budget *parent;
  int64_t deadline; /* on the monotonic clock, in microseconds; 0 for none */
  atomic_bool cancelled;
};

struct wta_budget *wta_budget_new(double seconds) {
  return wta_budget_within(NULL, seconds);
}

struct wta_budget *wta_budget_within(const struct wta_budget *parent, double seconds) {
  const double forever = 1e12;
  struct wta_budget *budget = g_new0(struct wta_budget, 1);
  budget->parent = parent;
  if (seconds > 0 && seconds < forever)
    budget->deadline = g_get_monotonic_time() + (int64_t)(seconds * G_USEC_PER_SEC);
  return budget;
}

void wta_budget_free(struct wta_budget *budget) { g_free(budget); }

void wta_budget_cancel(struct wta_budget *budget) { atomic_store(&budget->cancelled, true); }

bool wta_budget_spent(const struct wta_budget *budget) {
  for (; budget; budget = budget->parent)
    if (atomic_load(&budget->cancelled) ||
        (budget->deadline && g_get_monotonic_time() >= budget->deadline))
      return true;
  return false;
}

struct wta_vector *wta_vector_new(size_t size) {
  struct wta_vector *vector = g_new(struct wta_vector, 1);
  *vector = (struct wta_vector){size, g_new(mpq_t, size)};
  for (size_t i = 0; i < size; i++) mpq_init(vector->at[i]);
  return vector;
}

void wta_vector_free(struct wta_vector *vector) {
  if (!vector) return;
  for (size_t i = 0; i < vector->size; i++) mpq_clear(vector->at[i]);
  g_free(vector->at);
  g_free(vector);
}

struct wta_vector *vector_export(const fmpq *values, size_t size) {
  struct wta_vector *vector = wta_vector_new(size);
  for (size_t i = 0; i < size; i++) fmpq_get_mpq(vector->at[i], &values[i]);
  return vector;
}

fmpq *vector_import(const struct wta_vector *vector) {
  fmpq *values = _fmpq_vec_init(vector->size);
  for (size_t i = 0; i < vector->size; i++) fmpq_set_mpq(&values[i], vector->at[i]);
  return values;
}
