/* Files that are replaced whole or not at all. */
#pragma once

#include "base.h"

WTA_BEGIN_DECLS

struct wta_output;

/* Says, without touching it, whether `path` could be written: worth asking before a long job. */
bool wta_output_possible(const char *path, struct wta_error *error);

/* Starts a new version of `path`. "-" is standard output; devices and pipes are written in place.
 */
struct wta_output *wta_output_open(const char *path, struct wta_error *error);
FILE *wta_output_stream(struct wta_output *output);

/* Either of these ends the output. A commit fails, keeping the old file, if any write failed. */
bool wta_output_commit(struct wta_output *output, struct wta_error *error);
void wta_output_abandon(struct wta_output *output);

WTA_END_DECLS
