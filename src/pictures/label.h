#pragma once

#include "model/base.h"

/* Any text as at most `most` printable characters of UTF-8, with an ellipsis for its middle if need
 * be. It is escaped with XML's entities, which Graphviz reads too. Release it with g_free. */
char *label_of(const char *text, size_t most);
