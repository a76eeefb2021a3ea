#include "io/cell.h"

#include "model/number.h"
#include "wta/problem.h"

bool looks_numeric(const char *cell) {
  cell += *cell == '-' || *cell == '+';
  if (!g_ascii_isdigit(cell[*cell == '.' || *cell == ','])) return false;
  const size_t size = strspn(cell, "0123456789.,/eE+-");
  const char *comma = strchr(cell, ',');
  return !cell[size] && (!comma || (g_ascii_isdigit(comma[1]) && !strchr(comma + 1, ',')));
}

int label_of_word(const char *cell) {
  static const struct {
    const char *word;
    enum wta_label label;
  } words[] = {
      {"-", WTA_DONT_CARE}, {"true", WTA_ON}, {"false", WTA_OFF}, {"yes", WTA_ON}, {"no", WTA_OFF}};
  for (size_t i = 0; i < G_N_ELEMENTS(words) && !g_ascii_isdigit(*cell); i++)
    if (g_ascii_strcasecmp(cell, words[i].word) == 0) return words[i].label;
  return -1;
}

static void note_mark(struct mark *mark, const char *cell, const char *at, size_t line) {
  const char *digits = cell + (*cell == '-' || *cell == '+');
  const bool grouped = at > digits && at - digits <= 3 && *digits != '0' &&
                       strspn(digits, "0123456789") == (size_t)(at - digits) &&
                       strspn(at + 1, "0123456789") == 3 && !at[4];
  if (!grouped) mark->decimal = true;
  if (grouped && !mark->doubtful) *mark = (struct mark){mark->decimal, cell, line};
}

bool cell_value(const char *cell, size_t line, struct marks *marks, fmpq *value,
                struct wta_error *error) {
  if (g_ascii_isdigit(cell[0]) && !cell[1]) {
    fmpq_set_si(value, cell[0] - '0', 1);
    return true;
  }
  const int word = label_of_word(cell);
  if (word == WTA_DONT_CARE)
    return REFUSE(error, "only an output can be a don't-care; write a row for each value");
  if (word >= 0) {
    fmpq_set_si(value, word == WTA_ON, 1);
    return true;
  }
  if (!*cell) return REFUSE(error, "the cell is empty");
  const char *point = strchr(cell, '.'), *comma = strchr(cell, ',');
  if (point && !comma) note_mark(&marks->point, cell, point, line);
  if (!comma || point || !looks_numeric(cell)) return number_parse(cell, value, error);
  note_mark(&marks->comma, cell, comma, line);
  g_autofree char *pointed = g_strdelimit(g_strdup(cell), ",", '.');
  return number_parse(pointed, value, error);
}

bool cell_label(const char *cell, size_t line, struct marks *marks, uint8_t *label,
                struct wta_error *error) {
  if (label_of_word(cell) == WTA_DONT_CARE || (*cell && strchr("xX?*", *cell) && !cell[1])) {
    *label = WTA_DONT_CARE;
    return true;
  }
  if (!*cell) return REFUSE(error, "the cell is empty; write 0, 1, or - for a don't-care");
  g_auto(fmpq) value = RATIONAL(0);
  if (!cell_value(cell, line, marks, &value, error) ||
      !(fmpq_is_zero(&value) || fmpq_is_one(&value)))
    return REFUSE(error, "an output is 0, 1, or - for a don't-care, but this is '%.60s'", cell);
  *label = fmpq_is_one(&value) ? WTA_ON : WTA_OFF;
  return true;
}

/* Semicolons go with decimal commas, and other separators with decimal points. */
bool marks_check(const struct marks *marks, char separator, struct source *source,
                 struct wta_error *error) {
  const struct mark *both[] = {&marks->point, &marks->comma};
  const int customary = separator == ';';
  for (int m = 0; m < 2; m++) {
    if (!both[m]->doubtful || (!both[!m]->decimal && (both[m]->decimal || m == customary)))
      continue;
    source->number = both[m]->line;
    return REFUSE_AT(source, NULL, error,
                     "in '%s' the '%c' may mark decimals or thousands; add a 0 for decimals, or "
                     "save the file without thousands separators",
                     both[m]->doubtful, ".,"[m]);
  }
  return true;
}
