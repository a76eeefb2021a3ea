/* A result before it is built: its k-WTA gates, as half-spaces over the signals of the source.
 *
 * Planning goes from the outputs back to the inputs. So only what is read gets planned, and a
 * result that is too large is refused before any of it is made. */
#pragma once

#include "compile/rewrite.h"
#include "compile/sums.h"
#include "wta/compile.h"

struct plan {
  const struct wta_circuit *source; /* its inputs, its outputs and the number of its signals */
  const struct wta_budget *budget;
  GArray *stages;    /* the k-WTA gates, last first */
  bool *wanted;      /* by signal: an output or a stage reads it, and no stage gives it yet */
  bool *exceptional; /* by signal: its complement errs where the gate is on its threshold */
  size_t sums, wires;
  size_t *last_read; /* by signal: how many stages there were when one last read it */
};

struct plan *plan_new(const struct wta_circuit *source, const struct wta_budget *budget);
void plan_free(struct plan *plan);

/* Appends [terms >= threshold], or with `sign` -1 [terms <= threshold], scaled to integers. The
 * gate's weights are integers, and `threshold` stands in for its own. */
struct halfspace *add_side(GArray *halfspaces, const struct node *gate, const fmpq *threshold,
                           int sign);

/* Plans the k-WTA gate of Theorem 2, to give `signal`: at most `failures` of the half-spaces fail,
 * counting copies. */
bool plan_count(struct plan *plan, GArray *halfspaces, size_t failures, signal_id signal,
                struct wta_error *error);
/* Plans one k-WTA gate that gives all these gates of the source, none of which reads another. */
bool plan_layer(struct plan *plan, GArray *signals, struct wta_error *error);

/* Once no gate is wanted any more, fills in the circuit and its figures. */
bool plan_build(const struct plan *plan, struct wta_compilation *result, struct wta_error *error);

/* Each adds to a running total, or refuses with the size if that would pass the limit. */
bool count_sums(size_t *total, const fmpz *more, struct wta_error *error);
bool count_wires(size_t *total, size_t more, struct wta_error *error);
/* False, with an error that says so, once the budget is spent. */
bool in_time(const struct wta_budget *budget, struct wta_error *error);

typedef struct plan owned_plan;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(owned_plan, plan_free)
