/* The pair matrix as SVG: row i and column j > i show the pair, and the diagonal the outputs.
 *
 * Detail falls as n grows: gate names, then a tooltip and a mark a cell, then runs of colour with
 * rings round the faults. All coordinates are integers, so the locale plays no part. */
#include "wta/pictures.h"

#include "pictures/label.h"

enum {
  MOST_NAMED = 16,    /* up to this n a cell shows its gate's name */
  MOST_SEPARATE = 50, /* up to this n every cell is drawn, and every input labelled */
  MOST_RINGS = 40,
  MARGIN = 24,
  LEAST_WIDTH = 560,
};

enum state { FOUND, WRONG, MISSING, OUTPUT, BAD_OUTPUT, STATES };

static const struct {
  const char *fill, *ink, *mark, *meaning;
} looks[STATES] = {
    [FOUND] = {"#a9cdea", "#10283c", "", "pair gate found"},
    [WRONG] = {"#f2b134", "#332200", "!",
               "pair gate found, but the outputs are wrong at its probe"},
    [MISSING] = {"#c0232c", "white", "×", "no gate switches for this pair"},
    [OUTPUT] = {"#3d4852", "white", "", "output gate"},
    [BAD_OUTPUT] = {"#a332b8", "white", "!", "output gate that contains an input"},
};

struct sheet {
  const struct wta_coverage *coverage;
  FILE *stream;
  size_t n, cell, left, top; /* the matrix's corner */
  size_t counts[STATES];
};

static enum state state_of(const struct wta_coverage *coverage, size_t i, size_t j) {
  if (i == j) return coverage->output_fails[i] ? BAD_OUTPUT : OUTPUT;
  const struct wta_pair *pair = wta_coverage_pair(coverage, i, j);
  return !pair->gate ? MISSING : pair->right ? FOUND : WRONG;
}

static const char *gate_of(const struct wta_coverage *coverage, size_t i, size_t j) {
  return i == j ? wta_circuit_output_name(coverage->circuit, i)
                : wta_coverage_pair(coverage, i, j)->gate;
}

static void put_text(const struct sheet *sheet, size_t x, size_t y, const char *attributes,
                     const char *text, size_t most) {
  g_autofree char *label = label_of(text, most);
  fprintf(sheet->stream, "<text x=\"%zu\" y=\"%zu\" %s>%s</text>\n", x, y, attributes, label);
}

static void draw_run(const struct sheet *sheet, size_t i, size_t j, size_t length) {
  fprintf(sheet->stream, "<rect x=\"%zu\" y=\"%zu\" width=\"%zu\" height=\"%zu\" fill=\"%s\"/>\n",
          sheet->left + j * sheet->cell, sheet->top + i * sheet->cell, length * sheet->cell,
          sheet->cell, looks[state_of(sheet->coverage, i, j)].fill);
}

static void draw_cell(const struct sheet *sheet, size_t i, size_t j) {
  const enum state state = state_of(sheet->coverage, i, j);
  const char *gate = gate_of(sheet->coverage, i, j);
  g_autofree char *name = label_of(gate ? gate : "no gate", 80);
  if (i == j)
    fprintf(sheet->stream, "<g><title>output %zu: %s</title>\n", i + 1, name);
  else
    fprintf(sheet->stream, "<g><title>pair %zu, %zu: %s</title>\n", i + 1, j + 1, name);
  draw_run(sheet, i, j, 1);
  const bool named = gate && sheet->n <= MOST_NAMED;
  g_autofree char *text = g_strconcat(named ? gate : "", looks[state].mark, NULL);
  g_autofree char *style = g_strdup_printf("text-anchor=\"middle\" fill=\"%s\"", looks[state].ink);
  if (*text)
    put_text(sheet, sheet->left + j * sheet->cell + sheet->cell / 2,
             sheet->top + i * sheet->cell + sheet->cell / 2 + 4, style, text, 8);
  fputs("</g>\n", sheet->stream);
}

static void draw_row(const struct sheet *sheet, size_t i) {
  for (size_t j = i, end = i + 1; j < sheet->n; j = end++) {
    if (sheet->n <= MOST_SEPARATE) {
      draw_cell(sheet, i, j);
      continue;
    }
    const enum state state = state_of(sheet->coverage, i, j);
    while (end < sheet->n && state_of(sheet->coverage, i, end) == state) end++;
    draw_run(sheet, i, j, end - j);
  }
}

