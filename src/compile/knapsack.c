#include "compile/knapsack.h"

struct subset {
  fmpz cost, gain; /* its sums of w and of a */
  uint64_t bits;
};

static void clear_subset(void *element) {
  struct subset *subset = element;
  fmpz_clear(&subset->cost);
  fmpz_clear(&subset->gain);
}

/* A front is a list of subsets in which cost never falls and gain rises strictly. */
static GArray *front_new(guint room) {
  GArray *front = g_array_sized_new(false, true, sizeof(struct subset), room);
  g_array_set_clear_func(front, clear_subset);
  return front;
}

/* Takes over `subset`, which costs no less than any before it. */
static void front_offer(GArray *front, struct subset subset) {
  struct subset *last = front->len ? &g_array_index(front, struct subset, front->len - 1) : NULL;
  if (last && fmpz_cmp(&subset.gain, &last->gain) <= 0) {
    clear_subset(&subset);
  } else if (last && fmpz_equal(&subset.cost, &last->cost)) {
    clear_subset(last);
    *last = subset;
  } else {
    g_array_append_val(front, subset);
  }
}

static struct subset join(const struct subset *a, const struct subset *b) {
  struct subset both = {0, 0, a->bits | b->bits};
  fmpz_add(&both.cost, &a->cost, &b->cost);
  fmpz_add(&both.gain, &a->gain, &b->gain);
  return both;
}

/* Merges the subsets without `item` and those with it. */
static GArray *front_extend(const GArray *front, const struct subset *item) {
  const struct subset *old = (const struct subset *)front->data, nothing = {0};
  GArray *merged = front_new(2 * front->len);
  for (guint without = 0, with = 0; with < front->len; with++) {
    const struct subset next = join(&old[with], item);
    while (without < front->len && fmpz_cmp(&old[without].cost, &next.cost) <= 0)
      front_offer(merged, join(&old[without++], &nothing));
    front_offer(merged, next);
  }
  return merged;
}

/* The front of the bits start, start + 2, ... */
static GArray *front_of(struct knapsack *knapsack, const fmpz *other, size_t start) {
  GArray *front = g_array_set_size(front_new(1), 1);
  for (size_t j = start; j < knapsack->size && knapsack->effort > 0; j += 2) {
    const struct subset item = {other[j], knapsack->weights[j], j < 64 ? UINT64_C(1) << j : 0};
    g_autoptr(GArray) smaller = front;
    front = front_extend(smaller, &item);
    knapsack->effort -= (int64_t)(2 * smaller->len * (1 + fmpz_size(&item.gain) / 4));
  }
  return front;
}

/* The cheapest union of one subset from each front that gains at least `need`. There is one. */
static struct subset cheapest(const GArray *even, const GArray *odd, const fmpz *need) {
  struct subset best = {.cost = -1};
  for (guint i = 0, j = odd->len; i < even->len && j > 0;) {
    struct subset both =
        join(&g_array_index(even, struct subset, i), &g_array_index(odd, struct subset, j - 1));
    const bool enough = fmpz_cmp(&both.gain, need) >= 0;
    if (enough && (best.cost == -1 || fmpz_cmp(&both.cost, &best.cost) < 0)) {
      clear_subset(&best);
      best = both;
    } else {
      clear_subset(&both);
    }
    if (enough)
      j--;
    else
      i++;
  }
  return best;
}

bool knapsack_extremes(struct knapsack *knapsack, const fmpz *other, struct extremes *extremes) {
  g_autoptr(GArray) even = front_of(knapsack, other, 0), odd = front_of(knapsack, other, 1);
  if (knapsack->effort <= 0) return false;
  /* The function is off where the bits that are 0 weigh more than sum a - K. */
  g_auto(fmpz) missing = 0, total = 0;
  _fmpz_vec_sum(&missing, knapsack->weights, (slong)knapsack->size);
  fmpz_sub(&missing, &missing, knapsack->threshold);
  fmpz_add_ui(&missing, &missing, 1);
  struct subset ones = cheapest(even, odd, knapsack->threshold);
  struct subset zeros = cheapest(even, odd, &missing);
  _fmpz_vec_sum(&total, other, (slong)knapsack->size);
  fmpz_set(&extremes->least_on, &ones.cost);
  fmpz_add(&extremes->margin, &ones.cost, &zeros.cost);
  fmpz_sub(&extremes->margin, &extremes->margin, &total);
  extremes->on = ones.bits;
  extremes->off = ~zeros.bits;
  clear_subset(&ones);
  clear_subset(&zeros);
  return true;
}

void extremes_clear(struct extremes *extremes) {
  fmpz_clear(&extremes->least_on);
  fmpz_clear(&extremes->margin);
}
