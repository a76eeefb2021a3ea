/* Branch and bound over dyadic boxes. A point of a box is middle + t * radius, with t in [-1, 1]^m.
 *
 * Two bounds on the error hold on a box, and the better one counts. The first compares the range of
 * the output with the range of the function; it becomes exact as boxes shrink. The second writes
 * each as a linear function of t plus an interval and lets the linear parts cancel, so that it
 * settles boxes that hold many steps. Any slope is valid for a staircase, because the interval is
 * then found by visiting each step.
 *
 * Numbers are integers with a fixed binary point, rounded outward. */
#include "approx/bound.h"

#include "model/interval.h"

#include <math.h>

enum {
  PLACE_BITS = 58, /* of coordinates, normals, projections and cuts */
  VALUE_BITS = 40,
  COUNT_BITS = 20,
  SLOPE_BITS = 60,
  /* In its last place, more than all that rounding normals, products and a cut can move a
   * projection against that cut. */
  SLOP = 32,
  LEAST_RADIUS = 256,
};

struct box {
  slong middle[WTA_MAX_VARIABLES], radius[WTA_MAX_VARIABLES];
};

struct span {
  int128 low, high;
};

/* Lies in  span + sum of slope_i * t_i. */
struct plane {
  struct span span;
  int128 slope[WTA_MAX_VARIABLES];
};

/* What is known of the number of risers that hold on a box. */
struct count {
  struct plane plane;
  struct span range, at_middle; /* whole numbers */
  double blame[WTA_MAX_VARIABLES];
};

struct fence {
  slong normal[WTA_MAX_VARIABLES];
  const slong *cuts;
  slong size;
};

struct prover {
  const struct staircase *stairs;
  size_t variables, fence_count;
  struct fence *fences; /* the families, rounded down */
  slong *cuts;
  slong *levels; /* the output for each count, rounded down */
  struct probe probe;
  arf_t end;
};

static int128 magnitude(int128 x) { return x < 0 ? -x : x; }
static int128 scaled(int128 x, int bits) { return x * ((int128)1 << bits); }

/* Rounds down. Needs |x| <= 1. */
static slong fixed(const fmpq *x, ulong bits) {
  g_auto(fmpz) product = 0;
  fmpz_mul_2exp(&product, &x->num, bits);
  fmpz_fdiv_q(&product, &product, &x->den);
  return fmpz_get_si(&product);
}

static void prover_init(struct prover *p, const struct staircase *stairs,
                        const struct wta_target *target) {
  *p = (struct prover){.stairs = stairs,
                       .variables = target->variables,
                       .fence_count = stairs->family_count,
                       .fences = g_new0(struct fence, stairs->family_count),
                       .cuts = g_new(slong, stairs->riser_count),
                       .levels = g_new(slong, stairs->riser_count + 1)};
  probe_init(&p->probe, target);
  arf_init(p->end);
  for (size_t r = 0; r < stairs->riser_count; r++)
    p->cuts[r] = fixed(&stairs->risers[r].cut, PLACE_BITS);
  for (size_t f = 0; f < stairs->family_count; f++) {
    const struct family *family = &stairs->families[f];
    p->fences[f].cuts = &p->cuts[family->risers - stairs->risers];
    p->fences[f].size = (slong)family->size;
    for (size_t i = 0; i < p->variables; i++)
      p->fences[f].normal[i] = fixed(&family->risers->normal[i], PLACE_BITS);
  }
  g_auto(fmpq) level = RATIONAL(0);
  for (size_t count = 0; count <= stairs->riser_count; count++) {
    staircase_level(&level, stairs, count);
    p->levels[count] = fixed(&level, VALUE_BITS);
  }
}

static void prover_clear(struct prover *p) {
  g_free(p->fences);
  g_free(p->cuts);
  g_free(p->levels);
  probe_clear(&p->probe);
  arf_clear(p->end);
}

static slong cuts_below(const struct fence *fence, slong place) {
  slong low = 0, size = fence->size;
  for (; size > 1; size -= size / 2)
    if (fence->cuts[low + size / 2 - 1] < place) low += size / 2;
  return low + (fence->cuts[low] < place);
}

/* Steps per unit of projection around the cuts from `first` up to `end`, or 0 if it is too large to
 * be of use over `reach`. */
static slong density(const struct fence *fence, slong first, slong end, slong reach) {
  if (first == end) return 0;
  const slong from = end - first > 2 ? first : MAX(first - 1, 0);
  const slong to = end - first > 2 ? end - 1 : MIN(end, fence->size - 1);
  const double steps = (double)(to - from) / (double)(fence->cuts[to] - fence->cuts[from] + 1);
  const double slope = steps * 0x1p80;
  G_STATIC_ASSERT(COUNT_BITS + SLOPE_BITS == 80);
  return slope < 0x1p62 && steps * (double)reach < (double)(end - first + 2) ? (slong)slope : 0;
}

