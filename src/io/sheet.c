#include "io/sheet.h"

#include "io/cell.h"
#include "wta/limits.h"

enum { SAMPLE_LINES = 200 }; /* those on which the separators are tried */

struct scanner {
  char *at;
  char separator;
  uint32_t line;
  bool stray_quote;
};

static bool is_padding(const struct scanner *scanner, char c) {
  return c == ' ' || (c == '\t' && scanner->separator != '\t');
}

static bool ends_line(char c) { return c == '\n' || c == '\r' || c == '\0'; }

static bool ends_cell(const struct scanner *scanner, char c) {
  return c == scanner->separator || ends_line(c) || (scanner->separator == ' ' && c == '\t');
}

/* Copies what is between quotes to `out`. Returns where the copy ends, or NULL if they stay open.
 */
static char *unquote(struct scanner *scanner, char *out) {
  for (char *at = scanner->at + 1; *at; *out++ = *at++) {
    if (*at == '"' && *++at != '"') {
      scanner->at = at;
      return out;
    }
    scanner->line += *at == '\n' || (*at == '\r' && at[1] != '\n');
  }
  return NULL;
}

/* Cuts out the next cell, and sets `ending` to the character that followed it. */
static char *scan_cell(struct scanner *scanner, char *ending) {
  while (is_padding(scanner, *scanner->at)) scanner->at++;
  const bool quoted = *scanner->at == '"';
  char *cell = scanner->at, *out = quoted ? unquote(scanner, cell) : cell;
  if (!out) return NULL;
  for (; !ends_cell(scanner, *scanner->at); *out++ = *scanner->at++)
    scanner->stray_quote |= *scanner->at == '"' || (quoted && *scanner->at != ' ');
  *ending = *scanner->at;
  if (*ending) scanner->at += *ending == '\r' && scanner->at[1] == '\n' ? 2 : 1;
  while (out > cell && g_ascii_isspace(out[-1])) out--;
  *out = '\0';
  return skip_blanks(cell);
}

