/* A problem as the search sees it: which reductions apply, and how its outputs relate. */
#pragma once

#include "model/problem.h"
#include "wta/search.h"

enum { MAX_GATES = WTA_MAX_SEARCH_GATES };

typedef uint64_t gate_set, output_set;

static inline uint64_t bit(size_t index) { return UINT64_C(1) << index; }
static inline bool has(uint64_t set, size_t index) { return set >> index & 1; }
static inline size_t lowest(uint64_t set) { return (size_t)__builtin_ctzll(set); }
static inline size_t count_of(uint64_t set) { return (size_t)__builtin_popcountll(set); }
/* The indices below `count`. */
static inline uint64_t first(size_t count) { return count < 64 ? bit(count) - 1 : UINT64_MAX; }

/* A random index below `count`. */
static inline size_t pick(GRand *random, size_t count) {
  return (size_t)((uint64_t)g_rand_int(random) * count >> 32);
}

struct question {
  const struct wta_problem *problem;
  size_t inputs, outputs;
  struct pool *pool; /* the input set, if it is finite; NULL means limit inputs */

  /* An output that another one satisfies wherever it is specified just shares that one's gate. */
  output_set wanted;
  uint8_t stand_in[MAX_GATES];
  output_set conflicts[MAX_GATES]; /* the outputs with which each one cannot share a gate */
  output_set total;                /* those that are specified on every point */

  bool in_layers;       /* the depth is limited, or the circuit layered */
  bool interchangeable; /* the outputs may come in index order */
  bool last_is_implied; /* the last output follows from the others, by one gate */
  bool decision_list;   /* the last two do, and each output ignores what earlier ones win */
};

/* Fails past a limit of the search. */
struct question *question_new(const struct wta_problem *problem, struct wta_error *error);
/* Makes the pool, if the input set is finite. False if the budget runs out. */
bool question_list_points(struct question *question, const struct wta_budget *budget);
void question_free(struct question *question);
