#include "approx/target.h"

#include "model/number.h"

#include <math.h>

static struct wta_target *target_new(size_t variables) {
  struct wta_target *target = g_new0(struct wta_target, 1);
  target->variables = variables;
  for (size_t i = 0; i < WTA_MAX_VARIABLES; i++) {
    target->low[i] = RATIONAL(0);
    target->width[i] = RATIONAL(1);
  }
  return target;
}

void wta_target_free(struct wta_target *target) {
  if (!target) return;
  for (size_t i = 0; i < WTA_MAX_VARIABLES; i++) {
    fmpq_clear(&target->low[i]);
    fmpq_clear(&target->width[i]);
  }
  expression_free(target->function);
  g_free(target->doubt);
  g_free(target);
}

char *target_describe_place(const struct wta_target *target, const double *z) {
  GString *place = g_string_new(NULL);
  for (size_t i = 0; i < target->variables; i++)
    g_string_append_printf(place, "%sz%zu = %.6g", i ? ", " : "", i + 1, z[i]);
  return g_string_free(place, false);
}

static bool read_range(fmpq *low, fmpq *width, const char *text, struct wta_error *error) {
  g_auto(GStrv) ends = g_strsplit(text, ":", 3);
  if (g_strv_length(ends) != 2)
    return REFUSE(error, "'%.40s' is not a range; write one for each variable, as in 0:1,-1/2:3",
                  text);
  if (!number_parse(ends[0], low, error) || !number_parse(ends[1], width, error)) return false;
  fmpq_sub(width, width, low);
  return fmpq_sgn(width) > 0 ||
         REFUSE(error, "in '%.40s' the first end must be below the second", text);
}

static bool read_domain(struct wta_target *target, const char *text, struct wta_error *error) {
  g_auto(GStrv) ranges = g_strsplit(text, ",", -1);
  const size_t count = g_strv_length(ranges);
  if (count > WTA_MAX_VARIABLES)
    return REFUSE(error, "it has %zu ranges; the limit is %d", count, WTA_MAX_VARIABLES);
  if (count != 1 && count < target->variables)
    return REFUSE(error, "it has %zu ranges, but the function %zu variables", count,
                  target->variables);
  target->variables = MAX(target->variables, count);
  for (size_t i = 0; i < target->variables; i++)
    if (!read_range(&target->low[i], &target->width[i], ranges[count == 1 ? 0 : i], error))
      return false;
  return true;
}

struct wta_target *wta_target_parse(const char *function, const char *domain,
                                    const struct wta_budget *budget, struct wta_error *error) {
  g_autoptr(wta_target) target = target_new(1);
  target->function = expression_parse(function, error);
  if (!target->function) {
    error_prefix(error, "the function: ");
    return NULL;
  }
  target->variables = MAX(target->function->variables, 1);
  for (size_t s = 0; s < target->function->size; s++) {
    const struct step *step = &target->function->steps[s];
    if (step->operation == OP_VARIABLE) target->varies[step->integer] = true;
  }
  if (domain && !read_domain(target, domain, error)) {
    error_prefix(error, "the domain: ");
    return NULL;
  }
  return target_check_domain(target, budget, error) ? g_steal_pointer(&target) : NULL;
}

static bool check_samples(const struct wta_table *samples, struct wta_error *error) {
  if (samples->inputs < 2 || samples->inputs > WTA_MAX_VARIABLES + 1)
    return REFUSE(error, "samples need 2 to %d columns, the variables and then the value, not %zu",
                  WTA_MAX_VARIABLES + 1, samples->inputs);
  for (size_t r = 0; r < samples->rows->len; r++) {
    const struct row *row = table_row(samples, r);
    const fmpq *value = &row->point[samples->inputs - 1];
    if (fmpq_cmp_si(value, 0) < 0 || fmpq_cmp_si(value, 1) > 0)
      return REFUSE(error,
                    "line %zu: the value %.10g in the last column is outside [0, 1]; rescale it",
                    row->origin, fmpq_get_d(value));
  }
  return samples->rows->len || REFUSE(error, "there are no samples");
}

struct wta_target *wta_target_from_samples(const struct wta_table *samples,
                                           struct wta_error *error) {
  if (!check_samples(samples, error)) return NULL;
  struct wta_target *target = target_new(samples->inputs - 1);
  target->samples = samples;
  for (size_t i = 0; i < target->variables; i++) {
    const fmpq *least = &table_row(samples, 0)->point[i], *most = least;
    for (size_t r = 1; r < samples->rows->len; r++) {
      const fmpq *z = &table_row(samples, r)->point[i];
      if (fmpq_cmp(z, least) < 0) least = z;
      if (fmpq_cmp(z, most) > 0) most = z;
    }
    target->varies[i] = least != most;
    fmpq_set(&target->low[i], least);
    if (target->varies[i]) fmpq_sub(&target->width[i], most, least);
  }
  return target;
}

