#include "pictures/label.h"

char *label_of(const char *text, size_t most) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  const size_t length = g_utf8_strlen(valid, -1), tail = most / 3, head = most - tail - 1;
  GString *label = g_string_new(NULL);
  size_t place = 0;
  for (const char *at = valid; *at; at = g_utf8_next_char(at), place++) {
    const gunichar letter = g_utf8_get_char(at);
    if (length > most && place >= head && place < length - tail) {
      if (place == head) g_string_append(label, "…");
    } else if (letter < 128 && strchr("&<>\"", (int)letter)) {
      g_string_append_printf(label, "&#%u;", letter);
    } else {
      g_string_append_unichar(label, g_unichar_isprint(letter) ? letter : 0xFFFD);
    }
  }
  return g_string_free(label, false);
}
