/* A gate on an even layer reads only gates. With integer weights, and each gate that has a negative
 * one complemented, it says that at least K of N half-spaces hold, counting each as often as its
 * weight. That is one k-WTA gate.
 *
 * The half-space is the gate read, if that is on an odd layer. Otherwise a k-WTA gate gives that
 * signal already, and the half-space copies it. A gate on an odd layer that is wanted for itself,
 * as an output or by a wire that skips a layer, is 1 of 1 half-space. */
#include "compile/methods.h"
#include "compile/shrink.h"
#include "compile/simplify.h"

struct pairing {
  struct plan *plan;
  const struct domain *domain;
  const size_t *layers;
  fmpq *off_bounds; /* by signal, once it has been complemented */
  bool *complemented;
};

/* Appends the half-space where `signal` has `value`. */
static struct halfspace *add_literal(const struct pairing *p, GArray *halfspaces, signal_id signal,
                                     bool value) {
  struct term alone = {RATIONAL(1), signal};
  const struct node copy = {.terms = &alone, .size = 1, .constant = RATIONAL(1)};
  const struct node *gate = p->layers[signal] % 2 ? signal_node(p->plan->source, signal) : &copy;
  if (value) return add_side(halfspaces, gate, &gate->constant, 1);
  if (!p->complemented[signal])
    p->plan->exceptional[signal] = !domain_off_bound(p->domain, gate, &p->off_bounds[signal]);
  p->complemented[signal] = true;
  return add_side(halfspaces, gate, &p->off_bounds[signal], -1);
}

/* Sets the weights on the literals, and returns through `slack` how much of them may fail. */
static void weigh_literals(const struct node *gate, fmpz *weights, fmpz *slack) {
  g_auto(fmpz) threshold = 0;
  fmpz_set(&threshold, &gate->constant.num);
  for (size_t t = 0; t < gate->size; t++) {
    fmpz_abs(&weights[t], &gate->terms[t].weight.num);
    if (fmpq_sgn(&gate->terms[t].weight) < 0) fmpz_add(&threshold, &threshold, &weights[t]);
  }
  shrink(weights, gate->size, &threshold);
  _fmpz_vec_sum(slack, weights, (slong)gate->size);
  fmpz_sub(slack, slack, &threshold);
}

static bool plan_even(const struct pairing *p, const struct node *gate, struct wta_error *error) {
  fmpz *weights = _fmpz_vec_init(gate->size);
  g_auto(fmpz) slack = 0, operands = 0;
  weigh_literals(gate, weights, &slack);
  _fmpz_vec_sum(&operands, weights, (slong)gate->size);
  fmpz_add_ui(&operands, &operands, 1);
  size_t sums = p->plan->sums;
  bool fits = in_time(p->plan->budget, error) && count_sums(&sums, &operands, error);

  g_autoptr(GArray) halfspaces = halfspaces_new();
  for (size_t t = 0; fits && t < gate->size; t++) {
    if (fmpz_is_zero(&weights[t])) continue;
    const struct term *term = &gate->terms[t];
    add_literal(p, halfspaces, term->signal, fmpq_sgn(&term->weight) > 0)->copies =
        fmpz_get_ui(&weights[t]);
    fits = in_time(p->plan->budget, error);
  }
  _fmpz_vec_clear(weights, gate->size);
  return fits && plan_count(p->plan, halfspaces, fmpz_get_ui(&slack), gate->signal, error);
}

static bool plan_odd(const struct pairing *p, signal_id signal, struct wta_error *error) {
  g_autoptr(GArray) halfspaces = halfspaces_new();
  add_literal(p, halfspaces, signal, true);
  return plan_count(p->plan, halfspaces, 0, signal, error);
}

bool plan_pairs(struct plan *plan, const struct domain *domain, struct wta_error *error) {
  g_autofree size_t *layers = live_layers(plan->source);
  const size_t signals = plan->source->signals;
  g_autofree bool *complemented = g_new0(bool, signals);
  const struct pairing p = {plan, domain, layers, _fmpq_vec_init(signals), complemented};
  bool going = true;
  for (size_t v = plan->source->node_count; going && v-- > 0;) {
    const struct node *gate = &plan->source->nodes[v];
    if (!plan->wanted[gate->signal]) continue;
    going =
        layers[gate->signal] % 2 ? plan_odd(&p, gate->signal, error) : plan_even(&p, gate, error);
  }
  _fmpq_vec_clear(p.off_bounds, signals);
  return going;
}
