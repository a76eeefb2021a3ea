/* The options that pose a problem. */
#pragma once

#include "cli.h"

extern const GOptionEntry wta_options[];

/* Fills `problem` from the options, and checks it. `circuit`, if not NULL, supplies n, and the
 * order of a table's columns that have its names. A table that was read goes to `table`, for the
 * caller to free. Anything but EXIT_YES has been reported. */
enum exit_code problem_from_options(const struct invocation *invocation,
                                    const struct wta_circuit *circuit, struct wta_problem *problem,
                                    struct wta_table **table);
/* The same, after loading the circuit that the command's first file holds. */
enum exit_code load_circuit_and_problem(const struct invocation *invocation,
                                        struct wta_circuit **circuit, struct wta_problem *problem,
                                        struct wta_table **table);
