/* What may be assumed of a plan's weights without loss. */
#include "check.h"

/* With finitely many inputs no sum need be zero, so a hidden gate can be complemented, which
 * negates every weight on it. */
static void check_polarity(struct checker *c, const struct plan *plan, const struct variable *v,
                           set *fixed) {
  REQUIRE(c, v->atom == SIGN, "polarity is about the sign of a weight");
  REQUIRE(c, c->statement.domain >= GRID, "a gate can be complemented on a finite input set only");
  REQUIRE(c, !plan->outputs[v->a], "an output cannot be complemented");
  REQUIRE(c, !has(*fixed, v->a), "the polarity of gate %ld is fixed already", v->a + 1);
  *fixed |= only(v->a);
}

static bool keeps_winners(const struct statement *s, set placed, const struct variable *v) {
  const bool by_index = s->ties == FIRST || s->ties == LAST;
  for (long i = v->a; i <= v->b; i++)
    if (has(placed, i) && (by_index || i == v->a || i == v->b)) return false;
  return v->atom == ORDER;
}

/* ORDER swaps two inputs. Under MIRROR each becomes min(a) + max(b) less the other. */
static bool keeps_table(struct checker *c, set placed, const struct variable *v) {
  const struct statement *s = &c->statement;
  mpq_t *image = scratch(c, s->inputs + 2), *centre = image + s->inputs, *most = centre + 1;
  for (long r = 0; r < s->rows.size; r++) {
    mpq_t *x = s->rows.at[r].x;
    if (r == 0 || mpq_cmp(x[v->a], *centre) < 0) mpq_set(*centre, x[v->a]);
    if (r == 0 || mpq_cmp(x[v->b], *most) > 0) mpq_set(*most, x[v->b]);
  }
  mpq_add(*centre, *centre, *most);
  for (long r = 0; r < s->rows.size; r++) {
    const struct row *row = &s->rows.at[r];
    for (long i = 0; i < s->inputs; i++) {
      mpq_set(image[i], row->x[i == v->a ? v->b : i == v->b ? v->a : i]);
      if (v->atom == MIRROR && (i == v->a || i == v->b)) mpq_sub(image[i], *centre, image[i]);
    }
    const struct row *other = find_row(s, image);
    const struct labels there = other ? other->labels : (struct labels){0};
    if (((row->labels.on ^ there.on) | (row->labels.off ^ there.off)) & placed) return false;
  }
  return true;
}

/* Of the circuits that these maps lead to, take one that maximizes n w1 + (n-1) w2 + ... + wn for
 * the weights of one gate. It meets all the inequalities at once. */
static void check_symmetry(struct checker *c, const struct plan *plan, const struct variable *v,
                           long *gate) {
  REQUIRE(c, v->atom == ORDER || v->atom == MIRROR, "a symmetry is about two weights on inputs");
  REQUIRE(c, *gate < 0 || *gate == v->gate, "all symmetries must be about the same gate");
  REQUIRE(c, v->a < v->b || (v->a == v->b && v->atom == MIRROR), "the lower input must come first");
  *gate = v->gate;
  REQUIRE(c,
          c->statement.domain == TABLE ? keeps_table(c, plan->placed, v)
                                       : keeps_winners(&c->statement, plan->placed, v),
          "the outputs of this case do not have this symmetry");
}

void assume_symmetries(struct checker *c, const struct plan *plan) {
  enum { POLARITY, SYMMETRY };
  static const char *const rules[] = {"polarity", "symmetry", NULL};
  set fixed = 0;
  long gate = -1;
  for (int rule = 0; (rule = take_one_of(c, rules)) >= 0; next_line(c)) {
    const int variable = declare_variable(c, plan);
    REQUIRE(c, variable, "expected an atom");
    if (rule == POLARITY) check_polarity(c, plan, &c->variables.at[variable - 1], &fixed);
    if (rule == SYMMETRY) check_symmetry(c, plan, &c->variables.at[variable - 1], &gate);
    make_true(c, variable);
  }
}
