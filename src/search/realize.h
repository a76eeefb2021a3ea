/* From weights that fit a complete plan to a circuit. */
#pragma once

#include "model/circuit.h"
#include "search/plan.h"

#include <flint/fmpz_mat.h>

/* Replaces weights that fit the whole pool by small ones that do, as far as that is quick. */
void shrink_weights(const struct question *question, const struct plan *plan, fmpz_mat_t weights,
                    const struct wta_budget *budget);

/* The circuit on the problem's own inputs, with integer weights, the outputs that the plan leaves
 * implied, and no gate that nothing reads. */
struct wta_circuit *realize(const struct question *question, const struct plan *plan,
                            const fmpz_mat_t weights);

/* Gives one gate's weights, as coprime integers, on the pool's scaled inputs or the problem's own.
 */
enum coordinates { SCALED, UNSCALED };
void convert_weights(const struct question *question, enum coordinates to, const fmpz *weights,
                     size_t width, fmpz *converted);

/* Valid and distinct names for the inputs, then the outputs, then `hidden` hidden gates. */
char **circuit_names(const struct question *question, size_t hidden);
/* Adds the gate whose weights are on the pool's scaled inputs, the bias, and `gates`. */
signal_id add_unscaled_gate(struct wta_circuit *circuit, const struct question *question,
                            const char *name, const fmpz *weights, const signal_id *gates,
                            size_t gate_count);
