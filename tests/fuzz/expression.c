/* Any text as a function and as a warp. The two enclosures of a function must overlap, and a warp
 * must rise and read back. */
#include "approx/affine.h"
#include "model/interval.h"
#include "support/fuzzing.h"

static void check_enclosures(const struct expression *function) {
  struct interval *box = intervals_new(WTA_MAX_VARIABLES + 1), *range = &box[WTA_MAX_VARIABLES];
  arb_ptr middle = _arb_vec_init(WTA_MAX_VARIABLES), radius = _arb_vec_init(WTA_MAX_VARIABLES);
  for (slong i = 0; i < WTA_MAX_VARIABLES; i++) {
    fmpq_set_si(&box[i].low, i + 1, 8); /* within the ball, and off its middle */
    fmpq_set_si(&box[i].high, i + 1, 8);
    arb_set_d(&middle[i], (double)i / 8);
    arb_set_d(&radius[i], 0.125);
  }
  g_autoptr(affine_t) affine = affine_new(function);
  const struct form *form = affine_eval(affine, middle, radius);
  const struct step *culprit = NULL;
  if (expression_range(function, box, range, &culprit) == DEFINED) {
    arb_ptr whole = &middle[0], low = &middle[1], high = &middle[2];
    affine_range(whole, affine, form);
    arb_set_fmpq(low, &range->low, BALL_PRECISION);
    arb_set_fmpq(high, &range->high, BALL_PRECISION);
    g_assert_false(arb_lt(high, whole) || arb_gt(low, whole));
  }
  g_assert_true(culprit->start <= culprit->end && culprit->end <= strlen(function->text));
  _arb_vec_clear(middle, WTA_MAX_VARIABLES);
  _arb_vec_clear(radius, WTA_MAX_VARIABLES);
  intervals_free(box, WTA_MAX_VARIABLES + 1);
}

static void check_warp(const struct warp *warp) {
  g_autoptr(warp_t) again = warp_parse(warp_text(warp), NULL);
  g_assert_true(again && !strpbrk(warp_text(warp), "\"\\#\n"));
  g_auto(fmpq) before = RATIONAL(0), value = RATIONAL(0);
  for (size_t rank = 9; rank <= 16; rank++) {
    warp_at_rank(&value, again, rank, 16, 8);
    g_assert_true(fmpq_cmp(&before, &value) < 0);
    fmpq_swap(&before, &value);
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_autofree char *text = g_strndup((const char *)data, size);
  struct wta_error error = {0};
  g_autoptr(expression_t) function = expression_parse(text, &error);
  if (function)
    check_enclosures(function);
  else
    check_refusal(&error);
  g_autoptr(warp_t) warp = warp_parse(text, &error);
  if (warp)
    check_warp(warp);
  else
    check_refusal(&error);
  return 0;
}
