#include "io/columns.h"

#include "model/names.h"
#include "model/table.h"
#include "wta/formats.h"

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

static char *key_of(const char *name, bool any_case) {
  return any_case ? g_ascii_strdown(name, -1) : g_strdup(name);
}

/* Maps each name to its column's number from 1, or to SIZE_MAX where several columns have it. */
static GHashTable *index_names(const char *const *names, size_t count, bool any_case) {
  g_auto(GStrv) mapped = names_map(names, count, TC_KEYWORDS);
  GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (size_t c = 0; c < 2 * count; c++) {
    char *key = key_of(c < count ? names[c] : mapped[c - count], any_case);
    const size_t number = c % count + 1, before = GPOINTER_TO_SIZE(g_hash_table_lookup(index, key));
    g_hash_table_insert(index, key,
                        GSIZE_TO_POINTER(before && before != number ? SIZE_MAX : number));
  }
  return index;
}

GArray *columns_named_like(const struct wta_circuit *circuit, port_name *name_of, size_t ports,
                           const char *const *names, size_t count) {
  for (int any_case = 0; any_case < 2; any_case++) {
    g_autoptr(GHashTable) index = index_names(names, count, any_case);
    g_autoptr(GArray) choice = choice_new();
    g_autofree bool *chosen = g_new0(bool, count + 1);
    struct chooser chooser = {names, count, "column", choice, chosen, NULL};
    for (size_t p = 0; p < ports; p++) {
      g_autofree char *key = key_of(name_of(circuit, p), any_case);
      const size_t column = GPOINTER_TO_SIZE(g_hash_table_lookup(index, key)) - 1;
      if (column >= count || !choose(&chooser, column)) break;
    }
    if (choice->len == ports) return g_steal_pointer(&choice);
  }
  return NULL;
}

/* The columns in the order of the ports or, where the names are not the same, in their own. */
static GArray *port_order(const struct wta_circuit *circuit, port_name *name_of, size_t ports,
                          char **names, size_t count) {
  const char *const *list = (const char *const *)names;
  GArray *order = ports == count ? columns_named_like(circuit, name_of, ports, list, count) : NULL;
  return order ? order : columns_choose(NULL, list, count, "column", NULL);
}

void wta_table_align(struct wta_table *table, const struct wta_circuit *circuit) {
  g_autoptr(GArray) inputs =
      port_order(circuit, wta_circuit_input_name, wta_circuit_inputs(circuit), table->input_names,
                 table->inputs);
  g_autoptr(GArray) outputs =
      port_order(circuit, wta_circuit_output_name, wta_circuit_outputs(circuit),
                 table->output_names, table->outputs);
  table_reorder(table, (const size_t *)inputs->data, (const size_t *)outputs->data);
}

enum family family_of(const char *name) {
  if (!*name || name[1 + strspn(name + 1, "0123456789")]) return NO_FAMILY;
  switch (g_ascii_tolower(*name)) {
  case 'x': return FAMILY_X;
  case 'y': return name[1] ? FAMILY_Y : LONE_Y;
  case 'b': return name[1] ? FAMILY_B : NO_FAMILY;
  default: return NO_FAMILY;
  }
}

size_t conventional_outputs(const char *const *names, size_t count) {
  const enum family family = count ? family_of(names[count - 1]) : NO_FAMILY;
  if (family != FAMILY_B && family != FAMILY_Y) return family == LONE_Y;
  size_t first = count;
  while (first && family_of(names[first - 1]) == family) first--;
  for (size_t c = 0; c < first; c++)
    if (family_of(names[c]) == family && g_str_equal(names[c] + 1, "1")) return 0;
  return count - first;
}
