/* The options that give a table. */
#pragma once

#include "cli.h"

#include <wta/formats.h>

extern const GOptionEntry table_options[];

/* Reads the table that the options name, or sets NULL if they name none. */
enum exit_code table_from_options(const struct invocation *invocation, struct wta_table **table);

/* Whether they name one. */
bool table_is_given(void);
/* Its file, or NULL. */
const char *table_path(void);
/* The columns that they choose. */
const struct wta_columns *table_columns(void);
