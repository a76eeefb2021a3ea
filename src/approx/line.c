#include "approx/line.h"

#include <math.h>

enum { FIRST_VERTICES = 4093 /* a prime, against aliasing */, MOST_VERTICES = 400000 };

/* The function is taken to be straight between vertices. Samples at one place may differ. */
struct vertex {
  double u, least, most;
};

struct line {
  size_t axis;
  const struct warp *warp;
  const struct wta_budget *budget;
  struct probe probe;
  double eps, tolerance; /* how far the function may be from the straight pieces */
  double caution;        /* the part of eps that is held back */
  GArray *vertices;
  size_t k;
  double *levels; /* the output at each half level from 0 to 2k */
};

static struct vertex *vertex_at(const struct line *line, size_t v) {
  return &g_array_index(line->vertices, struct vertex, v);
}

static struct vertex measure(struct line *line, double u) {
  struct sample sample = {0};
  sample.u[line->axis] = u;
  probe_sample(&line->probe, &sample);
  return (struct vertex){u, sample.value, sample.value};
}

static int by_place(const void *left, const void *right) {
  const struct vertex *a = left, *b = right;
  return (a->u > b->u) - (a->u < b->u);
}

static void sort_and_merge(struct line *line) {
  g_array_sort(line->vertices, by_place);
  guint last = 0;
  for (guint v = 1; v < line->vertices->len; v++) {
    struct vertex *kept = vertex_at(line, last), next = *vertex_at(line, v);
    if (next.u == kept->u)
      *kept = (struct vertex){next.u, fmin(kept->least, next.least), fmax(kept->most, next.most)};
    else
      *vertex_at(line, ++last) = next;
  }
  g_array_set_size(line->vertices, last + 1);
}

/* Halves, breadth first, each piece from `first` to `last` whose middle is off the function. */
static void subdivide(struct line *line, guint first, guint last) {
  g_autoptr(GArray) pieces = g_array_new(false, false, sizeof(struct vertex[2]));
  for (guint v = first; v < last; v++) g_array_append_vals(pieces, vertex_at(line, v), 1);
  for (guint p = 0; p < pieces->len && line->vertices->len < MOST_VERTICES; p++) {
    if (wta_budget_spent(line->budget)) break;
    const struct vertex a = g_array_index(pieces, struct vertex, 2 * p);
    const struct vertex b = g_array_index(pieces, struct vertex, 2 * p + 1);
    const struct vertex middle = measure(line, (a.u + b.u) / 2);
    if (b.u - a.u < 0x1p-50 || fabs(middle.most - (a.most + b.most) / 2) <= line->tolerance)
      continue;
    g_array_append_val(line->vertices, middle);
    g_array_append_vals(pieces, ((struct vertex[]){a, middle, middle, b}), 2);
  }
  sort_and_merge(line);
}

struct line *line_new(const struct wta_target *target, size_t axis, const struct warp *warp,
                      double eps, const struct wta_budget *budget) {
  struct line *line = g_new(struct line, 1);
  const double tolerance = eps * CLAMP(eps / 4, 2e-5, 1e-4);
  *line = (struct line){.axis = axis,
                        .warp = warp,
                        .budget = budget,
                        .eps = eps,
                        .tolerance = tolerance,
                        .caution = 3 * tolerance,
                        .vertices = g_array_new(false, false, sizeof(struct vertex))};
  probe_init(&line->probe, target);
  if (target->samples) {
    g_autoptr(GArray) samples = target_samples(target);
    for (guint s = 0; s < samples->len; s++) {
      const struct sample *sample = &g_array_index(samples, struct sample, s);
      const struct vertex vertex = {sample->u[axis], sample->value, sample->value};
      g_array_append_val(line->vertices, vertex);
    }
    sort_and_merge(line);
    return line;
  }
  for (int v = 0; v <= FIRST_VERTICES && (v < 2 || !wta_budget_spent(budget)); v++) {
    const struct vertex vertex = measure(line, (double)v / FIRST_VERTICES);
    g_array_append_val(line->vertices, vertex);
  }
  subdivide(line, 0, line->vertices->len - 1);
  return line;
}

void line_free(struct line *line) {
  if (!line) return;
  probe_clear(&line->probe);
  g_array_unref(line->vertices);
  g_free(line->levels);
  g_free(line);
}

void line_learn(struct line *line, double u) {
  line->caution = fmin(1.5 * line->caution, line->eps / 2);
  if (line->probe.target->samples) return;
  guint v = 1;
  while (v + 1 < line->vertices->len && vertex_at(line, v)->u < u) v++;
  const struct vertex vertex = measure(line, u);
  g_array_insert_val(line->vertices, v, vertex);
  subdivide(line, v - 1, v + 1);
}

