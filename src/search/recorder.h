/* Keeps what a refutation may need: CaDiCaL's trace, and the reason for each clause that it was
 * given. The n-th clause added here must be the n-th that CaDiCaL is given. */
#pragma once

#include "search/atom.h"

struct recorder;

struct recorder *recorder_new(void);
void recorder_free(struct recorder *recorder);

/* The stream for the solver's trace. */
FILE *recorder_trace(struct recorder *recorder);

void recorder_add_assumption(struct recorder *recorder);
void recorder_add_definition(struct recorder *recorder);
/* `reasons` holds struct reason. */
void recorder_add_lemma(struct recorder *recorder, size_t gate, const GArray *reasons);

/* The line of a proof that declares a variable; `points` are the proof's numbers of its points. */
void atom_print(struct atom atom, const uint32_t *points, GString *text);
