#include "io/columns.h"

struct chooser {
  const char *const *names;
  size_t count;
  const char *what;
  GArray *choice;
  bool *chosen;
  struct wta_error *error;
};

static bool choose(struct chooser *chooser, size_t column) {
  if (chooser->chosen[column])
    return REFUSE(chooser->error, "%s '%.60s' is chosen twice", chooser->what,
                  chooser->names[column]);
  chooser->chosen[column] = true;
  g_array_append_val(chooser->choice, column);
  return true;
}

/* How many names equal `item`. Sets `column` to one of them. */
static size_t count_matches(const struct chooser *chooser, const char *item,
                            int (*compare)(const char *, const char *), size_t *column) {
  size_t matches = 0;
  for (size_t c = 0; c < chooser->count; c++) {
    if (compare(item, chooser->names[c]) != 0) continue;
    matches++;
    *column = c;
  }
  return matches;
}

static bool no_such_column(const struct chooser *chooser, const char *item) {
  const size_t shown = MIN(chooser->count, 12);
  g_autoptr(GString) names = g_string_new(NULL);
  for (size_t c = 0; c < shown; c++)
    g_string_append_printf(names, "%s%.40s", c ? ", " : "", chooser->names[c]);
  return REFUSE(
      chooser->error, "there is no %s '%.60s'; give a number from 1 to %zu, or one of %s%s",
      chooser->what, item, chooser->count, names->str, shown < chooser->count ? ", ..." : "");
}

static bool choose_range(struct chooser *chooser, const char *item) {
  g_auto(GStrv) ends = g_strsplit(item, "-", 2);
  guint64 first = 0, last = 0;
  if (!ends[0] || !chooser->count ||
      !g_ascii_string_to_unsigned(ends[0], 10, 1, chooser->count, &first, NULL) ||
      !g_ascii_string_to_unsigned(ends[ends[1] != NULL], 10, first, chooser->count, &last, NULL))
    return no_such_column(chooser, item);
  for (size_t c = first - 1; c < last; c++)
    if (!choose(chooser, c)) return false;
  return true;
}

static bool choose_item(struct chooser *chooser, const char *item) {
  size_t column = 0, matches = count_matches(chooser, item, strcmp, &column);
  if (!matches) matches = count_matches(chooser, item, g_ascii_strcasecmp, &column);
  if (matches > 1)
    return REFUSE(chooser->error, "more than one %s is called '%.60s'; give its number",
                  chooser->what, item);
  return matches ? choose(chooser, column) : choose_range(chooser, item);
}

GArray *columns_choose(const char *list, const char *const *names, size_t count, const char *what,
                       struct wta_error *error) {
  g_autoptr(GArray) choice = choice_new();
  g_autofree bool *chosen = g_new0(bool, count + 1);
  struct chooser chooser = {names, count, what, choice, chosen, error};
  if (!list) {
    for (size_t c = 0; c < count; c++) choose(&chooser, c);
    return g_steal_pointer(&choice);
  }
  g_auto(GStrv) items = g_strsplit(list, ",", 0);
  if (!*items && !no_such_column(&chooser, list)) return NULL;
  for (char **item = items; *item; item++)
    if (!choose_item(&chooser, g_strstrip(*item))) return NULL;
  return g_steal_pointer(&choice);
}

static bool is_numbered(const char *name, char letter) {
  return g_ascii_tolower(name[0]) == letter && name[1] && !name[1 + strspn(name + 1, "0123456789")];
}

size_t conventional_outputs(const char *const *names, size_t count) {
  if (!count) return 0;
  if (g_ascii_strcasecmp(names[count - 1], "y") == 0) return 1;
  const char letter = is_numbered(names[count - 1], 'b') ? 'b' : 'y';
  size_t outputs = 0;
  while (outputs < count && is_numbered(names[count - 1 - outputs], letter)) outputs++;
  return outputs;
}
