/* The warp g of a soft winner-take-all gate: continuous, 0 up to 0, 1 from 1 on, and strictly
 * increasing between (Maass 2000, section 4).
 *
 * Circuits are evaluated exactly, so a warp must also be rational at rational arguments. Its text
 * is one of:
 *   a name                 linear, quadratic, cubic, smoothstep, hill, saturating
 *   a ratio of polynomials in one variable, such as "t^2 (3 - 2t)"
 *   breakpoints            joined by straight lines, such as "0:0, 1/2:1/4, 1:1"
 *
 * A warp that exists has been proved admissible. It never changes, so threads may share it. */
#pragma once

#include "model/base.h"

struct warp;

/* Fails with the reason why `text` is not a warp. The message does not give a place in a file. */
struct warp *warp_parse(const char *text, struct wta_error *error);
struct warp *warp_ref(struct warp *warp);
void warp_unref(struct warp *warp);

/* What warp_parse reads back as the same warp: printable ASCII without '"', '\' or '#'. */
const char *warp_text(const struct warp *warp);
/* Whether the text is a single word, which needs no quotes. */
bool warp_is_named(const struct warp *warp);

/* g(t), for any t. `value` and `t` may be the same. */
void warp_eval(fmpq *value, const struct warp *warp, const fmpq *t);
/* g((rank - n/2) / k): what a gate on n operands gives to one that is at least `rank` of them. */
void warp_at_rank(fmpq *value, const struct warp *warp, size_t rank, size_t n, size_t k);

typedef struct warp warp_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(warp_t, warp_unref)