static int128 rise(slong slope, slong run) { return (int128)slope * run >> SLOPE_BITS; }

static void add_fence(struct count *count, const struct fence *fence, const struct box *box,
                      size_t variables) {
  slong centre = 0, reach = SLOP, sway[WTA_MAX_VARIABLES];
  for (size_t i = 0; i < variables; i++) {
    centre += (slong)((int128)fence->normal[i] * box->middle[i] >> PLACE_BITS);
    sway[i] = (slong)((int128)fence->normal[i] * box->radius[i] >> PLACE_BITS);
    reach += labs(sway[i]);
  }
  const slong first = cuts_below(fence, centre - reach);
  slong end = first;
  for (; end < fence->size && fence->cuts[end] <= centre + reach; end++) {
    count->at_middle.low += fence->cuts[end] < centre - SLOP;
    count->at_middle.high += fence->cuts[end] <= centre + SLOP;
  }
  count->at_middle.low += first;
  count->at_middle.high += first;
  count->range.low += first;
  count->range.high += end;

  /* The count less the line is highest just after a step or at the start, and lowest just before
   * one or at the end. */
  const slong slope = density(fence, first, end, reach);
  struct span rest = {scaled(end, COUNT_BITS) - rise(slope, reach),
                      scaled(first, COUNT_BITS) - rise(slope, -reach)};
  for (slong c = first; c < end; c++) {
    const int128 before = scaled(c, COUNT_BITS) - rise(slope, fence->cuts[c] - centre);
    rest.low = MIN(rest.low, before);
    rest.high = MAX(rest.high, before + scaled(1, COUNT_BITS));
  }
  const int128 rounding = rise(slope, SLOP) + WTA_MAX_VARIABLES + 2;
  count->plane.span.low += rest.low - rounding;
  count->plane.span.high += rest.high + rounding;
  for (size_t i = 0; first < end && i < variables; i++) {
    count->plane.slope[i] += rise(slope, sway[i]);
    count->blame[i] += (double)(end - first) * (double)labs(sway[i]) / (double)reach;
  }
}

static struct span range_of(const struct plane *plane) {
  int128 sway = 0;
  for (size_t i = 0; i < WTA_MAX_VARIABLES; i++) sway += magnitude(plane->slope[i]);
  return (struct span){plane->span.low - sway, plane->span.high + sway};
}

static struct count count_on(const struct prover *p, const struct box *box) {
  struct count count = {0};
  for (size_t f = 0; f < p->fence_count; f++) add_fence(&count, &p->fences[f], box, p->variables);
  const struct span range = range_of(&count.plane);
  count.range.low = MAX(count.range.low, -(-range.low >> COUNT_BITS));
  count.range.high = MIN(count.range.high, range.high >> COUNT_BITS);
  return count;
}

static struct span outputs_of(const struct prover *p, struct span counts) {
  return (struct span){p->levels[counts.low], p->levels[counts.high] + 1};
}

/* The output as a line in the count plus an interval, and so as a plane. */
static struct plane output_plane(const struct prover *p, const struct count *count) {
  const slong first = (slong)count->range.low, last = (slong)count->range.high;
  const slong step = (p->levels[last] - p->levels[first]) / MAX(last - first, 1);
  struct plane output = {.span = {p->levels[first], p->levels[first]}};
  for (slong c = first; c <= last; c++) {
    output.span.low = MIN(output.span.low, p->levels[c] - step * (c - first));
    output.span.high = MAX(output.span.high, p->levels[c] - step * (c - first));
  }
  const int128 origin = scaled(first, COUNT_BITS), rounding = WTA_MAX_VARIABLES + 2;
  output.span.low += (step * (count->plane.span.low - origin) >> COUNT_BITS) - rounding;
  output.span.high += (step * (count->plane.span.high - origin) >> COUNT_BITS) + rounding;
  for (size_t i = 0; i < p->variables; i++)
    output.slope[i] = step * count->plane.slope[i] >> COUNT_BITS;
  return output;
}

