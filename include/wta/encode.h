/* The question "do at most so many gates suffice?", for another solver. Each file opens with a
 * comment that says what its answers show. docs/encoding.md describes both. */
#pragma once

#include "search.h"

WTA_BEGIN_DECLS

/* Points times weights, in an SMT-LIB file; that is a few gigabytes. The limits of search.h hold
 * too. */
#define WTA_MAX_ENCODED_TERMS 100000000

/* The whole question in linear real arithmetic, with no reduction. On the reals and the box it asks
 * about limit inputs, so that only "unsat" is conclusive. Fails with WTA_ERROR_STOPPED if the
 * budget runs out. */
bool wta_encode_smtlib(const struct wta_problem *problem, size_t gates,
                       const struct wta_budget *budget, FILE *stream, struct wta_error *error);

/* Searches, and writes a CNF of the cases and the lemmas that the refutation needs. `status` gets
 * the search's answer: unless that is WTA_SEARCH_IMPOSSIBLE, there are no lemmas, and the CNF is
 * satisfiable. */
bool wta_encode_dimacs(const struct wta_problem *problem, size_t gates,
                       const struct wta_budget *budget, FILE *stream,
                       enum wta_search_status *status, struct wta_error *error);

WTA_END_DECLS
