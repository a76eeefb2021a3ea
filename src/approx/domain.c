/* Looks for a point where the function is undefined or leaves [0, 1].
 *
 * Both searches split the boxes that are still in question, and try the simplest rational point of
 * each, since that is where a denominator usually vanishes. Neither need end: a function may touch
 * 1, or the edge of a square root's domain, along a whole curve. So each stops after a fixed number
 * of boxes. An error bound needs the function to be defined, so if that is still in question, the
 * target is left with a `doubt`. The bound does not rely on the range. */
#include "approx/target.h"
#include "model/interval.h"
#include "model/number.h"

#include <math.h>

enum { BOXES_FOR_DEFINEDNESS = 40000, BOXES_FOR_RANGE = 4000, MOST_SPLITS = 64 /* of one side */ };

struct region {
  struct interval *sides;
  int splits[WTA_MAX_VARIABLES];
  double urgency;
};

struct search {
  struct wta_target *target;
  struct probe probe;
  GSequence *queue; /* of regions, the most urgent first */
  struct interval *range;
  const struct step *culprit;      /* in the last region that was doubtful */
  double place[WTA_MAX_VARIABLES]; /* a corner of that region */
};

static char *text_of(const struct expression *function, const struct step *step) {
  return g_strndup(function->text + step->start, MIN(step->end - step->start, 100));
}

bool target_check_point(const struct wta_target *target, const fmpq *z, struct wta_error *error) {
  struct interval point[WTA_MAX_VARIABLES], *value = intervals_new(1);
  for (size_t i = 0; i < target->variables; i++) point[i] = (struct interval){z[i], z[i]};
  const struct step *culprit = NULL;
  const enum definedness found = expression_range(target->function, point, value, &culprit);
  const bool above = fmpq_cmp_si(&value->low, 1) > 0, below = fmpq_cmp_si(&value->high, 0) < 0;
  if (above) fmpq_sub_si(&value->low, &value->low, 1);
  const double excess = fabs(fmpq_get_d(above ? &value->low : &value->high));
  intervals_free(value, 1);
  if (found != UNDEFINED && !above && !below) return true;

  g_autoptr(GString) place = g_string_new(NULL);
  for (size_t i = 0; i < target->variables; i++) {
    g_string_append_printf(place, "%sz%zu = ", i ? ", " : "", i + 1);
    number_append(place, &z[i]);
  }
  g_autofree char *part = text_of(target->function, culprit);
  if (found == UNDEFINED)
    return REFUSE(error, "the function is undefined at %s, where '%s' has no value", place->str,
                  part);
  return REFUSE(error, "the function is %s at %s, by %.4g; scale it into [0, 1]",
                above ? "above 1" : "below 0", place->str, excess);
}

static void region_free(void *data) {
  struct region *region = data;
  intervals_free(region->sides, WTA_MAX_VARIABLES);
  g_free(region);
}

/* How badly a region needs splitting; 0 if it is settled. */
typedef double urgency_function(struct search *search, const struct region *region);

static const struct form *form_on(struct probe *probe, const struct region *region) {
  for (size_t i = 0; i < probe->target->variables; i++) {
    arb_ptr middle = &probe->middle[i], radius = &probe->radius[i];
    arb_set_fmpq(middle, &region->sides[i].low, BALL_PRECISION);
    arb_set_fmpq(radius, &region->sides[i].high, BALL_PRECISION);
    arb_sub(radius, radius, middle, BALL_PRECISION);
    arb_mul_2exp_si(radius, radius, -1);
    arb_add(middle, middle, radius, BALL_PRECISION);
  }
  return affine_eval(probe->affine, probe->middle, probe->radius);
}

/* Exact intervals reach right up to an edge. Where they give up, affine forms take over, which hold
 * huge values and let terms cancel. */
static double may_be_undefined(struct search *search, const struct region *region) {
  const struct step *culprit = NULL;
  if (expression_range(search->target->function, region->sides, search->range, &culprit) == DEFINED)
    return 0;
  form_on(&search->probe, region);
  if (affine_shows_defined(search->probe.affine, culprit)) return 0;
  search->culprit = culprit;
  for (size_t i = 0; i < WTA_MAX_VARIABLES; i++)
    search->place[i] = fmpq_get_d(&region->sides[i].low);
  int splits = 0;
  for (size_t i = 0; i < WTA_MAX_VARIABLES; i++) splits += region->splits[i];
  return 1.0 / (1 + splits);
}

static double may_leave_range(struct search *search, const struct region *region) {
  const struct step *culprit = NULL;
  double excess = INFINITY;
  if (expression_range(search->target->function, region->sides, search->range, &culprit) == DEFINED)
    excess = fmax(-fmpq_get_d(&search->range->low), fmpq_get_d(&search->range->high) - 1);
  if (excess <= 0) return 0;
  arb_t ball;
  arb_init(ball);
  affine_range(ball, search->probe.affine, form_on(&search->probe, region));
  excess = fmin(excess, fabs(ball_middle(ball) - 0.5) + mag_get_d(arb_radref(ball)) - 0.5);
  arb_clear(ball);
  return excess > 1e-14 ? excess : 0;
}

