/* Smaller natural weights for the same threshold function on bits.
 *
 * Theorem 2 spends a sum on each unit of an output gate's weights, so their total is what counts.
 * The least total is hard to find. This spends a bounded effort, the same on every run, and keeps a
 * candidate only when an exact comparison shows that it gives the same function. */
#pragma once

#include "model/base.h"

/* The function is [weights.b >= threshold], with 1 <= threshold <= the total of the weights, before
 * and after. A bit that does not matter may get the weight 0. */
void shrink(fmpz *weights, size_t size, fmpz *threshold);