/* The first column in which two rows differ, or the last. */
static size_t first_difference(const struct row *a, const struct row *b) {
  size_t i = 0;
  while (i + 1 < a->inputs && fmpq_equal(&a->point[i], &b->point[i])) i++;
  return i;
}

static int by_point_and_value(const void *left, const void *right) {
  const struct row *a = *(const struct row *const *)left, *b = *(const struct row *const *)right;
  const size_t i = first_difference(a, b);
  return fmpq_cmp(&a->point[i], &b->point[i]);
}

bool target_check_repeats(const struct wta_target *target, const fmpq *eps,
                          struct wta_error *error) {
  if (!target->samples) return true;
  const size_t count = target->samples->rows->len, value = target->variables;
  g_autofree const struct row **rows =
      g_memdup2(target->samples->rows->pdata, count * sizeof *rows);
  qsort((void *)rows, count, sizeof *rows, by_point_and_value);
  g_auto(fmpq) half = RATIONAL(0);
  for (size_t r = 1, least = 0; r < count; r++) {
    if (first_difference(rows[least], rows[r]) < value) least = r;
    fmpq_sub(&half, &rows[r]->point[value], &rows[least]->point[value]);
    fmpq_div_2exp(&half, &half, 1);
    if (fmpq_cmp(&half, eps) >= 0)
      return REFUSE(error,
                    "the samples on lines %zu and %zu have the same point, and no value is within "
                    "eps of both; raise eps above %.10g",
                    rows[least]->origin, rows[r]->origin, fmpq_get_d(&half));
  }
  return true;
}

void target_to_cube(fmpq *u, const struct wta_target *target, const fmpq *z) {
  for (size_t i = 0; i < target->variables; i++) {
    fmpq_sub(&u[i], &z[i], &target->low[i]);
    fmpq_div(&u[i], &u[i], &target->width[i]);
  }
}

void target_from_cube(fmpq *z, const struct wta_target *target, const fmpq *u) {
  for (size_t i = 0; i < target->variables; i++) {
    fmpq_mul(&z[i], &u[i], &target->width[i]);
    fmpq_add(&z[i], &z[i], &target->low[i]);
  }
}

GArray *target_samples(const struct wta_target *target) {
  GArray *samples = g_array_new(false, false, sizeof(struct sample));
  fmpq *u = _fmpq_vec_init(target->variables);
  for (size_t r = 0; r < target->samples->rows->len; r++) {
    const fmpq *point = table_row(target->samples, r)->point;
    struct sample sample = {.value = fmpq_get_d(&point[target->variables])};
    target_to_cube(u, target, point);
    for (size_t i = 0; i < target->variables; i++) sample.u[i] = fmpq_get_d(&u[i]);
    g_array_append_val(samples, sample);
  }
  _fmpq_vec_clear(u, target->variables);
  return samples;
}

void probe_init(struct probe *probe, const struct wta_target *target) {
  const slong m = (slong)target->variables;
  *probe = (struct probe){target,           target->function ? affine_new(target->function) : NULL,
                          _arb_vec_init(m), _arb_vec_init(m),
                          _arb_vec_init(m), _arb_vec_init(m)};
  for (slong i = 0; i < m; i++) {
    arb_set_fmpq(&probe->low[i], &target->low[i], BALL_PRECISION);
    arb_set_fmpq(&probe->width[i], &target->width[i], BALL_PRECISION);
  }
}

void probe_clear(struct probe *probe) {
  arb_ptr vectors[] = {probe->low, probe->width, probe->middle, probe->radius};
  for (size_t v = 0; v < G_N_ELEMENTS(vectors); v++)
    _arb_vec_clear(vectors[v], (slong)probe->target->variables);
  affine_free(probe->affine);
}

const struct form *probe_box(struct probe *probe, const slong *middle, const slong *radius,
                             slong bits) {
  for (size_t i = 0; i < probe->target->variables; i++) {
    arb_mul_si(&probe->radius[i], &probe->width[i], radius[i], BALL_PRECISION);
    arb_mul_2exp_si(&probe->radius[i], &probe->radius[i], -bits);
    arb_mul_si(&probe->middle[i], &probe->width[i], middle[i], BALL_PRECISION);
    arb_mul_2exp_si(&probe->middle[i], &probe->middle[i], -bits);
    arb_add(&probe->middle[i], &probe->middle[i], &probe->low[i], BALL_PRECISION);
  }
  return affine_eval(probe->affine, probe->middle, probe->radius);
}

void probe_sample(struct probe *probe, struct sample *sample) {
  enum { BITS = 60 };
  slong middle[WTA_MAX_VARIABLES] = {0}, radius[WTA_MAX_VARIABLES] = {0};
  for (size_t i = 0; i < probe->target->variables; i++)
    middle[i] = (slong)ldexp(sample->u[i], BITS);
  sample->value = fmin(fmax(ball_middle(probe_box(probe, middle, radius, BITS)->centre), 0), 1);
}
