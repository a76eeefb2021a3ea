/* Do other weights give the same threshold function?
 *
 * The function is [a.b >= K] on bits b, with natural a and 1 <= K <= sum a. Natural weights w give
 * it too, with some threshold, iff the least w.b where it is on exceeds the greatest where it is
 * off. Both are knapsack problems. They are solved exactly by listing, for each half of the bits,
 * the subsets that no other beats in both w and a: at most min(2^(n/2), sum w + 1) of them. */
#pragma once

#include "model/base.h"

struct knapsack {
  const fmpz *weights; /* a */
  size_t size;
  const fmpz *threshold;
  int64_t effort; /* how many more subsets may be listed */
};

struct extremes {
  fmpz least_on, margin; /* the margin is least_on minus the greatest w.b that is off */
  uint64_t on, off;      /* the first 64 bits of a b for each */
};

void extremes_clear(struct extremes *extremes);

/* False if the effort ran out. */
bool knapsack_extremes(struct knapsack *knapsack, const fmpz *other, struct extremes *extremes);

typedef struct extremes owned_extremes;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(owned_extremes, extremes_clear)
