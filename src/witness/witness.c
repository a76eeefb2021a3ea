/* Every construction here makes b_i = [r_i <= k-1], where r_i counts the inputs that beat x_i.
 *
 * Most of r_i comes from comparators. On bounded inputs an output can make one comparison itself,
 * with its partner p, as b_i = [x_i - x_p + W (k-1 - r_i) >= 0]: r_i now leaves p out, and W
 * exceeds every difference of two inputs, so x_i - x_p matters only where r_i = k-1. */
#include "wta/witness.h"

#include "model/circuit.h"
#include "witness/ties.h"

#define NOBODY SIZE_MAX

enum design {
  DIRECT,   /* on the smallest grids, each output is a threshold function of the inputs */
  HUB,      /* one input is every other's partner, and wins if fewer than k of them do */
  PARTNERS, /* each output makes a comparison that no other output needs */
  PAPER,    /* all the comparators, and then the outputs: Maass (2000), section 2 */
  NO_DESIGN,
};

struct shape {
  bool correct;
  size_t gates, depth;
  bool layered;
};

static bool is_grid(const struct wta_problem *problem) { return problem->inputs.kind == WTA_GRID; }

static bool has_direct_outputs(const struct wta_problem *problem) {
  if (!is_grid(problem)) return false;
  const uint64_t values = problem->inputs.values;
  return values == 2 || (values == 3 && problem->ties == WTA_TIES_FREE) ||
         (values == problem->n && problem->ties == WTA_TIES_IGNORE);
}

static struct shape shape_of(enum design design, const struct wta_problem *problem) {
  const size_t n = problem->n, pairs = n * (n - 1) / 2;
  const bool all = problem->ties == WTA_TIES_ALL;
  const bool bounded = problem->inputs.kind != WTA_REALS || n == 2; /* with n = 2, W is unused */
  const size_t counting_depth = n == 2 ? 1 : 2;
  switch (design) {
  case DIRECT: return (struct shape){has_direct_outputs(problem), n, 1, true};
  case HUB: return (struct shape){bounded && !all, pairs + 1, counting_depth + 1, false};
  case PARTNERS:
    /* The partner that loses a tie needs '>', which a gate has only on a grid. */
    return (struct shape){bounded && (is_grid(problem) || !breaks_ties(problem)),
                          all ? 2 * pairs : pairs + (n + 1) / 2, counting_depth, n == 2};
  default: return (struct shape){true, (all ? 2 * pairs : pairs) + n, 2, true};
  }
}

/* The fewest gates, and among those the least depth. */
static enum design best_design(const struct wta_problem *problem) {
  enum design best = NO_DESIGN;
  struct shape least = {.gates = SIZE_MAX};
  for (enum design design = 0; design < NO_DESIGN; design++) {
    const struct shape shape = shape_of(design, problem);
    if (!shape.correct || (problem->layered && !shape.layered) ||
        (problem->depth && shape.depth > problem->depth))
      continue;
    if (shape.gates < least.gates || (shape.gates == least.gates && shape.depth < least.depth)) {
      best = design;
      least = shape;
    }
  }
  return best;
}

struct builder {
  const struct wta_problem *problem;
  enum design design;
  struct wta_circuit *circuit;
  size_t hub;
  signal_id *at_least; /* entry i n + j is the gate [x_i >= x_j], or 0 if there is none */
  signal_id *outputs;
};

/* Free ties go to the higher index, as in the paper. */
static bool wins_tie(const struct wta_problem *problem, size_t i, size_t j) {
  return problem->ties == WTA_TIES_ALL || (problem->ties == WTA_TIES_FIRST ? i < j : i > j);
}

static size_t partner(const struct builder *builder, size_t i) {
  const size_t n = builder->problem->n;
  if (builder->design == HUB) return builder->hub;
  if (builder->design != PARTNERS) return NOBODY;
  if (builder->problem->ties == WTA_TIES_ALL) return (i + 1) % n;
  return (i ^ 1) < n ? i ^ 1 : NOBODY;
}

static void add_comparator(struct builder *builder, size_t i, size_t j) {
  const size_t n = builder->problem->n;
  if (!wins_tie(builder->problem, i, j) || partner(builder, i) == j || i == builder->hub) return;
  const bool mirrored = builder->problem->ties == WTA_TIES_FIRST;
  char name[48];
  g_snprintf(name, sizeof name, "g%zu%s%zu", (mirrored ? i : j) + 1, n > 9 ? "_" : "",
             (mirrored ? j : i) + 1);
  circuit_term_si(builder->circuit, (signal_id)i, 1);
  circuit_term_si(builder->circuit, (signal_id)j, -1);
  builder->at_least[i * n + j] = circuit_add_gate(builder->circuit, name, &RATIONAL(0));
}

static void add_output_gate(struct builder *builder, size_t i, const fmpq *threshold) {
  char name[24];
  g_snprintf(name, sizeof name, "b%zu", i + 1);
  builder->outputs[i] = circuit_add_gate(builder->circuit, name, threshold);
}