/* Sets `middle` and adds to `radius` so that they hold the ball. False if it is huge. */
static bool fix_ball(struct prover *p, const arb_t ball, int128 *middle, int128 *radius) {
  enum { HUGE_BITS = 20 };
  if (!arb_is_finite(ball) || arf_cmpabs_2exp_si(arb_midref(ball), HUGE_BITS) > 0 ||
      mag_cmp_2exp_si(arb_radref(ball), HUGE_BITS) > 0)
    return false;
  arf_mul_2exp_si(p->end, arb_midref(ball), VALUE_BITS);
  *middle = arf_get_si(p->end, ARF_RND_FLOOR);
  arf_set_mag(p->end, arb_radref(ball));
  arf_mul_2exp_si(p->end, p->end, VALUE_BITS);
  *radius += arf_get_si(p->end, ARF_RND_CEIL) + 1;
  return true;
}

static bool function_plane(struct prover *p, const struct form *form, struct plane *plane) {
  int128 middle = 0, radius = 0;
  bool held = fix_ball(p, form->centre, &middle, &radius);
  for (size_t i = 0; i < p->variables; i++)
    held &= fix_ball(p, &form->slope[i], &plane->slope[i], &radius);
  plane->span = (struct span){middle - radius, middle + radius};
  return held;
}

static struct span difference(struct span a, struct span b) {
  return (struct span){a.low - b.high, a.high - b.low};
}

struct finding {
  struct box box;
  int128 most;  /* at least every error on the box */
  int128 least; /* at most the error at its middle */
  size_t axis;  /* to split */
};

/* The axis that most of the doubt comes from, or the longest if the function gives no hint. */
static size_t choose_axis(const struct prover *p, const struct box *box, const struct count *count,
                          const struct form *form) {
  const struct span outputs = outputs_of(p, count->range);
  const double step = ldexp((double)(slong)(outputs.high - outputs.low), -VALUE_BITS) /
                      (double)MAX((slong)(count->range.high - count->range.low), 1);
  size_t axis = 0;
  double most = -1;
  for (size_t i = 0; i < p->variables; i++) {
    const double blame = form ? step * count->blame[i] / 2 + form->blame[i]
                              : p->probe.target->varies[i] * (double)box->radius[i];
    if (blame > most && box->radius[i] > LEAST_RADIUS) most = blame, axis = i;
  }
  return axis;
}

static struct finding examine(struct prover *p, const struct box *box) {
  const struct count count = count_on(p, box);
  const struct form *form = probe_box(&p->probe, box->middle, box->radius, PLACE_BITS);
  struct plane function = {0};
  if (!function_plane(p, form, &function))
    return (struct finding){*box, INT64_MAX, 0, choose_axis(p, box, &count, NULL)};

  struct plane error = output_plane(p, &count);
  error.span = difference(error.span, function.span);
  for (size_t i = 0; i < p->variables; i++) error.slope[i] -= function.slope[i];
  const struct span sloped = range_of(&error);
  const struct span flat = difference(outputs_of(p, count.range), range_of(&function));
  const struct span at_middle = difference(outputs_of(p, count.at_middle), function.span);
  return (struct finding){*box, MAX(MIN(sloped.high, flat.high), -MAX(sloped.low, flat.low)),
                          MAX(at_middle.low, -at_middle.high), choose_axis(p, box, &count, form)};
}

/* Replaces a finding with those of its two halves. The worse comes second, to be taken first: that
 * leads into a region of too large an error, and not along its edge. */
static void split(struct prover *p, struct finding pair[2]) {
  const size_t axis = pair[0].axis;
  struct box half = pair[0].box;
  half.radius[axis] /= 2;
  half.middle[axis] -= half.radius[axis];
  const struct finding left = examine(p, &half);
  half.middle[axis] += 2 * half.radius[axis];
  const struct finding right = examine(p, &half);
  const bool left_is_worse = left.most + left.least > right.most + right.least;
  pair[left_is_worse] = left;
  pair[!left_is_worse] = right;
}

/* The middle of a box never lies on a face of the cube or on a cut, yet the error may reach eps
 * only there. The simplest point nearby may; it also makes the better counterexample. */
