/* A text in memory, which a reader takes line by line. It is valid UTF-8 with no byte order mark,
 * and the reader may write into it. */
#pragma once

#include "model/base.h"

struct source {
  char *name; /* for messages */
  char *text;
  char *rest;    /* what follows the current line */
  char *line;    /* the current one, without its ending */
  size_t number; /* of the current line, from 1 */
  const struct wta_budget *budget;
};

/* Either leaves `source` fit for source_clear, even when it fails. */
bool source_read(struct source *source, const char *path, const struct wta_budget *budget,
                 struct wta_error *error);
bool source_copy(struct source *source, const char *text, size_t size, const char *name,
                 struct wta_error *error);
void source_clear(struct source *source);

/* Moves to the next line, which ends at LF, CRLF or CR. False at the end of the text. */
bool source_next_line(struct source *source);

/* Where a line is, to come back to it. */
struct place {
  char *line;
  size_t number;
};
static inline struct place source_place(const struct source *source) {
  return (struct place){source->line, source->number};
}
static inline char *source_return(struct source *source, struct place place) {
  source->number = place.number;
  return source->line = place.line;
}

/* Puts "name:line:column: " before the message, and returns false. `at` points into the current
 * line, or is NULL for no column. */
bool source_locate(const struct source *source, const char *at, struct wta_error *error);
#define REFUSE_AT(source, at, error, ...)                                                          \
  (error_set(error, WTA_ERROR_INPUT, __VA_ARGS__), source_locate(source, at, error), false)

/* Puts "name: " before a message about the whole text, and returns false. */
bool source_blame(const struct source *source, struct wta_error *error);

/* Fails, with WTA_ERROR_STOPPED, once the budget is spent. */
bool source_in_time(const struct source *source, struct wta_error *error);

static inline char *skip_blanks(const char *text) {
  while (*text == ' ' || *text == '\t' || *text == '\f' || *text == '\v') text++;
  return (char *)text;
}

/* Moves `*at` past the next run of characters that are not blank, and sets `word` to its start.
 * Returns its size, which is 0 at the end of the line. */
static inline size_t next_word(char **at, char **word) {
  *word = skip_blanks(*at);
  const size_t size = strcspn(*word, " \t\f\v");
  *at = *word + size;
  return size;
}

/* Whether `size` bytes spell `keyword`, in either case. */
static inline bool word_is(const char *word, size_t size, const char *keyword) {
  return size == strlen(keyword) && g_ascii_strncasecmp(word, keyword, size) == 0;
}

typedef struct source text_source;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(text_source, source_clear)
