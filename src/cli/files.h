/* The files that commands read and write. Every failure is reported, and is EXIT_BAD_INPUT. */
#pragma once

#include "cli.h"

#include <wta/formats.h>

/* NULL on failure. `flags` are those of wta_circuit_read. */
struct wta_circuit *load_circuit(const char *path, unsigned flags);

/* The file of `--points`, as inputs for `circuit`; see wta_points_read. NULL on failure. */
struct wta_table *load_points(const char *path, const struct wta_circuit *circuit);

/* Replaces the file whole or not at all. A NULL path is stdout. */
enum exit_code save_circuit(const struct wta_circuit *circuit, const char *path);
