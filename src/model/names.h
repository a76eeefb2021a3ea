/* Names that a format can hold. An identifier is an ASCII letter or _, then letters, digits and _.
 */
#pragma once

#include "model/base.h"

static inline bool starts_identifier(char c) { return g_ascii_isalpha(c) || c == '_'; }
static inline bool continues_identifier(char c) { return g_ascii_isalnum(c) || c == '_'; }
bool is_identifier(const char *name);

/* The words that .tc text keeps for itself, between spaces. */
#define TC_KEYWORDS "inputs outputs kwta softwta"

/* Maps any names to distinct identifiers, none of which is among the `keywords`. A name that is fit
 * already stays as it is, at its first occurrence: so pass all the names of a circuit at once,
 * those that matter most first. "17" becomes "_17", "a b" becomes "a_b", and a second "g" becomes
 * "g_2". Release the result with g_strfreev. */
char **names_map(const char *const *names, size_t count, const char *keywords);
/* The same for a format that holds more: every identifier is `fit`, and so are some other names. */
char **names_map_where(bool (*fit)(const char *), const char *const *names, size_t count,
                       const char *keywords);
