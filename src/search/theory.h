/* The inside of an engine: what the variables mean, and what each gate is asked for at present. */
#pragma once

#include "search/engine.h"
#include "search/point.h"
#include "solver/sat.h"
#include "solver/separator.h"

/* A point in use. Its rows are numbered alike in every separator, one for each level. */
struct sample {
  uint32_t number, first_row;
  gate_set known, on; /* the gates' values here, from the labels and the trail */

  int *variables;    /* by gate; 0 where the value is a label, or does not matter */
  gate_set *entered; /* by gate: the values of earlier gates that its row holds */
  struct point point;
};

struct variable {
  struct atom atom;
  uint32_t sample, twin; /* for the atom's points */
  uint32_t row;          /* for an atom about weights */
  int8_t value, saved;   /* 1, -1, or 0 for none */
  bool assumed;
  int32_t position; /* on the trail, while it is assigned */
};

/* The columns are the inputs if it reads them, the bias, then the gates that it reads. */
struct gate {
  gate_set reads;
  size_t bias, columns; /* the bias's column, and their number */
  uint8_t column[MAX_GATES];
  gate_set sign_known, positive; /* of its weights on open gates */
  int sign_variable[MAX_GATES];
  GArray *row_atoms; /* the variable of each row that comes before the samples' */
  struct separator *separator;
  uint64_t *stale; /* a bit for each sample whose row may be out of date */
  bool any_stale, unsettled;
};

/* agree[g] is a literal for "the gates before g agree on the two samples", or one of these. */
enum { ALWAYS = INT_MAX, NEVER = -INT_MAX };
struct twin_samples {
  uint32_t samples[2];
  int agree[MAX_GATES + 1];
};

/* One row of a Farkas step. A lemma is a list of steps, of which only the last is a contradiction;
 * each earlier one shows that its rows are zero, which exposes their next levels. */
struct reason {
  uint32_t index; /* of a sample, or with `is_atom` of a variable */
  uint8_t level;
  bool is_atom, ends_step;
  bool exposes; /* it showed for the first time that this level is zero */
  int agree;    /* in a step of two twins, the literal under which the gates read cancel */
  fmpz multiplier;
};

struct engine {
  const struct question *question;
  struct plan plan;
  struct engine_options options;
  gate_set open;
  size_t asked; /* so many first gates must have weights */
  struct sat *sat;
  struct recorder *recorder; /* NULL without a proof */

  struct gate *gates;
  struct sample *samples;
  struct variable *variables; /* from 1 */
  size_t sample_count, variable_count;
  int32_t assigned;    /* how many of them are */
  GArray *row_samples; /* the sample of each of the samples' rows */
  GArray *twins;

  /* Activities, negated while the variable is assigned. */
  float *scores, bump;

  GArray *reasons; /* of the latest conflict */
  int *clause;
  size_t clause_size;
  uint64_t lemmas;
  fmpz_mat_t weights;
};

extern const struct sat_theory gate_theory;

static inline bool literal_holds(const struct engine *engine, int literal) {
  return literal == ALWAYS ||
         (literal != NEVER && engine->variables[abs(literal)].value * literal > 0);
}

static inline uint32_t sample_row(const struct gate *gate, const struct sample *sample,
                                  size_t level) {
  return gate->row_atoms->len + sample->first_row + (uint32_t)level;
}

static inline void gate_touch(struct gate *gate, size_t sample) {
  gate->stale[sample / 64] |= bit(sample % 64);
  gate->any_stale = true;
}

/* 0 if there is none. */
int engine_variable(const struct engine *engine, struct atom atom);

/* Calls `refresh` on each stale sample. */
void gate_refresh(struct engine *engine, size_t gate,
                  void (*refresh)(struct engine *engine, size_t gate, size_t sample));
/* Writes the values of the gates read into the sample's row. */
void gate_enter_values(struct engine *engine, size_t gate, struct sample *sample, gate_set values);
/* Checks the separator, exactly if `complete`, when a solution goes to the weights. A conflict is
 * appended to the reasons, as one step. */
bool gate_separates(struct engine *engine, size_t gate, bool complete);
void reasons_clear(GArray *reasons);

/* chain.c: the same question on limit inputs, where a conflict may take several steps. */
bool chain_is_feasible(struct engine *engine, size_t gate, bool complete);

/* lemma.c: turns the reasons into the zero-terminated clause. */
void lemma_from_reasons(struct engine *engine, size_t gate);

/* branching.c */
void branching_bump(void *context, const int *clause);
int branching_decide(void *context);