static void set_k(struct line *line, size_t k) {
  g_auto(fmpq) value = RATIONAL(0);
  line->k = k;
  line->levels = g_renew(double, line->levels, 2 * k + 1);
  for (size_t half = 0; half <= 2 * k; half++) {
    fmpq_set_si(&value, (slong)half, 2 * k);
    warp_eval(&value, line->warp, &value);
    line->levels[half] = fmpq_get_d(&value);
  }
}

static double output(const struct line *line, slong half) {
  return line->levels[CLAMP(half, 0, 2 * (slong)line->k)];
}

static bool fits(const struct vertex *vertex, double value, double error) {
  return vertex->most - error < value && value < vertex->least + error;
}

static struct vertex between(const struct vertex *a, const struct vertex *b, double t) {
  return (struct vertex){a->u + t * (b->u - a->u), a->least + t * (b->least - a->least),
                         a->most + t * (b->most - a->most)};
}

/* Keeps within `error` of the function from the half level `half` on, if the levels allow it. */
static bool walk(const struct line *line, slong half, double error, struct design *design) {
  slong direction[WTA_MAX_VARIABLES] = {0};
  direction[line->axis] = 1;
  const double slack = fmin((line->eps - error) / 4, error / 4096);
  for (size_t v = 1; v < line->vertices->len; v++) {
    const struct vertex *a = vertex_at(line, v - 1), *b = vertex_at(line, v);
    const bool rising = output(line, half) <= b->most - error;
    const double from = rising ? a->most : a->least, to = rising ? b->most : b->least;
    while (!fits(b, output(line, half), error)) {
      if (rising != (output(line, half) <= b->most - error)) return false;
      const double edge = output(line, half) + (rising ? error : -error);
      const struct vertex forced = between(a, b, crossing(from, to, edge));
      half += rising ? 2 : -2;
      if (rising ? output(line, half) >= forced.least + error
                 : output(line, half) <= forced.most - error)
        return false;
      design_step(design, direction, between(a, b, crossing(from, to, edge - slack)).u,
                  between(a, b, crossing(from, to, edge + slack)).u, rising);
    }
    if (design->size > WTA_MAX_APPROX_SUMS) return false;
  }
  return true;
}

/* The sums of the best walk on the current levels, or SIZE_MAX. The lowest start needs the fewest
 * sums above the gate's own, and the highest the fewest below; there are two of each parity. */
static size_t best_start(const struct line *line, double error, slong *start) {
  slong lowest = -1, highest = 2 * (slong)line->k + 1;
  while (lowest <= highest && !fits(vertex_at(line, 0), output(line, lowest), error)) lowest++;
  while (lowest <= highest && !fits(vertex_at(line, 0), output(line, highest), error)) highest--;
  size_t fewest = SIZE_MAX;
  for (slong half = lowest; half <= highest; half++) {
    if (half > lowest + 1) half = MAX(half, highest - 1);
    struct design count = design_new(line->k, half, false);
    if (!walk(line, half, error, &count) || design_sums(&count) >= fewest) continue;
    fewest = design_sums(&count);
    *start = half;
  }
  return fewest;
}

static size_t sums_with(struct line *line, size_t k, double error) {
  slong start = 0;
  if (wta_budget_spent(line->budget)) return SIZE_MAX;
  set_k(line, k);
  return best_start(line, error, &start);
}

/* The levels get closer as k grows, so the k that work nearly form a ray, and the best is near its
 * start. 0 if none works. */
static size_t best_k(struct line *line, double error) {
  const size_t most = WTA_MAX_APPROX_SUMS / 2;
  size_t fails = 0, works = 1;
  for (; sums_with(line, works, error) == SIZE_MAX; works = MIN(2 * works, most)) {
    if (works == most) return 0;
    fails = works;
  }
  while (works - fails > 1) {
    const size_t middle = (fails + works) / 2;
    *(sums_with(line, middle, error) == SIZE_MAX ? &fails : &works) = middle;
  }
  const size_t around = CLAMP(20000 / works, 1, 100);
  size_t best = 0, fewest = WTA_MAX_APPROX_SUMS + 1;
  for (size_t k = works - MIN(around, works - 1); k <= works + around && 2 * k < fewest; k++) {
    const size_t sums = sums_with(line, k, error);
    if (sums < fewest) fewest = sums, best = k;
  }
  return best;
}

bool line_design(struct line *line, struct design *design) {
  double error = line->eps - line->caution, too_small = 0;
  const size_t k = best_k(line, error);
  if (!k) return false;
  set_k(line, k);
  slong start = 0, other = 0;
  const size_t fewest = best_start(line, error, &start);
  for (int round = 0; round < 16 && !wta_budget_spent(line->budget); round++) {
    const double middle = (too_small + error) / 2;
    if (best_start(line, middle, &other) <= fewest)
      error = middle, start = other;
    else
      too_small = middle;
  }
  *design = design_new(k, start, true);
  return walk(line, start, error, design);
}
