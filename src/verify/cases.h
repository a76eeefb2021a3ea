/* The search for an input on which a circuit is not k-WTA. */
#pragma once

#include "model/circuit.h"
#include "solver/sat.h"
#include "wta/problem.h"

/* The circuit must be feedforward and linear, with n inputs and outputs. Sets `answer`, and with
 * SAT_SATISFIABLE the n entries of `point`. Fails as `translate` does. */
bool find_wta_error(const struct wta_circuit *circuit, const struct wta_problem *problem,
                    const struct wta_budget *budget, enum sat_answer *answer, fmpq *point,
                    struct wta_error *error);