/* Such as #N/A or #DIV/0!, which begins a row of data and not a comment. */
static bool is_spreadsheet_error(const struct scanner *scanner, const char *cell) {
  const size_t letters = strspn(cell + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
  const char next = cell[1 + letters];
  return letters && next && (strchr("/!?", next) || (next == scanner->separator && next != ' '));
}

/* Drops the text of a comment, a Markdown fence, or the hint to Excel that names the separator. */
static void skip_remark(struct scanner *scanner) {
  const char *start = skip_blanks(scanner->at);
  if ((*start == '#' && !is_spreadsheet_error(scanner, start)) || strncmp(start, "```", 3) == 0 ||
      (scanner->line == 1 && g_ascii_strncasecmp(start, "sep=", 4) == 0))
    scanner->at += strcspn(scanner->at, "\r\n");
}

/* Empty, or part of a rule drawn under the header. */
static bool is_filler(const char *cell) {
  const size_t size = g_ascii_isdigit(*cell) ? 0 : strspn(cell, "-=:+");
  return !cell[size] && size != 1;
}

static bool scan_record(struct sheet *sheet, struct scanner *scanner, struct wta_error *error) {
  struct record record = {.first = sheet->cells->len, .line = scanner->line};
  bool filler = true;
  skip_remark(scanner);
  for (char ending = ' '; !ends_line(ending);) {
    char *cell = scan_cell(scanner, &ending);
    if (!cell) return REFUSE(error, "a quote is never closed");
    if (sheet->cells->len == WTA_MAX_CELLS)
      return REFUSE(error, "more cells than the limit of %d", WTA_MAX_CELLS);
    g_ptr_array_add(sheet->cells, cell);
    if (*cell) record.size = sheet->cells->len - record.first;
    filler = filler && is_filler(cell);
  }
  scanner->line++;
  record.stray_quote = scanner->stray_quote;
  scanner->stray_quote = false;
  g_ptr_array_set_size(sheet->cells, (gint)(record.first + (filler ? 0 : record.size)));
  if (!filler) g_array_append_val(sheet->records, record);
  return sheet->records->len <= WTA_MAX_ROWS + SAMPLE_LINES ||
         REFUSE(error, "more rows than the limit of %d", WTA_MAX_ROWS);
}

static bool split(struct sheet *sheet, struct source *source, char separator,
                  struct wta_error *error) {
  *sheet = (struct sheet){.separator = separator,
                          .records = g_array_new(false, false, sizeof(struct record)),
                          .cells = g_ptr_array_new()};
  for (struct scanner scanner = {source->text, separator, .line = 1}; *scanner.at;) {
    source->number = scanner.line;
    if (!source_in_time(source, error)) return false;
    if (!scan_record(sheet, &scanner, error)) return source_locate(source, NULL, error);
  }
  return true;
}

void sheet_clear(struct sheet *sheet) {
  if (sheet->records) g_array_unref(sheet->records);
  if (sheet->cells) g_ptr_array_unref(sheet->cells);
}

/* What the cells of a record that are not empty hold. */
struct census {
  size_t numbers, labels, names;
};

static struct census census_of(const struct sheet *sheet, const struct record *record) {
  struct census census = {0};
  for (size_t c = 0; c < record->size; c++) {
    const char *cell = sheet_cell(sheet, record, c);
    if (looks_numeric(cell))
      census.numbers++;
    else if (label_of_word(cell) >= 0)
      census.labels++;
    else
      census.names += *cell != '\0';
  }
  return census;
}

/* Counts the values. Between equals, it is better to cut the last row at all, or else any row,
 * except at spaces, which a name may hold. */
static size_t merit_of(char separator, const char *text, size_t size) {
  g_auto(text_source) sample = {.name = g_strdup(""), .text = g_strndup(text, size)};
  struct sheet sheet;
  /* Where the sample ends within quotes this fails, and the rows before that serve. */
  split(&sheet, &sample, separator, NULL);
  const size_t rows = sheet.records->len;
  size_t merit = 0;
  for (size_t r = 0; r < rows; r++) {
    const struct record *record = sheet_row(&sheet, r);
    if (record->stray_quote) continue;
    const struct census census = census_of(&sheet, record);
    merit += 4 * (census.numbers + census.labels) + (r + 1 == rows && record->size > 1 ? 2 : 0);
    merit |= separator != ' ' && record->size > 1;
  }
  sheet_clear(&sheet);
  return merit;
}

static char find_separator(const char *text) {
  const size_t most_bytes = 1 << 22;
  size_t size = 0, best_merit = 0;
  for (int line = 0; line < SAMPLE_LINES && text[size]; line++) {
    size += strspn(text + size, "\r\n");
    const bool comment = text[size] == '#';
    size += strcspn(text + size, "\r\n");
    line -= comment;
  }
  char best = ',';
  for (const char *separator = "\t;,| "; *separator; separator++) {
    const size_t merit = merit_of(*separator, text, MIN(size, most_bytes));
    if (merit <= best_merit) continue;
    best = *separator;
    best_merit = merit;
  }
  return best;
}

static bool is_heading(const struct sheet *sheet, size_t row) {
  const struct census census = census_of(sheet, sheet_row(sheet, row));
  return census.names && !census.numbers;
}

/* Sets the row of the header, if there is one. A title may itself look like a table, as "Results"
 * over "Year,2020" does. So a heading over a wider row of names and numbers is passed over, and one
 * gives way to a wider heading that comes before the first row of values alone. */
static bool find_header(const struct sheet *sheet, size_t *header) {
  const size_t rows = MIN(sheet->records->len, SAMPLE_LINES);
  bool found = false;
  for (size_t r = 0; r < rows && census_of(sheet, sheet_row(sheet, r)).names; r++) {
    const bool last = r + 1 == sheet->records->len;
    if (!is_heading(sheet, r) || (!last && is_heading(sheet, r + 1))) continue;
    const struct record *heading = sheet_row(sheet, r), *next = last ? NULL : heading + 1;
    const bool fits = found ? next && heading->size == next->size &&
                                  heading->size > sheet_row(sheet, *header)->size
                            : !next || heading->size >= next->size || !census_of(sheet, next).names;
    if (fits) *header = r;
    found |= fits;
  }
  return found;
}

static bool repeats_header(const struct sheet *sheet, const struct record *record) {
  bool same = record->size == sheet->header.size;
  for (size_t c = 0; same && c < record->size; c++)
    same = g_str_equal(sheet_cell(sheet, record, c), sheet_cell(sheet, &sheet->header, c));
  return same;
}

/* A row of units or of misspelt values under the real header must not be taken for it. */
static bool check_title(const struct sheet *sheet, size_t header, struct source *source,
                        struct wta_error *error) {
  if (header == 0 || sheet->header.size < 2) return true;
  const struct record *above = sheet_row(sheet, header - 1);
  if (census_of(sheet, above).names != sheet->header.size || above->size != sheet->header.size ||
      repeats_header(sheet, above))
    return true;
  source->number = sheet->header.line;
  return REFUSE_AT(source, NULL, error,
                   "this line and line %u both have a name for each column; keep one header, and "
                   "delete the other line or start it with #",
                   above->line);
}

bool sheet_read(struct sheet *sheet, struct source *source, struct wta_error *error) {
  if (!split(sheet, source, find_separator(source->text), error)) return false;
  size_t header = 0;
  if (!find_header(sheet, &header)) return true;
  sheet->header = *sheet_row(sheet, header);
  if (!check_title(sheet, header, source, error)) return false;
  guint kept = 0;
  for (size_t r = header + 1; r < sheet->records->len; r++)
    if (!repeats_header(sheet, sheet_row(sheet, r)))
      g_array_index(sheet->records, struct record, kept++) = *sheet_row(sheet, r);
  g_array_set_size(sheet->records, kept);
  return true;
}
