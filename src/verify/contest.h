/* k-WTA as part of a formula, and what follows from knowing who wins.
 *
 * An input on which k-WTA is specified divides the competitors into k winners and n-k losers, with
 * no loser above a winner. The formula says so through one more input, the bar: those above it win,
 * those below it lose, and the tie rule deals with those on it. That takes O(n) tests.
 *
 * A case gives some competitors their side and some tests a value. Within a case, tests are
 * evaluated to true, false or open, and may depend on the side of one competitor that is still
 * open: the comparison of a winner with an open j is known if j loses. A sum of such terms is
 * bounded by giving the remaining wins to the competitors that harm it most. This settles counts
 * of comparisons, which resolution can only do case by case. */
#pragma once

#include "verify/formula.h"

enum side { SIDE_LOSES, SIDE_WINS, SIDE_OPEN };

struct contest {
  const struct wta_problem *problem;
  struct formula *formula; /* its first n inputs are the competitors */
  literal *wins;           /* for each competitor; exactly k hold */
  literal *wanted;         /* its output: `wins`, but under ties 'all' any competitor on the bar */
  literal rules;           /* that the above mean what they say */
  uint32_t own_tests;      /* how many tests all this takes */

  /* The case. Use contest_place to set a side. */
  uint8_t *sides;
  size_t placed[2];    /* how many are on each side */
  size_t outsider;     /* a loser whose `wanted` is false, or n */
  GArray *assumptions; /* literals */

  /* After contest_refutes, an enum truth for each test evaluated: what follows from the sides and
   * from assumptions on earlier tests. The contest's own tests stay open. */
  uint8_t *known;

  /* Private to contest.c. */
  struct outlook *outlooks;
  struct stake *stakes;
  GArray *staked;
  size_t capacity;
};

struct contest *contest_new(const struct wta_problem *problem);
void contest_free(struct contest *contest);

/* Starts a case in which everything is open. */
void contest_reset(struct contest *contest);
/* Sets or, with SIDE_OPEN, clears a competitor's side. The side must have room. */
void contest_place(struct contest *contest, size_t competitor, enum side side);
/* A competitor's side, whether placed or left over because the other side is full. */
enum side contest_side(const struct contest *contest, size_t competitor);

/* Evaluates the tests of a cone, and returns whether that contradicts an assumption. */
bool contest_refutes(struct contest *contest, const GArray *cone);
/* After contest_refutes returned false: a literal of the cone, in the whole case. */
enum truth contest_truth(const struct contest *contest, literal of);
/* Likewise: whether what is known of it differs with the side of one open competitor. */
bool contest_hinges(const struct contest *contest, literal of);

/* Makes the case the formula's question. */
void contest_pose(struct contest *contest);
