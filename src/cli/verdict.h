/* A verdict of the verifier, for people and as JSON. */
#pragma once

#include "cli.h"

#include <wta/verify.h>

enum exit_code verdict_exit_code(const struct wta_verdict *verdict);

/* With the keys status, counterexample, wanted and got. A don't-care in `wanted` is null. */
json_t *verdict_to_json(const struct wta_verdict *verdict);

/* Prints the counterexample, the two lists of outputs under these labels, and the names of the
 * circuit's outputs that differ. */
void print_counterexample(const struct wta_verdict *verdict, const struct wta_circuit *circuit,
                          const char *wanted_label, const char *got_label);

/* A verdict on whether a circuit solves a problem. The JSON adds too_deep and not_layered. */
json_t *verification_to_json(const struct wta_verdict *verdict);
void print_verification(const struct wta_verdict *verdict, const struct wta_circuit *circuit,
                        const struct wta_problem *problem);

typedef struct wta_verdict wta_verdict;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wta_verdict, wta_verdict_free)
