/* The files that commands read and write. Anything but EXIT_YES has been reported. */
#pragma once

#include "cli.h"

#include <wta/formats.h>

/* Reports why a file was not read. If time ran out, that is an answer too, and has its JSON. */
enum exit_code report_unread(const struct invocation *invocation, const struct wta_error *error);

/* `flags` are those of wta_circuit_read. */
enum exit_code load_circuit(const struct invocation *invocation, const char *path, unsigned flags,
                            struct wta_circuit **circuit);

/* The file of `--points`, as inputs for `circuit`; see wta_points_read. */
enum exit_code load_points(const struct invocation *invocation, const char *path,
                           const struct wta_circuit *circuit, struct wta_table **points);

/* Whether both paths lead to one regular file, or would make the same one. Either may be NULL. */
bool is_same_file(const char *one, const char *other);

/* Replaces the file whole or not at all. A NULL path is stdout. */
enum exit_code save_circuit(const struct wta_circuit *circuit, const char *path);
