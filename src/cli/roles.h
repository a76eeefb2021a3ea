/* What the replay of Theorem 1 found, for people and as JSON. */
#pragma once

#include "cli.h"

#include <wta/coverage.h>

/* The pair matrix or, with `list`, a line a pair; then the output gates and the surplus ones. */
void print_roles(const struct wta_coverage *coverage, bool list);

/* Prints `object` and releases it, with the keys outputs, surplus and pairs added. Without a
 * coverage the last two are null. */
void print_json_with_roles(json_t *object, const struct wta_circuit *circuit,
                           const struct wta_coverage *coverage);

typedef struct wta_coverage wta_coverage;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wta_coverage, wta_coverage_free)
