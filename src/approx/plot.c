/* The target, the circuit's output and their difference as SVG: curves for one variable, and maps
 * for two. Coordinates are whole tenths of a pixel, so the locale plays no part. */
#include "approx/staircase.h"
#include "pictures/label.h"

#include <math.h>

enum { CURVE_POINTS = 2000, MAP_CELLS = 130, MOST_DOTS = 5000, SHADES = 48 };

static const char TARGET_COLOUR[] = "#1f6fb2", CIRCUIT_COLOUR[] = "#d9591c",
                  ERROR_COLOUR[] = "#555555";

enum quantity { TARGET, CIRCUIT, ERROR };

struct plot {
  FILE *stream;
  const struct wta_target *target;
  const struct staircase *stairs;
  double eps;
  const struct wta_budget *budget;
  gint64 grace;           /* the time up to which drawing goes on even if the budget is spent */
  GArray *grid, *samples; /* of struct mark; the same array for an expression */
};

struct mark {
  double x, y; /* in the unit square */
  double value[3];
};

struct frame {
  int left, top, width, height;
};

static int x_in(struct frame frame, double x) { return frame.left + (int)lround(x * frame.width); }
static int y_in(struct frame frame, double y) {
  return frame.top + (int)lround((1 - y) * frame.height);
}

static void add_mark(GArray *marks, const struct staircase *stairs, const struct sample *sample) {
  const double unit = 0x1p60;
  fmpq *u = _fmpq_vec_init(3), *output = &u[2];
  for (size_t i = 0; i < 2; i++) fmpq_set_si(&u[i], (slong)(sample->u[i] * unit), (ulong)unit);
  staircase_eval(output, stairs, u);
  const double value = fmpq_get_d(output);
  const struct mark mark = {
      sample->u[0], sample->u[1], {sample->value, value, value - sample->value}};
  g_array_append_val(marks, mark);
  _fmpq_vec_clear(u, 3);
}

static bool is_late(const struct plot *plot) {
  return wta_budget_spent(plot->budget) && g_get_monotonic_time() > plot->grace;
}

/* False if the time ran out. */
static bool measure(struct plot *plot) {
  const struct wta_target *target = plot->target;
  g_auto(probe_t) probe;
  probe_init(&probe, target);
  const bool flat = target->variables == 1;
  for (int p = 0; p < (flat ? CURVE_POINTS + 1 : MAP_CELLS * MAP_CELLS); p++) {
    if (is_late(plot)) return false;
    const int row = p / MAP_CELLS, column = p % MAP_CELLS;
    struct sample sample = {.u = {(column + 0.5) / MAP_CELLS, (row + 0.5) / MAP_CELLS}};
    if (flat) sample = (struct sample){.u = {(double)p / CURVE_POINTS}};
    if (target->function) probe_sample(&probe, &sample);
    add_mark(plot->grid, plot->stairs, &sample);
  }
  if (target->function) return true;
  g_autoptr(GArray) samples = target_samples(target);
  for (guint s = 0; s < samples->len; s += 1 + samples->len / MOST_DOTS) {
    if (is_late(plot)) return false;
    add_mark(plot->samples, plot->stairs, &g_array_index(samples, struct sample, s));
  }
  return true;
}

/* `text` is escaped already. */
static void put_text(const struct plot *plot, int x, int y, const char *anchor, const char *colour,
                     const char *text) {
  fprintf(plot->stream, "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\" fill=\"%s\">%s</text>\n", x, y,
          anchor, colour, text);
}

static void put_number(const struct plot *plot, int x, int y, const char *anchor, double number) {
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  put_text(plot, x, y, anchor, "black", g_ascii_formatd(text, sizeof text, "%.6g", number));
}

static void put_rectangle(const struct plot *plot, struct frame frame, const char *attributes) {
  fprintf(plot->stream, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" %s/>\n", frame.left,
          frame.top, frame.width, frame.height, attributes);
}

static void put_dot(const struct plot *plot, int x, int y, int radius, const char *colour) {
  fprintf(plot->stream, "<circle cx=\"%d\" cy=\"%d\" r=\"%d\" fill=\"%s\"/>\n", x, y, radius,
          colour);
}