static int by_urgency(const void *left, const void *right, G_GNUC_UNUSED void *data) {
  const struct region *a = left, *b = right;
  return (a->urgency < b->urgency) - (a->urgency > b->urgency);
}

/* Queues the part of `parent` that has `side` along `axis`, unless it is settled. */
static void enqueue(struct search *search, urgency_function *urgency, const struct region *parent,
                    size_t axis, struct interval side) {
  struct region *region = g_memdup2(parent, sizeof *parent);
  region->sides = intervals_new(WTA_MAX_VARIABLES);
  region->splits[axis]++;
  for (size_t i = 0; i < search->target->variables; i++) {
    const struct interval *from = i == axis ? &side : &parent->sides[i];
    fmpq_set(&region->sides[i].low, &from->low);
    fmpq_set(&region->sides[i].high, &from->high);
  }
  region->urgency = urgency(search, region);
  if (region->urgency > 0)
    g_sequence_insert_sorted(search->queue, region, by_urgency, NULL);
  else
    region_free(region);
}

static bool check_simplest_point(const struct wta_target *target, const struct region *region,
                                 struct wta_error *error) {
  fmpq *z = _fmpq_vec_init(target->variables);
  for (size_t i = 0; i < target->variables; i++)
    fmpq_simplest_between(&z[i], &region->sides[i].low, &region->sides[i].high);
  const bool fine = target_check_point(target, z, error);
  _fmpq_vec_clear(z, target->variables);
  return fine;
}

/* False if the region is too small to split. */
static bool split(struct search *search, urgency_function *urgency, const struct region *region) {
  size_t axis = 0;
  for (size_t i = 1; i < search->target->variables; i++)
    if (search->target->varies[i] &&
        (!search->target->varies[axis] || region->splits[i] < region->splits[axis]))
      axis = i;
  if (region->splits[axis] >= MOST_SPLITS) return false;
  const struct interval *side = &region->sides[axis];
  g_auto(fmpq) middle = RATIONAL(0);
  fmpq_add(&middle, &side->low, &side->high);
  fmpq_div_2exp(&middle, &middle, 1);
  enqueue(search, urgency, region, axis, (struct interval){side->low, middle});
  enqueue(search, urgency, region, axis, (struct interval){middle, side->high});
  return true;
}

/* Sets `settled` to whether no region is left in question. */
static bool explore(struct search *search, urgency_function *urgency, const struct region *domain,
                    int most_boxes, bool *settled, const struct wta_budget *budget,
                    struct wta_error *error) {
  g_autoptr(GSequence) queue = search->queue = g_sequence_new(region_free);
  enqueue(search, urgency, domain, 0, domain->sides[0]);
  *settled = true;
  for (int boxes = 0; boxes < most_boxes && !g_sequence_is_empty(queue); boxes++) {
    if (wta_budget_spent(budget)) {
      error_set(error, WTA_ERROR_STOPPED, "time ran out while checking the function's domain");
      return false;
    }
    GSequenceIter *first = g_sequence_get_begin_iter(queue);
    if (!check_simplest_point(search->target, g_sequence_get(first), error)) return false;
    *settled &= split(search, urgency, g_sequence_get(first));
    g_sequence_remove(first);
  }
  *settled &= g_sequence_is_empty(queue);
  return true;
}

static bool check_corners(const struct wta_target *target, const struct interval *sides,
                          struct wta_error *error) {
  for (unsigned corner = 0; corner < 1U << target->variables; corner++) {
    fmpq z[WTA_MAX_VARIABLES];
    for (size_t i = 0; i < target->variables; i++)
      z[i] = corner >> i & 1 ? sides[i].high : sides[i].low;
    if (!target_check_point(target, z, error)) return false;
  }
  return true;
}

static char *describe_doubt(const struct search *search) {
  const enum operation operation = search->culprit->operation;
  g_autofree char *part = text_of(search->target->function, search->culprit);
  g_autofree char *place = target_describe_place(search->target, search->place);
  const char *cure = operation == OP_POWER  ? "; if it is, put max(0, ...) under the root or power"
                     : operation == OP_ASIN ? "; if it is, put its argument in max(-1, min(1, ...))"
                                            : "";
  return g_strdup_printf("'%s' could not be proved defined near %s%s", part, place, cure);
}

bool target_check_domain(struct wta_target *target, const struct wta_budget *budget,
                         struct wta_error *error) {
  const struct region domain = {.sides = intervals_new(WTA_MAX_VARIABLES)};
  for (size_t i = 0; i < target->variables; i++) {
    fmpq_set(&domain.sides[i].low, &target->low[i]);
    fmpq_add(&domain.sides[i].high, &target->low[i], &target->width[i]);
  }
  struct search search = {.target = target, .range = intervals_new(1)};
  probe_init(&search.probe, target);
  bool defined = true, in_range = true;
  const bool fine =
      check_corners(target, domain.sides, error) &&
      explore(&search, may_be_undefined, &domain, BOXES_FOR_DEFINEDNESS, &defined, budget, error) &&
      explore(&search, may_leave_range, &domain, BOXES_FOR_RANGE, &in_range, budget, error);
  if (!defined) target->doubt = describe_doubt(&search);
  probe_clear(&search.probe);
  intervals_free(search.range, 1);
  intervals_free(domain.sides, WTA_MAX_VARIABLES);
  return fine;
}
