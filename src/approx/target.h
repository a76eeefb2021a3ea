/* The function to approximate, on its box. Fitting and proving both work in the unit cube, whose
 * point u stands for z = low + width * u. */
#pragma once

#include "approx/affine.h"
#include "model/table.h"
#include "wta/approx.h"

struct wta_target {
  size_t variables;
  fmpq low[WTA_MAX_VARIABLES], width[WTA_MAX_VARIABLES]; /* each width is positive */
  bool varies[WTA_MAX_VARIABLES]; /* whether the function may depend on the variable */
  struct expression *function;    /* NULL if there are samples instead */
  char *doubt; /* why the function is not proved defined on the whole domain; NULL if it is */
  const struct wta_table *samples;
};

/* Between z and u. The two arrays may be the same. */
void target_to_cube(fmpq *u, const struct wta_target *target, const fmpq *z);
void target_from_cube(fmpq *z, const struct wta_target *target, const fmpq *u);

/* The point z in words, rounded. */
char *target_describe_place(const struct wta_target *target, const double *z);

/* Fails if the function is provably undefined or outside [0, 1] at the point z. */
bool target_check_point(const struct wta_target *target, const fmpq *z, struct wta_error *error);
/* Searches the domain for such a point, and sets `doubt`. */
bool target_check_domain(struct wta_target *target, const struct wta_budget *budget,
                         struct wta_error *error);

/* Fails if two samples at one point are too far apart for any value to be within eps of both. */
bool target_check_repeats(const struct wta_target *target, const fmpq *eps,
                          struct wta_error *error);

/* A value in floating point, to guide a fit or to plot. */
struct sample {
  double u[WTA_MAX_VARIABLES];
  double value;
};

/* A new array of the target's own samples. */
GArray *target_samples(const struct wta_target *target);

/* Evaluates the target's function on boxes within the unit cube. */
struct probe {
  const struct wta_target *target;
  struct affine *affine;
  arb_ptr low, width, middle, radius;
};

void probe_init(struct probe *probe, const struct wta_target *target);
void probe_clear(struct probe *probe);
/* On the box whose middle and radius are the given numbers times 2^-bits. */
const struct form *probe_box(struct probe *probe, const slong *middle, const slong *radius,
                             slong bits);
/* Sets the sample's value from its point. */
void probe_sample(struct probe *probe, struct sample *sample);

typedef struct probe probe_t;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(probe_t, probe_clear)
typedef struct wta_target wta_target;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wta_target, wta_target_free)