/* The border, with z1 along it and the range from `low` to `high` up its side. */
static void put_axes(const struct plot *plot, struct frame frame, double low, double high,
                     const char *side) {
  const double left = fmpq_get_d(&plot->target->low[0]);
  const int below = frame.top + frame.height + 170, beside = frame.left - 60;
  put_rectangle(plot, frame, "fill=\"none\" stroke=\"#888888\" stroke-width=\"10\"");
  put_number(plot, x_in(frame, 0), below, "start", left);
  put_text(plot, x_in(frame, 0.5), below, "middle", "black", "z1");
  put_number(plot, x_in(frame, 1), below, "end", left + fmpq_get_d(&plot->target->width[0]));
  /* The side is labelled along it, so that long numbers have room. */
  fprintf(plot->stream, "<g transform=\"translate(%d %d) rotate(-90)\">\n", beside, y_in(frame, 0));
  put_number(plot, 0, 0, "start", low);
  put_text(plot, frame.height / 2, 0, "middle", "black", side);
  put_number(plot, frame.height, 0, "end", high);
  fputs("</g>\n", plot->stream);
}

/* A quantity on the scale from 0 to 1; for the error, that is from -eps to eps. */
static double scaled(const struct plot *plot, const struct mark *mark, enum quantity quantity) {
  const double value = mark->value[quantity];
  return fmin(fmax(quantity == ERROR ? 0.5 + value / plot->eps / 2 : value, 0), 1);
}

static void put_curve(const struct plot *plot, struct frame frame, enum quantity quantity,
                      const char *colour) {
  const GArray *marks = quantity == CIRCUIT ? plot->grid : plot->samples;
  const bool joined = marks == plot->grid;
  if (joined)
    fprintf(plot->stream, "<polyline fill=\"none\" stroke=\"%s\" stroke-width=\"12\" points=\"",
            colour);
  for (guint m = 0; m < marks->len; m++) {
    const struct mark *mark = &g_array_index(marks, struct mark, m);
    const int x = x_in(frame, mark->x), y = y_in(frame, scaled(plot, mark, quantity));
    if (joined)
      fprintf(plot->stream, "%d,%d ", x, y);
    else
      put_dot(plot, x, y, 22, colour);
  }
  if (joined) fputs("\"/>\n", plot->stream);
}

static void put_curves(const struct plot *plot) {
  const struct frame upper = {800, 800, 8600, 3000}, lower = {800, 4400, 8600, 1300};
  put_text(plot, upper.left, upper.top - 80, "start", TARGET_COLOUR, "target");
  put_text(plot, upper.left + 600, upper.top - 80, "start", CIRCUIT_COLOUR, "circuit");
  put_axes(plot, upper, 0, 1, "0.5");
  put_curve(plot, upper, TARGET, TARGET_COLOUR);
  put_curve(plot, upper, CIRCUIT, CIRCUIT_COLOUR);
  put_text(plot, lower.left, lower.top - 80, "start", ERROR_COLOUR, "error: circuit − target");
  put_axes(plot, lower, -plot->eps, plot->eps, "0");
  put_curve(plot, lower, ERROR, ERROR_COLOUR);
}

static int shade_of(double value) { return (int)lround(value * SHADES); }

/* Dark to light for values, and blue through grey to red for the error. */
static void colour_of(char colour[8], int shade, enum quantity quantity) {
  static const int stops[2][3][3] = {{{45, 20, 90}, {35, 145, 140}, {250, 230, 60}},
                                     {{33, 90, 172}, {235, 235, 235}, {178, 24, 43}}};
  const int half = SHADES / 2, upper = shade > half, part = shade - upper * half;
  const int *from = stops[quantity == ERROR][upper], *to = stops[quantity == ERROR][upper + 1];
  int rgb = 0;
  for (int c = 0; c < 3; c++) rgb = rgb << 8 | (from[c] + (to[c] - from[c]) * part / half);
  g_snprintf(colour, 8, "#%06x", rgb);
}

static void put_shade(const struct plot *plot, struct frame frame, int shade,
                      enum quantity quantity) {
  char colour[8];
  colour_of(colour, shade, quantity);
  g_autofree char *fill = g_strdup_printf("fill=\"%s\" shape-rendering=\"crispEdges\"", colour);
  put_rectangle(plot, frame, fill);
}

