/* Input past these limits is refused at once. docs/limits.md lists them. */
#pragma once

#define WTA_MAX_COMPETITORS 3000 /* the n of a k-WTA problem */
