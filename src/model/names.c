#include "model/names.h"

bool is_identifier(const char *name) {
  if (!starts_identifier(*name)) return false;
  while (continues_identifier(*name)) name++;
  return !*name;
}

static char *nearest_identifier(const char *name) {
  char *plain = g_str_to_ascii(name, "C");
  for (char *c = plain; *c; c++)
    if (!continues_identifier(*c)) *c = '_';
  if (starts_identifier(*plain)) return plain;
  g_autofree char *unfit = plain;
  return g_strconcat("_", unfit, NULL);
}

/* `taken` maps each name in use to the last suffix tried on it, so that none is tried twice. */
static char *unused_name(GHashTable *taken, const char *name) {
  g_autofree char *stem = nearest_identifier(name);
  void *key = NULL, *last = NULL;
  if (!g_hash_table_lookup_extended(taken, stem, &key, &last)) return g_steal_pointer(&stem);
  for (guint suffix = GPOINTER_TO_UINT(last) + 1;; suffix++) {
    g_autofree char *candidate = g_strdup_printf("%s_%u", stem, suffix);
    if (g_hash_table_contains(taken, candidate)) continue;
    g_hash_table_insert(taken, key, GUINT_TO_POINTER(suffix));
    return g_steal_pointer(&candidate);
  }
}

char **names_map_where(bool (*fit)(const char *), const char *const *names, size_t count,
                       const char *keywords) {
  g_auto(GStrv) reserved = g_strsplit(keywords, " ", 0);
  g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
  void *const no_suffix = GUINT_TO_POINTER(1);
  for (char **word = reserved; *word; word++) g_hash_table_insert(taken, *word, no_suffix);

  char **mapped = g_new0(char *, count + 1);
  for (size_t i = 0; i < count; i++)
    if (fit(names[i]) && g_hash_table_insert(taken, (char *)names[i], no_suffix))
      mapped[i] = g_strdup(names[i]);
  for (size_t i = 0; i < count; i++) {
    if (mapped[i]) continue;
    mapped[i] = unused_name(taken, names[i]);
    g_hash_table_insert(taken, mapped[i], no_suffix);
  }
  return mapped;
}

char **names_map(const char *const *names, size_t count, const char *keywords) {
  return names_map_where(is_identifier, names, count, keywords);
}
