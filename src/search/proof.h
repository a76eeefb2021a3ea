/* Writes the frame of a proof, around the refutations in the store. See docs/proofs.md. */
#pragma once

#include "model/circuit.h"
#include "search/store.h"

void statement_print(const struct wta_problem *problem, GString *text);

/* Every case for `gates` gates must be refuted. `circuit`, if not NULL, has one gate more. */
bool proof_write(struct tree *tree, const struct store *store, size_t gates,
                 const struct wta_circuit *circuit, FILE *stream, struct wta_error *error);