static void try_simplest_point(struct verdict *verdict, const struct prover *p,
                               const struct box *box, const fmpq *eps) {
  const struct wta_target *target = p->probe.target;
  fmpq *u = _fmpq_vec_init(p->variables);
  struct interval *z = intervals_new(p->variables + 1), *range = &z[p->variables];
  g_auto(fmpq) output = RATIONAL(0);
  for (size_t i = 0; i < p->variables; i++) {
    const slong near = MAX(box->radius[i], 1L << (PLACE_BITS - VALUE_BITS * 3 / 4));
    fmpq_set_si(&range->low, MAX(box->middle[i] - near, 0), 1UL << PLACE_BITS);
    fmpq_set_si(&range->high, MIN(box->middle[i] + near, 1L << PLACE_BITS), 1UL << PLACE_BITS);
    fmpq_simplest_between(&u[i], &range->low, &range->high);
    fmpq_set(&z[i].low, &target->low[i]);
    fmpq_addmul(&z[i].low, &u[i], &target->width[i]);
    fmpq_set(&z[i].high, &z[i].low);
  }
  const struct step *culprit = NULL;
  if (expression_range(target->function, z, range, &culprit) == DEFINED) {
    staircase_eval(&output, p->stairs, u);
    fmpq_sub(&range->low, &range->low, &output);
    fmpq_sub(&range->high, &output, &range->high);
    if (fmpq_cmp(&range->low, eps) >= 0 || fmpq_cmp(&range->high, eps) >= 0) {
      verdict->status = WTA_APPROX_EXCEEDED;
      for (size_t i = 0; i < p->variables; i++) fmpq_swap(&verdict->u[i], &u[i]);
    }
  }
  intervals_free(z, p->variables + 1);
  _fmpq_vec_clear(u, p->variables);
}

static struct verdict bound_on_boxes(struct prover *p, const fmpq *eps, struct effort effort) {
  g_auto(fmpq) negated = RATIONAL(0);
  fmpq_neg(&negated, eps);
  const slong too_much = -fixed(&negated, VALUE_BITS); /* the least that is not below eps */
  const slong worth_splitting = too_much + (effort.haste ? too_much / effort.haste : 0);
  struct verdict verdict = NO_VERDICT;
  struct box cube = {0};
  for (size_t i = 0; i < p->variables; i++)
    cube.middle[i] = cube.radius[i] = 1L << (PLACE_BITS - 1);
  struct finding stack[WTA_MAX_VARIABLES * PLACE_BITS], *top = stack;
  *top = examine(p, &cube);
  int128 bound = 0, seen = 0;
  while (verdict.boxes++ < effort.boxes &&
         (verdict.boxes % 16 || !wta_budget_spent(effort.budget))) {
    if (top->least >= too_much) {
      verdict.status = WTA_APPROX_EXCEEDED;
      break;
    }
    seen = MAX(seen, top->least);
    const bool loose =
        verdict.boxes < effort.tightening && top->most > MAX(bound, seen + too_much / 2048);
    if ((top->most >= worth_splitting || loose) && top->box.radius[top->axis] > LEAST_RADIUS) {
      split(p, top++);
      continue;
    }
    if (top->most >= worth_splitting) break;
    bound = MAX(bound, top->most);
    if (top == stack) {
      if (bound < too_much) verdict.status = WTA_APPROX_WITHIN;
      break;
    }
    top--;
  }
  fmpq_set_si(&verdict.bound, (slong)bound, 1UL << VALUE_BITS);
  for (size_t i = 0; i < p->variables; i++)
    fmpq_set_si(&verdict.u[i], top->box.middle[i], 1UL << PLACE_BITS);
  if (verdict.status != WTA_APPROX_WITHIN) try_simplest_point(&verdict, p, &top->box, eps);
  return verdict;
}

static struct verdict bound_on_samples(const struct staircase *stairs,
                                       const struct wta_target *target, const fmpq *eps,
                                       const struct wta_budget *budget) {
  struct verdict verdict = NO_VERDICT;
  g_auto(fmpq) error = RATIONAL(0);
  for (; verdict.boxes < target->samples->rows->len; verdict.boxes++) {
    if (wta_budget_spent(budget)) return verdict;
    const fmpq *point = table_row(target->samples, verdict.boxes)->point;
    target_to_cube(verdict.u, target, point);
    staircase_eval(&error, stairs, verdict.u);
    fmpq_sub(&error, &error, &point[target->variables]);
    fmpq_abs(&error, &error);
    if (fmpq_cmp(&error, eps) >= 0) {
      verdict.status = WTA_APPROX_EXCEEDED;
      return verdict;
    }
    if (fmpq_cmp(&error, &verdict.bound) > 0) fmpq_set(&verdict.bound, &error);
  }
  verdict.status = WTA_APPROX_WITHIN;
  return verdict;
}

struct verdict bound_error(const struct staircase *staircase, const struct wta_target *target,
                           const fmpq *eps, struct effort effort) {
  if (target->samples) return bound_on_samples(staircase, target, eps, effort.budget);
  struct prover prover;
  prover_init(&prover, staircase, target);
  const struct verdict verdict = bound_on_boxes(&prover, eps, effort);
  prover_clear(&prover);
  return verdict;
}

void verdict_clear(struct verdict *verdict) {
  fmpq_clear(&verdict->bound);
  for (size_t i = 0; i < WTA_MAX_VARIABLES; i++) fmpq_clear(&verdict->u[i]);
}
