/* When a case is cut into cubes and how, and what one cube's refutation does for the others.
 * None of these is called with the lock held. */
#pragma once

#include "search/run.h"

struct engine *cube_engine(const struct run *run, const struct cube *cube, const struct plan *plan);

/* Splits the cube if the time has come; `age` is the engine's, in conflicts. Returns the cube that
 * the engine goes on with, or NULL if all the parts are queued. */
struct cube *cube_maybe_split(struct run *run, struct cube *cube, struct engine *engine,
                              uint64_t age);

/* Saves and records the refutation: for this cube, and for its copies that no one works on. */
void cube_report_refutation(struct run *run, struct cube *cube, struct engine *engine,
                            const struct plan *plan);
