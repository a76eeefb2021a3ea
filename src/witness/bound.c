/* A bound for ties `ignore` holds under every tie rule, since each of them specifies at least the
 * tie-free inputs. Likewise a bound holds under any further limit on the circuit's shape. */
#include "wta/witness.h"

#include "witness/ties.h"

static struct wta_bound with_every_tie_winning(const struct wta_problem *problem, size_t pairs) {
  if (problem->inputs.kind == WTA_REALS || problem->layered)
    return (struct wta_bound){2 * pairs + problem->n, "n^2",
                              "each pair of inputs needs two gates of its own, to leave a tie "
                              "upward and downward, and no output gate can contain an input"};
  return (struct wta_bound){2 * pairs, "n^2 - n",
                            "each pair of inputs needs two gates of its own, to leave a tie "
                            "upward and downward"};
}

/* Why no output gate serves a pair, or NULL if one may. */
static const char *why_outputs_are_extra(const struct wta_problem *problem) {
  if (problem->inputs.kind == WTA_REALS && problem->n > 2)
    return "each pair of inputs needs a gate of its own, and no output gate can contain an input "
           "(Theorem 1)";
  if (problem->layered)
    return "each pair of inputs needs a gate of its own, and the outputs of a layered circuit "
           "read no inputs";
  if (problem->depth == 2 && breaks_ties(problem))
    return "each pair of inputs needs a gate of its own in the first layer, to switch on the "
           "output that loses their tie";
  return NULL;
}

struct wta_bound wta_lower_bound(const struct wta_problem *problem) {
  if (problem->table) return (struct wta_bound){0};
  const size_t n = problem->n, pairs = n * (n - 1) / 2;
  const bool two_suffice = n == 2 && !(problem->layered && breaks_ties(problem));
  if (two_suffice || problem->inputs.kind == WTA_GRID)
    return (struct wta_bound){n, "n", "no two outputs are the same function"};
  if (problem->ties == WTA_TIES_ALL) return with_every_tie_winning(problem, pairs);
  const char *reason = why_outputs_are_extra(problem);
  if (reason) return (struct wta_bound){pairs + n, "C(n,2) + n", reason};
  if (problem->depth == 2)
    return (struct wta_bound){pairs + (n + 1) / 2, "C(n,2) + ceil(n/2)",
                              "each pair of inputs needs a gate of its own, and at depth 2 it "
                              "takes both outputs of a pair to stand in for that gate"};
  return (struct wta_bound){pairs + 1, "C(n,2) + 1",
                            "each pair of inputs needs a gate of its own, and the last gate is "
                            "never the first to switch"};
}
