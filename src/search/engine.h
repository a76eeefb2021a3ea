/* Decides whether weights exist for one plan, under some assumed literals.
 *
 * CaDiCaL chooses what each hidden gate does on each point, and a separator for each gate says
 * whether weights exist for those choices. Points join one at a time, when a model fails on them.
 */
#pragma once

#include "search/atom.h"

#include <flint/fmpz_mat.h>

struct engine;

struct engine_options {
  const struct wta_budget *budget;
  unsigned seed;
  bool prove;
  bool spare_last; /* ask nothing of the last gate until the others have fitted once */

  /* If set, returns the hidden gates whose values at a point are not to be searched for, and those
   * values. A refutation then shows nothing. */
  gate_set (*pinned)(const void *context, uint32_t point, gate_set *on);
  const void *context;
};

enum outcome { OUTCOME_OPEN, OUTCOME_FITS, OUTCOME_REFUTED };

/* `literals` start with the plan's symmetries. `points`, if not NULL, are numbers to begin with. */
struct engine *engine_new(const struct question *question, const struct plan *plan,
                          const GArray *literals, const GArray *points,
                          const struct engine_options *options);
void engine_free(struct engine *engine);

/* Goes on for about that many lemmas or conflicts. A complete plan fits only once its circuit is
 * right on the whole input set. */
enum outcome engine_run(struct engine *engine, uint64_t lemmas);

/* After OUTCOME_FITS, in the layout of pool.h. */
const fmpz_mat_struct *engine_weights(const struct engine *engine);
/* Whether `spare_last` still holds, so that a refutation does without the last gate. */
bool engine_spares_last(const struct engine *engine);
/* After OUTCOME_REFUTED, with `prove`: the lines of a proof that refute the cube of `literals`.
 * Those must include the engine's own, once each input i is read as source[i], if that is set. */
bool engine_print_proof(struct engine *engine, const GArray *literals, const uint32_t *source,
                        GString *text, struct wta_error *error);

/* The literal that recent conflicts turn on most, if there is one that a cube can name. */
bool engine_pick_split(const struct engine *engine, struct literal *literal);
void engine_assume(struct engine *engine, struct literal literal);
/* The numbers of the points so far. */
GArray *engine_points(const struct engine *engine);

uint64_t engine_lemmas(const struct engine *engine);
/* On a pool: the work so far, in about the time of a pivot. */
uint64_t engine_work(const struct engine *engine);
