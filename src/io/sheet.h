/* CSV text as rows of cells under a header, however it was saved.
 *
 * The separator is the one that makes the most cells look like values. The header is the last row
 * of names before the values start, and what lies above it is a title. */
#pragma once

#include "io/source.h"

struct record {
  uint32_t first, size; /* in `cells`; empty cells at the end are left off */
  uint32_t line;
  bool stray_quote; /* within a cell, which suggests that the separator is another */
};

struct sheet {
  char separator;       /* ' ' stands for any run of blanks */
  struct record header; /* of size 0 if there is none */
  GArray *records;      /* below the header; never blank, a comment, or the header again */
  GPtrArray *cells;     /* trimmed and unquoted, in the source's text */
};

/* Leaves `sheet` fit for sheet_clear, even when it fails. */
bool sheet_read(struct sheet *sheet, struct source *source, struct wta_error *error);
void sheet_clear(struct sheet *sheet);

static inline const struct record *sheet_row(const struct sheet *sheet, size_t row) {
  return &g_array_index(sheet->records, struct record, row);
}

static inline const char *sheet_cell(const struct sheet *sheet, const struct record *record,
                                     size_t column) {
  return column < record->size ? sheet->cells->pdata[record->first + column] : "";
}
