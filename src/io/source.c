#include "io/source.h"

#include "wta/limits.h"

#include <errno.h>
#include <sys/stat.h>

/* What word processors and web pages put in place of ASCII. None grows, so it is done in place. */
static const struct {
  const char *typeset, *plain;
} typography[] = {
    {"\uFEFF", ""},  {"\u200B", ""},  {"\u00A0", " "},  {"\u202F", " "},  {"\u2009", " "},
    {"\u2212", "-"}, {"\u2013", "-"}, {"\u2265", ">="}, {"\u2264", "<="},
};

static void remove_typography(char *text) {
  while (*text && !(*text & 0x80)) text++;
  char *out = text;
  while (*text) {
    size_t i = *text & 0x80 ? 0 : G_N_ELEMENTS(typography);
    while (i < G_N_ELEMENTS(typography) &&
           strncmp(text, typography[i].typeset, strlen(typography[i].typeset)) != 0)
      i++;
    if (i < G_N_ELEMENTS(typography)) {
      text += strlen(typography[i].typeset);
      out = mempcpy(out, typography[i].plain, strlen(typography[i].plain));
    } else {
      *out++ = *text++;
    }
  }
  *out = '\0';
}

static bool too_large(const char *name, struct wta_error *error) {
  return REFUSE(error, "%s: larger than the limit of %d bytes", name, WTA_MAX_FILE_BYTES);
}

bool source_copy(struct source *source, const char *text, size_t size, const char *name,
                 struct wta_error *error) {
  *source = (struct source){.name = g_strdup(name)};
  if (size > WTA_MAX_FILE_BYTES) return too_large(name, error);
  if (size && memchr(text, '\0', size))
    return REFUSE(error,
                  "%s: not UTF-8 text, as it has zero bytes; if it is UTF-16 or a workbook, "
                  "save it as UTF-8 text",
                  name);
  source->rest = source->text = g_utf8_make_valid(size ? text : "", (gssize)size);
  remove_typography(source->text);
  return true;
}

static bool cannot_read(const char *name, struct wta_error *error) {
  error_set(error, WTA_ERROR_SYSTEM, "%s: cannot read: %s", name, g_strerror(errno));
  return false;
}

/* Stops early where source_copy is sure to refuse, since a pipe or a device may have no end. */
static bool read_stream(struct source *source, FILE *stream, const char *name,
                        struct wta_error *error) {
  struct stat status = {0};
  if (fstat(fileno(stream), &status) == 0 && status.st_size > WTA_MAX_FILE_BYTES)
    return too_large(name, error);
  g_autoptr(GString) bytes = g_string_sized_new(status.st_size);
  char block[1 << 16];
  for (size_t size = 0; (size = fread(block, 1, sizeof block, stream));) {
    g_string_append_len(bytes, block, (gssize)size);
    if (bytes->len > WTA_MAX_FILE_BYTES || memchr(block, '\0', size)) break;
  }
  if (ferror(stream)) return cannot_read(name, error);
  return source_copy(source, bytes->str, bytes->len, name, error);
}

bool source_read(struct source *source, const char *path, const struct wta_budget *budget,
                 struct wta_error *error) {
  *source = (struct source){0};
  const bool standard = strcmp(path, "-") == 0;
  FILE *stream = standard ? stdin : fopen(path, "rbe");
  if (!stream) return cannot_read(path, error);
  const bool read = read_stream(source, stream, standard ? "standard input" : path, error);
  if (!standard) fclose(stream);
  source->budget = budget;
  return read;
}

void source_clear(struct source *source) {
  g_free(source->name);
  g_free(source->text);
}

bool source_next_line(struct source *source) {
  if (!*source->rest) return false;
  source->line = source->rest;
  source->number++;
  char *end = source->line + strcspn(source->line, "\r\n");
  source->rest = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
  *end = '\0';
  return true;
}

bool source_locate(const struct source *source, const char *at, struct wta_error *error) {
  if (at)
    error_prefix(error, "%s:%zu:%ld: ", source->name, source->number,
                 g_utf8_pointer_to_offset(source->line, at) + 1);
  else
    error_prefix(error, "%s:%zu: ", source->name, MAX(source->number, 1));
  return false;
}

bool source_in_time(const struct source *source, struct wta_error *error) {
  if (!wta_budget_spent(source->budget)) return true;
  error_set(error, WTA_ERROR_STOPPED, "unknown: stopped while reading %s", source->name);
  return false;
}

bool source_blame(const struct source *source, struct wta_error *error) {
  error_prefix(error, "%s: ", source->name);
  return false;
}
