/* Theorem 3: one soft winner-take-all gate on positive sums that stays within eps of a function.
 *
 * Floating point guides the fit. The error is then bounded from the circuit alone, in exact and
 * ball arithmetic. docs/approximating.md describes both, and the syntax of expressions and warps.
 */
#pragma once

#include "circuit.h"
#include "problem.h"

WTA_BEGIN_DECLS

#define WTA_MAX_APPROX_SUMS 200000 /* of an approximating circuit; eps must exceed 1 / this */

/* What to approximate: a function with values in [0, 1], of 1 to WTA_MAX_VARIABLES variables. */
struct wta_target;

/* `domain` is a box such as "0:1,-1/2:3". A single range serves for every variable, and NULL is the
 * unit cube. Fails, naming a point, if it finds the function undefined or outside [0, 1]. */
struct wta_target *wta_target_parse(const char *function, const char *domain,
                                    const struct wta_budget *budget, struct wta_error *error);
/* CSV with a column for each variable and then one for the value, as a table with no outputs. */
struct wta_table *wta_samples_read(const char *path, const struct wta_budget *budget,
                                   struct wta_error *error);
/* The last input of each row is the value at the point that the others give. The table must
 * outlive the target. */
struct wta_target *wta_target_from_samples(const struct wta_table *samples,
                                           struct wta_error *error);
void wta_target_free(struct wta_target *target);

enum wta_approx_status {
  WTA_APPROX_WITHIN,    /* the error is below eps on the whole domain, or at every sample */
  WTA_APPROX_EXCEEDED,  /* it is not, at `counterexample` */
  WTA_APPROX_UNDECIDED, /* also if the function could not be proved defined on the whole domain */
};

struct wta_approx {
  enum wta_approx_status status;
  struct wta_circuit *circuit; /* from wta_approximate, and only if WITHIN */
  size_t sums, k;              /* of the gate; 0 if there is none */
  mpq_t error;                 /* if WITHIN: a short decimal from the largest error up to eps */
  struct wta_vector *counterexample;
  char reason[320]; /* if UNDECIDED */
};

/* Builds a circuit with as few sums as it can, or ends undecided. A NULL warp is "linear". If the
 * budget runs out, the result is the smallest circuit proved by then. NULL on failure. */
struct wta_approx *wta_approximate(const struct wta_target *target, const mpq_t eps,
                                   const char *warp, const struct wta_budget *budget,
                                   struct wta_error *error);
/* Bounds the error of any circuit whose one output comes from a soft-WTA gate on sums of inputs. */
struct wta_approx *wta_approx_check(const struct wta_target *target, const mpq_t eps,
                                    const struct wta_circuit *circuit,
                                    const struct wta_budget *budget, struct wta_error *error);
void wta_approx_free(struct wta_approx *approx);

/* Whether the target has one or two variables, as a plot needs. */
bool wta_approx_can_plot(const struct wta_target *target, struct wta_error *error);
/* An SVG picture of the target, the circuit's output and their difference. It takes up to a second
 * more than the budget allows, so that the result of a run that was stopped can still be drawn. */
bool wta_approx_plot(const struct wta_target *target, const mpq_t eps,
                     const struct wta_circuit *circuit, FILE *stream,
                     const struct wta_budget *budget, struct wta_error *error);

WTA_END_DECLS
