#include "compile/sums.h"

static void clear_halfspace(void *element) {
  struct halfspace *halfspace = element;
  for (size_t t = 0; t < halfspace->size; t++) fmpq_clear(&halfspace->terms[t].weight);
  g_free(halfspace->terms);
  fmpq_clear(&halfspace->threshold);
}

GArray *halfspaces_new(void) {
  GArray *halfspaces = g_array_new(false, false, sizeof(struct halfspace));
  g_array_set_clear_func(halfspaces, clear_halfspace);
  return halfspaces;
}

struct halfspace *halfspaces_add(GArray *halfspaces, size_t size) {
  const struct halfspace halfspace = {g_new(struct term, size), size, RATIONAL(0), 1};
  for (size_t t = 0; t < size; t++) halfspace.terms[t] = (struct term){RATIONAL(0), (signal_id)t};
  g_array_append_val(halfspaces, halfspace);
  return &g_array_index(halfspaces, struct halfspace, halfspaces->len - 1);
}

/* Raises R's weights and bias as far as one half-space needs. `places` maps a signal to its term
 * in `terms`, counted from 1. */
static void outweigh(GArray *terms, GHashTable *places, fmpq *bias, const struct halfspace *half) {
  g_auto(fmpz) least = 0;
  for (size_t t = 0; t < half->size; t++) {
    const struct term *term = &half->terms[t];
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, GUINT_TO_POINTER(term->signal)));
    if (!place) {
      const struct term fresh = {RATIONAL(1), term->signal};
      place = g_array_append_val(terms, fresh)->len;
      g_hash_table_insert(places, GUINT_TO_POINTER(term->signal), GUINT_TO_POINTER(place));
    }
    fmpz *weight = &g_array_index(terms, struct term, place - 1).weight.num;
    fmpz_fdiv_q(&least, &term->weight.num, &term->weight.den);
    if (fmpz_cmp(&least, weight) >= 0) fmpz_add_ui(weight, &least, 1);
  }
  fmpz_fdiv_q(&least, &half->threshold.num, &half->threshold.den);
  fmpz_neg(&least, &least);
  if (fmpz_cmp(&least, &bias->num) > 0) fmpz_set(&bias->num, &least);
}

static void clear_term(void *term) { fmpq_clear(&((struct term *)term)->weight); }

/* Adds R - (terms - threshold). */
static void add_sum(struct wta_circuit *circuit, const char *prefix, size_t number,
                    const GArray *reference, const fmpq *bias, const struct halfspace *half) {
  g_auto(fmpq) value = RATIONAL(0);
  for (guint t = 0; t < reference->len; t++) {
    const struct term *term = &g_array_index(reference, struct term, t);
    circuit_term(circuit, term->signal, &term->weight);
  }
  for (size_t t = 0; t < half->size; t++) {
    fmpq_neg(&value, &half->terms[t].weight);
    circuit_term(circuit, half->terms[t].signal, &value);
  }
  fmpq_add(&value, bias, &half->threshold);
  g_autofree char *name = g_strdup_printf("%s%zu", prefix, number);
  circuit_add_sum(circuit, name, &value);
}

static size_t add_sums(struct wta_circuit *circuit, const GArray *halfspaces, const char *prefix,
                       bool with_reference) {
  const struct halfspace *halves = (const struct halfspace *)halfspaces->data;
  const size_t count = halfspaces->len;
  g_autoptr(GArray) reference = g_array_new(false, false, sizeof(struct term));
  g_array_set_clear_func(reference, clear_term);
  g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
  g_auto(fmpq) bias = RATIONAL(0);
  for (size_t j = 0; j < count; j++) outweigh(reference, places, &bias, &halves[j]);

  const signal_id first = (signal_id)circuit->signals;
  const struct halfspace nothing = {.threshold = RATIONAL(0)};
  for (size_t j = 0; j < count + with_reference; j++)
    add_sum(circuit, prefix, j + 1, reference, &bias, j < count ? &halves[j] : &nothing);

  size_t operands = 0;
  for (size_t j = 0; j < count + with_reference; j++)
    for (size_t copy = 0; copy < (j < count ? halves[j].copies : 1); copy++, operands++)
      circuit_term_si(circuit, first + (signal_id)j, 1);
  return operands;
}

size_t add_positive_sums(struct wta_circuit *circuit, const GArray *halfspaces,
                         const char *prefix) {
  return add_sums(circuit, halfspaces, prefix, true);
}

size_t add_rival_sums(struct wta_circuit *circuit, const GArray *halfspaces, const char *prefix) {
  return add_sums(circuit, halfspaces, prefix, false);
}
