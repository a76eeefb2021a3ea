/* A bound for ties `ignore` holds under every tie rule, since each of them specifies at least the
 * tie-free inputs. Likewise a bound holds under any further limit on the circuit's shape. */
#include "wta/witness.h"

static struct wta_bound on_the_reals(const struct wta_problem *problem, size_t pairs) {
  if (problem->ties == WTA_TIES_ALL)
    return (struct wta_bound){2 * pairs + problem->n, "n^2",
                              "each pair of inputs needs two gates of its own, to leave a tie "
                              "upward and downward, and no output gate can contain an input"};
  return (struct wta_bound){pairs + problem->n, "C(n,2) + n",
                            "each pair of inputs needs a gate of its own, and no output gate can "
                            "contain an input (Theorem 1)"};
}

static struct wta_bound on_the_box(const struct wta_problem *problem, size_t pairs) {
  if (problem->layered)
    return (struct wta_bound){pairs + problem->n, "C(n,2) + n",
                              "each pair of inputs needs a gate of its own, and the outputs of a "
                              "layered circuit read no inputs"};
  if (problem->depth && problem->depth <= 2)
    return (struct wta_bound){pairs + (problem->n + 1) / 2, "C(n,2) + ceil(n/2)",
                              "each pair of inputs needs a gate of its own, and at depth 2 it "
                              "takes both outputs of a pair to stand in for that gate"};
  return (struct wta_bound){pairs + 1, "C(n,2) + 1",
                            "each pair of inputs needs a gate of its own, and the last gate is "
                            "never the first to switch"};
}

struct wta_bound wta_lower_bound(const struct wta_problem *problem) {
  if (problem->table) return (struct wta_bound){0};
  if (problem->n == 2 || problem->inputs.kind == WTA_GRID)
    return (struct wta_bound){problem->n, "n", "no two outputs are the same function"};
  const size_t pairs = problem->n * (problem->n - 1) / 2;
  return problem->inputs.kind == WTA_BOX ? on_the_box(problem, pairs)
                                         : on_the_reals(problem, pairs);
}
