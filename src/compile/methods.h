/* The constructions. Each takes a plan whose source is simplified for it, and plans every gate that
 * is still wanted. */
#pragma once

#include "compile/domain.h"
#include "compile/plan.h"

/* One k-WTA gate for each layer. */
bool plan_layers(struct plan *plan, struct wta_error *error);

/* Theorem 2, and Corollary 1 two layers at a time. */
bool plan_pairs(struct plan *plan, const struct domain *domain, struct wta_error *error);

/* Tabulates each output past layer `cut`, as a function of the signals up to that layer, and plans
 * it as clauses. What that reads is left wanted. For `cut` 0 the inputs must be Boolean. */
bool plan_collapse(struct plan *plan, const struct domain *domain, size_t cut,
                   struct wta_error *error);

/* A function of some binary signals, given on some of their patterns. */
struct patterns {
  size_t rows, width;
  const signal_id *signals; /* one for each column */
  const uint8_t *bits;      /* row by row */
};

/* Plans one 1-WTA gate that gives `signal`, with `labels` (enum wta_label) as its values. */
bool plan_clauses(struct plan *plan, const struct patterns *patterns, const uint8_t *labels,
                  signal_id signal, struct wta_error *error);

/* The way back: threshold gates alone, that agree with `source` on all real inputs. */
struct wta_circuit *expand(const struct wta_circuit *source, const struct wta_budget *budget,
                           struct wta_error *error);