/* Each row as runs of one shade. */
static void put_cells(const struct plot *plot, struct frame frame, enum quantity quantity) {
  const int cell = frame.width / MAP_CELLS;
  for (int row = 0; row < MAP_CELLS; row++) {
    const struct mark *marks = &g_array_index(plot->grid, struct mark, row * MAP_CELLS);
    for (int start = 0, end = 0; start < MAP_CELLS; start = end) {
      const int shade = shade_of(scaled(plot, &marks[start], quantity));
      while (end < MAP_CELLS && shade_of(scaled(plot, &marks[end], quantity)) == shade) end++;
      const struct frame run = {frame.left + start * cell, y_in(frame, 0) - (row + 1) * cell,
                                (end - start) * cell, cell};
      put_shade(plot, run, shade, quantity);
    }
  }
}

static void put_map(const struct plot *plot, enum quantity quantity, const char *title) {
  const struct frame frame = {550 + 3170 * (int)quantity, 800, 20 * MAP_CELLS, 20 * MAP_CELLS};
  const bool dotted = quantity != CIRCUIT && plot->samples != plot->grid;
  if (!dotted) put_cells(plot, frame, quantity);
  for (guint m = 0; dotted && m < plot->samples->len; m++) {
    const struct mark *mark = &g_array_index(plot->samples, struct mark, m);
    char colour[8];
    colour_of(colour, shade_of(scaled(plot, mark, quantity)), quantity);
    put_dot(plot, x_in(frame, mark->x), y_in(frame, mark->y), 35, colour);
  }
  const double low = fmpq_get_d(&plot->target->low[1]);
  put_text(plot, frame.left, frame.top - 80, "start", "black", title);
  put_axes(plot, frame, low, low + fmpq_get_d(&plot->target->width[1]), "z2");

  const int step = 30, left = x_in(frame, 0.5) - step * SHADES / 2, top = y_in(frame, 0) + 320;
  for (int shade = 0; shade <= SHADES; shade++)
    put_shade(plot, (struct frame){left + shade * step, top, step, 120}, shade, quantity);
  put_number(plot, left - 50, top + 110, "end", quantity == ERROR ? -plot->eps : 0);
  put_number(plot, left + step * SHADES + 80, top + 110, "start",
             quantity == ERROR ? plot->eps : 1);
}

bool wta_approx_can_plot(const struct wta_target *target, struct wta_error *error) {
  return target->variables <= 2 ||
         REFUSE(error, "a plot shows one or two variables, and this function has %zu",
                target->variables);
}

bool wta_approx_plot(const struct wta_target *target, const mpq_t eps,
                     const struct wta_circuit *circuit, FILE *stream,
                     const struct wta_budget *budget, struct wta_error *error) {
  if (!wta_approx_can_plot(target, error)) return false;
  g_autoptr(staircase_t) stairs = staircase_new(circuit, target, error);
  if (!stairs) return false;
  const gint64 grace = g_get_monotonic_time() + G_TIME_SPAN_SECOND;
  g_autoptr(GArray) grid = g_array_new(false, false, sizeof(struct mark));
  g_autoptr(GArray) dots = g_array_new(false, false, sizeof(struct mark));
  struct plot plot = {stream, target, stairs, mpq_get_d(eps),
                      budget, grace,  grid,   target->function ? grid : dots};
  if (!measure(&plot)) {
    error_set(error, WTA_ERROR_STOPPED,
              "time ran out while drawing the plot, so it is not written");
    return false;
  }
  const int height = target->variables == 1 ? 605 : 405;
  g_autofree char *function = label_of(target->function ? target->function->text : "samples", 55);
  g_autofree char *warp = label_of(warp_text(stairs->gate->warp), 24);
  g_autofree char *title = g_strdup_printf("%s: %zu sums, k = %zu, warp %s", function,
                                           stairs->gate->size, stairs->gate->k, warp);
  fprintf(stream,
          "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"980\" height=\"%d\" viewBox=\"0 0 "
          "9800 %d\" font-family=\"sans-serif\" font-size=\"130\">\n<title>%s</title>\n",
          height, 10 * height, title);
  put_rectangle(&plot, (struct frame){0, 0, 9800, 10 * height}, "fill=\"white\"");
  fprintf(stream, "<text x=\"4900\" y=\"350\" text-anchor=\"middle\" font-size=\"160\">%s</text>\n",
          title);
  if (target->variables == 1) {
    put_curves(&plot);
  } else {
    put_map(&plot, TARGET, "target");
    put_map(&plot, CIRCUIT, "circuit");
    put_map(&plot, ERROR, "error: circuit − target");
  }
  fputs("</svg>\n", stream);
  return true;
}
