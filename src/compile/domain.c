#include "compile/domain.h"

static void span_points(struct domain *domain, const struct wta_table *points) {
  for (size_t r = 0; r < points->rows->len; r++) {
    for (size_t i = 0; i < domain->inputs; i++) {
      const fmpq *value = &table_row(points, r)->point[i];
      if (!r || fmpq_cmp(value, &domain->least[i]) < 0) fmpq_set(&domain->least[i], value);
      if (!r || fmpq_cmp(value, &domain->greatest[i]) > 0) fmpq_set(&domain->greatest[i], value);
      domain->integral &= fmpz_is_one(&value->den);
      domain->boolean &= fmpq_is_zero(value) || fmpq_is_one(value);
    }
  }
}

struct domain *domain_new(const struct wta_input_set *set, size_t inputs) {
  struct domain *domain = g_new(struct domain, 1);
  *domain = (struct domain){
      .set = *set,
      .inputs = inputs,
      .integral = set->kind != WTA_REALS && set->kind != WTA_BOX,
      .boolean = set->kind == WTA_POINTS || (set->kind == WTA_GRID && set->values <= 2),
  };
  if (set->kind == WTA_REALS || set->kind == WTA_INTEGERS) return domain;
  domain->least = _fmpq_vec_init(inputs);
  domain->greatest = _fmpq_vec_init(inputs);
  if (set->kind == WTA_POINTS)
    span_points(domain, set->points);
  else
    for (size_t i = 0; i < inputs; i++)
      fmpq_set_ui(&domain->greatest[i], set->kind == WTA_BOX ? 1 : set->values - 1, 1);
  return domain;
}

void domain_free(struct domain *domain) {
  if (domain->least) {
    _fmpq_vec_clear(domain->least, domain->inputs);
    _fmpq_vec_clear(domain->greatest, domain->inputs);
  }
  g_free(domain);
}

size_t input_terms(const struct node *gate, size_t inputs) {
  size_t count = 0;
  while (count < gate->size && gate->terms[count].signal < inputs) count++;
  return count;
}

static void make_primitive(struct term *terms, size_t size, fmpq *constant) {
  g_auto(fmpq) content = RATIONAL(0);
  for (size_t t = 0; t < size; t++) fmpq_gcd(&content, &content, &terms[t].weight);
  if (fmpq_is_zero(&content) || fmpq_is_one(&content)) return;
  for (size_t t = 0; t < size; t++) fmpq_div(&terms[t].weight, &terms[t].weight, &content);
  fmpq_div(constant, constant, &content);
}

static bool has_integer_sum(const struct domain *domain, const struct node *gate) {
  return domain->integral || !input_terms(gate, domain->inputs);
}

void domain_normalize(const struct domain *domain, struct node *gate) {
  fmpq *threshold = &gate->constant;
  make_primitive(gate->terms, gate->size, threshold);
  if (!has_integer_sum(domain, gate)) return;
  fmpz_cdiv_q(&threshold->num, &threshold->num, &threshold->den);
  fmpz_one(&threshold->den);
}

bool domain_is_constant(const struct domain *domain, const struct node *gate, bool *value) {
  if (!domain->least && input_terms(gate, domain->inputs)) return false;
  g_auto(fmpq) least = RATIONAL(0), greatest = RATIONAL(0);
  for (size_t t = 0; t < gate->size; t++) {
    const fmpq *weight = &gate->terms[t].weight;
    const signal_id signal = gate->terms[t].signal;
    fmpq *at_top = fmpq_sgn(weight) > 0 ? &greatest : &least;
    fmpq *at_bottom = at_top == &least ? &greatest : &least;
    if (domain->least && signal < domain->inputs) {
      fmpq_addmul(at_top, weight, &domain->greatest[signal]);
      fmpq_addmul(at_bottom, weight, &domain->least[signal]);
    } else {
      fmpq_add(at_top, at_top, weight);
    }
  }
  *value = fmpq_cmp(&least, &gate->constant) >= 0;
  return *value || fmpq_cmp(&greatest, &gate->constant) < 0;
}

/* Lowers `gap` to the least distance from the threshold down to a sum at one of the points. */
static void narrow_gap(const struct domain *domain, const struct node *gate, const fmpq *threshold,
                       fmpq *gap) {
  struct node on_inputs = *gate;
  on_inputs.size = input_terms(gate, domain->inputs);
  g_auto(fmpq) distance = RATIONAL(0);
  for (size_t r = 0; r < domain->set.points->rows->len; r++) {
    node_sum(&distance, &on_inputs, table_row(domain->set.points, r)->point);
    fmpq_sub(&distance, threshold, &distance);
    if (on_inputs.size < gate->size) { /* the gates that it reads add some integer */
      fmpz_mod(&distance.num, &distance.num, &distance.den);
      fmpq_canonicalise(&distance);
    }
    if (fmpq_sgn(&distance) > 0 && fmpq_cmp(&distance, gap) < 0) fmpq_set(gap, &distance);
  }
}

bool domain_off_bound(const struct domain *domain, const struct node *gate, fmpq *bound) {
  if (has_integer_sum(domain, gate)) {
    fmpq_sub_si(bound, &gate->constant, 1);
    return true;
  }
  fmpq_set(bound, &gate->constant);
  if (domain->set.kind != WTA_POINTS) return false;
  /* Anywhere in the gap will do. The simplest fraction keeps the weights small. */
  g_auto(fmpq) gap = RATIONAL(1), from = RATIONAL(0), to = RATIONAL(0);
  narrow_gap(domain, gate, bound, &gap);
  fmpq_sub(&from, bound, &gap);
  fmpq_div_2exp(&gap, &gap, 1);
  fmpq_sub(&to, bound, &gap);
  fmpq_simplest_between(bound, &from, &to);
  return true;
}
