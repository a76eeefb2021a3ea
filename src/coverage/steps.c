#include "coverage/steps.h"

#include <flint/ulong_extras.h>

/* Whether no weight on an input is 0 modulo the prime. */
static bool suits_c(const struct scaled_gate *gate, ulong prime) {
  for (size_t t = 0; t < gate->inputs; t++)
    if (fmpz_fdiv_ui(&gate->weights[t], prime) == 0) return false;
  return true;
}

/* Whether, besides, weights on inputs that differ in size also do so modulo the prime. */
static bool suits_h(const struct scaled_gate *gate, ulong prime) {
  g_autoptr(GHashTable) by_residue = g_hash_table_new(NULL, NULL);
  for (size_t t = 0; t < gate->inputs; t++) {
    fmpz *weight = &gate->weights[t];
    const ulong residue = fmpz_fdiv_ui(weight, prime);
    void *size = GSIZE_TO_POINTER(MIN(residue, prime - residue));
    const fmpz *other = g_hash_table_lookup(by_residue, size);
    if (!residue || (other && fmpz_cmpabs(weight, other) != 0)) return false;
    g_hash_table_insert(by_residue, size, weight);
  }
  return true;
}

typedef bool suits_function(const struct scaled_gate *gate, ulong prime);

/* A prime past `after` that suits every gate, or 0 if the budget ran out. Gates with many different
 * weights rule out nearly all small primes, so the stride grows with each failure. */
static ulong find_prime(const GPtrArray *gates, suits_function *suits, ulong after,
                        const struct wta_budget *budget) {
  for (ulong failures = 0; !wta_budget_spent(budget); failures++) {
    after = n_nextprime(after + failures * failures, 1);
    guint g = 0;
    while (g < gates->len && suits(gates->pdata[g], after)) g++;
    if (g == gates->len) return after;
  }
  return 0;
}

static int descending(const void *a, const void *b) { return fmpq_cmp(b, a); }

/* Returns the largest prime used, or 0 if the budget ran out. */
static ulong choose_levels(struct steps *steps, const GPtrArray *gates,
                           const struct wta_budget *budget) {
  const ulong p = find_prime(gates, suits_h, 10, budget);
  ulong q = 10;
  for (size_t rank = 0; rank < steps->n; rank++) {
    const bool in_pair = rank + 1 == steps->k || rank == steps->k;
    if (!in_pair) q = find_prime(gates, suits_c, q, budget);
    if (!in_pair && q == p) q = find_prime(gates, suits_c, q, budget);
    if (!p || !q) return 0;
    if (in_pair)
      fmpq_set_ui(&steps->levels[rank], 3 * p / 4, p);
    else
      fmpq_set_ui(&steps->levels[rank], rank < steps->k ? 9 * q / 10 : q / 4, q);
  }
  qsort(steps->levels, steps->n, sizeof *steps->levels, descending);
  return MAX(p, q);
}

/* The largest power of ten that is at most 1 / (2 bound). */
static void set_small(fmpq *value, const fmpz *bound) {
  g_auto(fmpz) twice = 0;
  fmpz_mul_2exp(&twice, bound, 1);
  fmpz_one(fmpq_numref(value));
  fmpz_ui_pow_ui(fmpq_denref(value), 10, fmpz_clog_ui(&twice, 10));
}

/* The radius is at most half of Q^-m / |a|_1 for every gate, and gamma is at most half of
 * delta |a_l| / |a_j| for any two of its weights. A comparator has m = 2 and |a|_1 = 2. */
static void choose_radii(struct steps *steps, const GPtrArray *gates, ulong largest_prime) {
  g_auto(fmpz) reach = 0, spread = 1, norm = 0, number = 0;
  fmpz_ui_pow_ui(&reach, largest_prime, 2);
  fmpz_mul_2exp(&reach, &reach, 1);
  for (guint g = 0; g < gates->len; g++) {
    const struct scaled_gate *gate = gates->pdata[g];
    const fmpz *least = gate->weights, *most = gate->weights;
    for (size_t t = 1; t < gate->inputs; t++) {
      if (fmpz_cmpabs(&gate->weights[t], least) < 0) least = &gate->weights[t];
      if (fmpz_cmpabs(&gate->weights[t], most) > 0) most = &gate->weights[t];
    }
    fmpz_tdiv_q(&number, most, least);
    fmpz_abs(&number, &number);
    if (fmpz_cmp(&number, &spread) >= 0) fmpz_add_ui(&spread, &number, 1);

    scaled_gate_norm(&norm, gate);
    fmpz_ui_pow_ui(&number, largest_prime, gate->inputs);
    fmpz_mul(&number, &number, &norm);
    if (fmpz_cmp(&number, &reach) > 0) fmpz_set(&reach, &number);
  }
  set_small(&steps->radius, &reach);
  fmpz_mul(&spread, &spread, fmpq_denref(&steps->radius));
  set_small(&steps->gamma, &spread);
}

bool steps_choose(struct steps *steps, const struct scaled_gate *gates, size_t count, size_t n,
                  size_t k, const struct wta_budget *budget) {
  *steps = (struct steps){n, k, _fmpq_vec_init(n), RATIONAL(1), RATIONAL(1)};
  g_autoptr(GPtrArray) particular = g_ptr_array_new(); /* every prime suits the others */
  for (size_t g = 0; g < count; g++)
    if (gates[g].inputs && !is_comparator(&gates[g]))
      g_ptr_array_add(particular, (void *)&gates[g]);
  const ulong largest_prime = choose_levels(steps, particular, budget);
  if (largest_prime) choose_radii(steps, particular, largest_prime);
  return largest_prime;
}

void steps_clear(struct steps *steps) {
  _fmpq_vec_clear(steps->levels, steps->n);
  fmpq_clear(&steps->radius);
  fmpq_clear(&steps->gamma);
}