static void add_counting_output(struct builder *builder, size_t i) {
  const struct wta_problem *problem = builder->problem;
  const size_t n = problem->n, p = partner(builder, i);
  g_auto(fmpq) weight = RATIONAL(1), negated = RATIONAL(0), threshold = RATIONAL(0);
  if (p != NOBODY) {
    fmpq_set_ui(&weight, is_grid(problem) ? problem->inputs.values : 2, 1);
    circuit_term_si(builder->circuit, (signal_id)i, 1);
    circuit_term_si(builder->circuit, (signal_id)p, -1);
  }
  fmpq_neg(&negated, &weight);
  slong complemented = 0; /* the terms 1 - [x_i >= x_j] of r_i */
  for (size_t j = 0; j < n; j++) {
    if (j == i || j == p) continue;
    if (wins_tie(problem, i, j)) {
      circuit_term(builder->circuit, builder->at_least[i * n + j], &weight);
      complemented++;
    } else {
      circuit_term(builder->circuit, builder->at_least[j * n + i], &negated);
    }
  }
  fmpq_mul_si(&threshold, &weight, complemented + 1 - (slong)problem->k);
  if (p != NOBODY && breaks_ties(problem) && !wins_tie(problem, i, p))
    fmpq_add_si(&threshold, &threshold, 1);
  add_output_gate(builder, i, &threshold);
}

static void add_hub_output(struct builder *builder) {
  for (size_t i = 0; i < builder->problem->n; i++)
    if (i != builder->hub) circuit_term_si(builder->circuit, builder->outputs[i], -1);
  add_output_gate(builder, builder->hub, &RATIONAL(1 - (slong)builder->problem->k));
}

/* [own x_i - (x_from + ... + x_{to-1}) >= threshold] */
struct direct_gate {
  slong own, from, to, threshold;
};

static struct direct_gate direct_gate(const struct wta_problem *problem, slong i) {
  const slong n = (slong)problem->n, k = (slong)problem->k;
  switch (problem->ties) {
  /* The inputs are a permutation of 0, ..., n-1. */
  case WTA_TIES_IGNORE: return (struct direct_gate){1, 0, 0, n - k};
  /* A 2 wins and a 0 loses. Where a 1 wins the sum is below 2k, and where it loses, above. */
  case WTA_TIES_FREE: return (struct direct_gate){n, 0, n, n - 2 * k + 1};
  /* From here on the inputs are Boolean. A 1 wins, and a 0 if there are fewer than k ones. */
  case WTA_TIES_ALL: return (struct direct_gate){n, 0, n, 1 - k};
  default: break;
  }
  /* With fewer than k inputs ahead of it in a tie, a 1 wins, and a 0 unless too many ones come
   * behind. With k or more, a 0 loses, and a 1 wins unless k ones come ahead. */
  const bool first = problem->ties == WTA_TIES_FIRST;
  const slong ahead = first ? i : n - 1 - i;
  const bool counts_lower = first == (ahead >= k);
  return (struct direct_gate){n, counts_lower ? 0 : i + 1, counts_lower ? i : n,
                              ahead < k ? ahead + 1 - k : n + 1 - k};
}

static void add_direct_output(struct builder *builder, size_t i) {
  const struct direct_gate gate = direct_gate(builder->problem, (slong)i);
  circuit_term_si(builder->circuit, (signal_id)i, gate.own);
  for (slong j = gate.from; j < gate.to; j++) circuit_term_si(builder->circuit, (signal_id)j, -1);
  add_output_gate(builder, i, &RATIONAL(gate.threshold));
}

static void add_counting_gates(struct builder *builder) {
  const size_t n = builder->problem->n;
  builder->at_least = g_new0(signal_id, n * n);
  for (size_t i = 0; i < n; i++) {
    for (size_t j = i + 1; j < n; j++) {
      add_comparator(builder, j, i);
      add_comparator(builder, i, j);
    }
  }
  for (size_t i = 0; i < n; i++)
    if (i != builder->hub) add_counting_output(builder, i);
  if (builder->design == HUB) add_hub_output(builder);
  g_free(builder->at_least);
}

static struct wta_circuit *build(const struct wta_problem *problem, enum design design) {
  const size_t n = problem->n;
  g_autofree signal_id *outputs = g_new0(signal_id, n);
  struct builder builder = {problem, design, circuit_new(n, NULL), NOBODY, NULL, outputs};
  /* The hub loses every tie, so it is the input that the tie rule puts last. */
  if (design == HUB) builder.hub = problem->ties == WTA_TIES_LAST ? 0 : n - 1;
  if (design == DIRECT)
    for (size_t i = 0; i < n; i++) add_direct_output(&builder, i);
  else
    add_counting_gates(&builder);
  for (size_t i = 0; i < n; i++) circuit_add_output(builder.circuit, outputs[i]);
  return builder.circuit;
}

static bool choose(const struct wta_problem *problem, enum design *design,
                   struct wta_error *error) {
  if (problem->table)
    return REFUSE(error, "the constructions are for winner-take-all; for a table, use 'search'");
  if (!wta_problem_check(problem, error)) return false;
  *design = best_design(problem);
  if (*design != NO_DESIGN) return true;
  g_autofree char *words = wta_problem_describe(problem);
  if (is_grid(problem))
    return REFUSE(error, "no construction is known for %s; allow depth 2, or use 'search'", words);
  return REFUSE(
      error, "no circuit computes %s: an output is not a closed half-space; allow depth 2", words);
}

struct wta_circuit *wta_witness(const struct wta_problem *problem, struct wta_error *error) {
  enum design design = NO_DESIGN;
  return choose(problem, &design, error) ? build(problem, design) : NULL;
}

size_t wta_witness_gates(const struct wta_problem *problem) {
  enum design design = NO_DESIGN;
  return choose(problem, &design, NULL) ? shape_of(design, problem).gates : 0;
}