/* A lone cell is too small to catch the eye in a large matrix. */
static void draw_rings(const struct sheet *sheet, enum state state) {
  if (sheet->n <= MOST_SEPARATE || sheet->counts[state] > MOST_RINGS) return;
  for (size_t i = 0; i < sheet->n; i++) {
    for (size_t j = i; j < sheet->n; j++) {
      if (state_of(sheet->coverage, i, j) != state) continue;
      fprintf(sheet->stream,
              "<circle cx=\"%zu\" cy=\"%zu\" r=\"%zu\" fill=\"none\" stroke=\"%s\" "
              "stroke-width=\"2\"><title>%zu, %zu</title></circle>\n",
              sheet->left + j * sheet->cell + sheet->cell / 2,
              sheet->top + i * sheet->cell + sheet->cell / 2, sheet->cell / 2 + 9,
              looks[state].fill, i + 1, j + 1);
    }
  }
}

/* Inputs are labelled above and to the right, by name while there is room and then by number. */
static void draw_axes(const struct sheet *sheet) {
  const size_t n = sheet->n, side = n * sheet->cell;
  const size_t stride = n <= MOST_SEPARATE ? 1 : n <= 250 ? 10 : 50;
  for (size_t i = stride; i <= n; i += stride) {
    const size_t edge = i * sheet->cell, middle = edge - (sheet->cell + 1) / 2;
    fprintf(sheet->stream, "<path d=\"M%zu %zuv%zu M%zu %zuH%zu\" stroke=\"white\"/>\n",
            sheet->left + edge, sheet->top, edge, sheet->left + edge - sheet->cell,
            sheet->top + edge, sheet->left + side);
    g_autofree char *number = g_strdup_printf("%zu", i);
    const char *name =
        n <= MOST_NAMED ? wta_circuit_input_name(sheet->coverage->circuit, i - 1) : number;
    put_text(sheet, sheet->left + middle, sheet->top - 7, "text-anchor=\"middle\"", name, 8);
    put_text(sheet, sheet->left + side + 7, sheet->top + middle + 4, "", name, 8);
  }
}

static void draw_heading(const struct sheet *sheet) {
  const struct wta_coverage *coverage = sheet->coverage;
  g_autofree char *title = g_strdup_printf("%zu of %zu pairs have a gate (n = %zu, k = %zu)",
                                           coverage->found, coverage->pairs, sheet->n, coverage->k);
  put_text(sheet, MARGIN, 34, "font-size=\"18\" font-weight=\"bold\"", title, 100);
  put_text(sheet, MARGIN, 56, "font-size=\"13\"",
           coverage->failure
               ? "The replay of Theorem 1 failed, so the circuit is wrong."
               : "The replay of Theorem 1 passed. That does not show that the circuit is correct.",
           100);
  size_t y = 70;
  for (enum state state = 0; state < STATES; state++) {
    if (!sheet->counts[state]) continue;
    fprintf(sheet->stream, "<rect x=\"%d\" y=\"%zu\" width=\"14\" height=\"14\" fill=\"%s\"/>\n",
            MARGIN, y, looks[state].fill);
    g_autofree char *text = g_strdup_printf("%s: %zu", looks[state].meaning, sheet->counts[state]);
    put_text(sheet, MARGIN + 22, y + 11, "", text, 100);
    y += 20;
  }
}

void wta_coverage_write_svg(const struct wta_coverage *coverage, FILE *stream) {
  const size_t n = coverage->n;
  const size_t cell = n <= MOST_NAMED ? 64 : n <= MOST_SEPARATE ? 22 : (1000 + n - 1) / n;
  struct sheet sheet = {coverage, stream, n, cell, MARGIN, 102, {0}};
  for (size_t i = 0; i < n; i++)
    for (size_t j = i; j < n; j++)
      if (sheet.counts[state_of(coverage, i, j)]++ == 0) sheet.top += 20; /* a line of the key */

  const size_t width = MAX(LEAST_WIDTH, MARGIN + n * cell + 80);
  const size_t height = sheet.top + n * cell + MARGIN;
  fprintf(stream,
          "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%zu\" height=\"%zu\" "
          "viewBox=\"0 0 %zu %zu\" font-family=\"sans-serif\" font-size=\"12\">\n"
          "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n",
          width, height, width, height);
  draw_heading(&sheet);
  fputs("<g shape-rendering=\"crispEdges\">\n", stream);
  for (size_t i = 0; i < n; i++) draw_row(&sheet, i);
  draw_axes(&sheet);
  fputs("</g>\n", stream);
  draw_rings(&sheet, WRONG);
  draw_rings(&sheet, BAD_OUTPUT);
  draw_rings(&sheet, MISSING);
  fputs("</svg>\n", stream);
}
