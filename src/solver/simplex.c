#include "solver/simplex.h"

#define NONE UINT32_MAX

/* real + tiny * d */
struct quantity {
  fmpq real, tiny;
};

struct bound {
  struct quantity value;
  uint32_t form, replaced; /* the bound that was in force before */
  enum bound_kind kind;
  int reason;
};

struct form {
  const struct addend *terms;
  size_t size;
  uint32_t bounds[2]; /* places on the stack, by kind */
};

struct entry {
  fmpq factor;
  uint32_t column;
};

/* Nonzero entries, by increasing column. */
struct row {
  struct entry *entries;
  size_t size;
};

struct unknown {
  struct quantity value;
  struct row row;
  struct addend alone; /* the one term of its own form */
  GArray *forms;       /* the others that contain it, or NULL */
};

struct simplex {
  size_t size;
  struct unknown *unknowns;
  uint32_t *columns; /* their forms */
  GArray *forms, *bounds;
  GArray *suspects;     /* a bit for each form; one whose bit is clear keeps its bounds */
  size_t first_suspect; /* no earlier word has a bit set */
  fmpq *dense;          /* a row being summed; otherwise zero */
  struct quantity value;
};

static struct quantity quantity_zero(void) { return (struct quantity){RATIONAL(0), RATIONAL(0)}; }

static void quantity_clear(struct quantity *quantity) {
  fmpq_clear(&quantity->real);
  fmpq_clear(&quantity->tiny);
}

static void add_product(fmpq *sum, const fmpq *a, const fmpq *b) {
  if (fmpq_is_zero(a)) return;
  if (a->den == 1 && b->den == 1 && sum->den == 1)
    fmpz_addmul(&sum->num, &a->num, &b->num);
  else
    fmpq_addmul(sum, a, b);
}

static void quantity_add(struct quantity *sum, const struct quantity *term, const fmpq *factor) {
  add_product(&sum->real, &term->real, factor);
  add_product(&sum->tiny, &term->tiny, factor);
}

static void quantity_subtract(struct quantity *result, const struct quantity *a,
                              const struct quantity *b) {
  fmpq_sub(&result->real, &a->real, &b->real);
  fmpq_sub(&result->tiny, &a->tiny, &b->tiny);
}

/* Positive if `value` is on the allowed side of the bound, and zero if it is on the bound. */
static int room(const struct quantity *value, const struct bound *bound) {
  int order = fmpq_cmp(&value->real, &bound->value.real);
  if (!order) order = fmpq_cmp(&value->tiny, &bound->value.tiny);
  return bound->kind == BOUND_LOWER ? order : -order;
}

static struct form *form_at(const struct simplex *simplex, uint32_t form) {
  return &g_array_index(simplex->forms, struct form, form);
}

/* The bound in force, or NULL. */
static const struct bound *bound_on(const struct simplex *simplex, uint32_t form,
                                    enum bound_kind kind) {
  const uint32_t place = form_at(simplex, form)->bounds[kind];
  return place == NONE ? NULL : &g_array_index(simplex->bounds, struct bound, place);
}

/* Valid until the next call. */
static const struct quantity *value_of(struct simplex *simplex, uint32_t id) {
  const struct form *form = form_at(simplex, id);
  fmpq_zero(&simplex->value.real);
  fmpq_zero(&simplex->value.tiny);
  for (size_t t = 0; t < form->size; t++)
    quantity_add(&simplex->value, &simplex->unknowns[form->terms[t].of].value,
                 &(fmpq){form->terms[t].weight, 1});
  return &simplex->value;
}

static void row_clear(struct row *row) {
  for (size_t e = 0; e < row->size; e++) fmpq_clear(&row->entries[e].factor);
  g_free(row->entries);
}

static int by_column(const void *left, const void *right) {
  const struct entry *a = left, *b = right;
  return (a->column > b->column) - (a->column < b->column);
}

static struct entry *row_find(const struct row *row, uint32_t column) {
  return bsearch(&(struct entry){.column = column}, row->entries, row->size, sizeof(struct entry),
                 by_column);
}

/* row += factor * other */
static void row_add(struct row *row, const struct row *other, const fmpq *factor) {
  struct row sum = {g_new(struct entry, row->size + other->size), 0};
  for (size_t a = 0, b = 0; a < row->size || b < other->size;) {
    const uint32_t own = a < row->size ? row->entries[a].column : NONE;
    const uint32_t added = b < other->size ? other->entries[b].column : NONE;
    struct entry entry = own <= added ? row->entries[a++] : (struct entry){RATIONAL(0), added};
    if (added <= own) add_product(&entry.factor, &other->entries[b++].factor, factor);
    if (!fmpq_is_zero(&entry.factor)) sum.entries[sum.size++] = entry;
  }
  g_free(row->entries);
  *row = sum;
}

static struct row row_of(struct simplex *simplex, const struct form *form) {
  size_t most = 0;
  for (size_t t = 0; t < form->size; t++) {
    const struct row *part = &simplex->unknowns[form->terms[t].of].row;
    for (size_t e = 0; e < part->size; e++)
      add_product(&simplex->dense[part->entries[e].column], &part->entries[e].factor,
                  &(fmpq){form->terms[t].weight, 1});
    most += part->size;
  }
  struct row row = {g_new(struct entry, MIN(most, simplex->size)), 0};
  for (uint32_t column = 0; column < simplex->size; column++) {
    if (fmpq_is_zero(&simplex->dense[column])) continue;
    row.entries[row.size++] = (struct entry){simplex->dense[column], column};
    fmpq_init(&simplex->dense[column]);
  }
  return row;
}

static void suspect(struct simplex *simplex, uint32_t form) {
  g_array_index(simplex->suspects, uint64_t, form / 64) |= UINT64_C(1) << form % 64;
  simplex->first_suspect = MIN(simplex->first_suspect, form / 64);
}

static uint32_t append_form(struct simplex *simplex, const struct addend *terms, size_t size) {
  const struct form form = {terms, size, {NONE, NONE}};
  g_array_append_val(simplex->forms, form);
  g_array_set_size(simplex->suspects, simplex->forms->len / 64 + 1);
  return simplex->forms->len - 1;
}

struct simplex *simplex_new(size_t unknowns) {
  struct simplex *simplex = g_new(struct simplex, 1);
  *simplex = (struct simplex){
      .size = unknowns,
      .unknowns = g_new(struct unknown, unknowns),
      .columns = g_new(uint32_t, unknowns),
      .forms = g_array_new(false, false, sizeof(struct form)),
      .bounds = g_array_new(false, false, sizeof(struct bound)),
      .suspects = g_array_new(false, true, sizeof(uint64_t)),
      .dense = _fmpq_vec_init(unknowns + 1),
      .value = quantity_zero(),
  };
  for (uint32_t i = 0; i < unknowns; i++) {
    const struct entry own = {RATIONAL(1), i};
    struct unknown *unknown = &simplex->unknowns[i];
    *unknown = (struct unknown){quantity_zero(), {g_memdup2(&own, sizeof own), 1}, {1, i}, NULL};
    simplex->columns[i] = append_form(simplex, &unknown->alone, 1);
  }
  return simplex;
}

void simplex_free(struct simplex *simplex) {
  simplex_retract(simplex, 0);
  for (size_t i = 0; i < simplex->size; i++) {
    quantity_clear(&simplex->unknowns[i].value);
    row_clear(&simplex->unknowns[i].row);
    g_clear_pointer(&simplex->unknowns[i].forms, g_array_unref);
  }
  quantity_clear(&simplex->value);
  _fmpq_vec_clear(simplex->dense, simplex->size + 1);
  g_array_unref(simplex->suspects);
  g_array_unref(simplex->bounds);
  g_array_unref(simplex->forms);
  g_free(simplex->columns);
  g_free(simplex->unknowns);
  g_free(simplex);
}

uint32_t simplex_add_form(struct simplex *simplex, const struct addend *terms, size_t size) {
  const uint32_t form = append_form(simplex, terms, size);
  for (size_t t = 0; t < size; t++) {
    struct unknown *unknown = &simplex->unknowns[terms[t].of];
    if (!unknown->forms) unknown->forms = g_array_new(false, false, sizeof form);
    g_array_append_val(unknown->forms, form);
  }
  return form;
}

void simplex_bound(struct simplex *simplex, uint32_t form, enum bound_kind kind, const fmpq *value,
                   bool strict, int reason) {
  const fmpq tiny = RATIONAL(!strict ? 0 : kind == BOUND_LOWER ? 1 : -1);
  const struct bound *old = bound_on(simplex, form, kind);
  if (old && room(&(struct quantity){*value, tiny}, old) <= 0) return;
  uint32_t *place = &form_at(simplex, form)->bounds[kind];
  struct bound bound = {{RATIONAL(0), tiny}, form, *place, kind, reason};
  fmpq_set(&bound.value.real, value);
  *place = simplex->bounds->len;
  g_array_append_val(simplex->bounds, bound);
  suspect(simplex, form);
}

size_t simplex_height(const struct simplex *simplex) { return simplex->bounds->len; }

void simplex_retract(struct simplex *simplex, size_t height) {
  for (size_t place = simplex->bounds->len; place-- > height;) {
    struct bound *bound = &g_array_index(simplex->bounds, struct bound, place);
    form_at(simplex, bound->form)->bounds[bound->kind] = bound->replaced;
    quantity_clear(&bound->value);
  }
  g_array_set_size(simplex->bounds, (guint)height);
}

/* The bound that the first offending form breaks, or NULL. */
static const struct bound *first_broken(struct simplex *simplex) {
  for (; simplex->first_suspect < simplex->suspects->len; simplex->first_suspect++) {
    uint64_t *word = &g_array_index(simplex->suspects, uint64_t, simplex->first_suspect);
    for (; *word; *word &= *word - 1) {
      const uint32_t form = (uint32_t)simplex->first_suspect * 64 + __builtin_ctzll(*word);
      const struct bound *lower = bound_on(simplex, form, BOUND_LOWER);
      const struct bound *upper = bound_on(simplex, form, BOUND_UPPER);
      if (!lower && !upper) continue;
      const struct quantity *value = value_of(simplex, form);
      if (lower && room(value, lower) < 0) return lower;
      if (upper && room(value, upper) < 0) return upper;
    }
  }
  return NULL;
}

/* The bound, if any, that keeps an entry's column from moving so as to mend `broken`. */
static const struct bound *obstacle(struct simplex *simplex, const struct entry *entry,
                                    const struct bound *broken) {
  const bool rises = (fmpq_sgn(&entry->factor) > 0) == (broken->kind == BOUND_LOWER);
  const uint32_t form = simplex->columns[entry->column];
  const struct bound *bound = bound_on(simplex, form, rises ? BOUND_UPPER : BOUND_LOWER);
  return bound && room(value_of(simplex, form), bound) <= 0 ? bound : NULL;
}

/* Puts the form of `broken`, whose row this is, on its bound and in the column of `pivot`. */
static void exchange(struct simplex *simplex, const struct bound *broken, struct row *row,
                     struct entry *pivot) {
  g_auto(fmpq) inverse = RATIONAL(0), factor = RATIONAL(0);
  fmpq_inv(&inverse, &pivot->factor);
  struct quantity gap = quantity_zero();
  quantity_subtract(&gap, &broken->value, value_of(simplex, broken->form));
  /* The old column is now itself plus (the new one - row) / pivot. */
  for (size_t e = 0; e < row->size; e++) fmpq_neg(&row->entries[e].factor, &row->entries[e].factor);
  fmpq_add_si(&pivot->factor, &pivot->factor, 1);
  for (uint32_t i = 0; i < simplex->size; i++) {
    struct unknown *unknown = &simplex->unknowns[i];
    const struct entry *entry = row_find(&unknown->row, pivot->column);
    if (!entry) continue;
    fmpq_mul(&factor, &entry->factor, &inverse);
    quantity_add(&unknown->value, &gap, &factor);
    row_add(&unknown->row, row, &factor);
    suspect(simplex, i);
    for (guint f = 0; unknown->forms && f < unknown->forms->len; f++)
      suspect(simplex, g_array_index(unknown->forms, uint32_t, f));
  }
  simplex->columns[pivot->column] = broken->form;
  quantity_clear(&gap);
}

/* One step of the method. Returns false, with the conflict, if nothing can mend `broken`. */
static bool mend(struct simplex *simplex, const struct bound *broken, GArray *conflict) {
  g_array_set_size(conflict, 0);
  g_array_append_val(conflict, broken->reason);
  const struct bound *opposite = bound_on(simplex, broken->form, !broken->kind);
  if (opposite && room(&broken->value, opposite) < 0) {
    g_array_append_val(conflict, opposite->reason);
    return false;
  }
  struct row row = row_of(simplex, form_at(simplex, broken->form));
  struct entry *pivot = NULL;
  for (struct entry *entry = row.entries; entry < row.entries + row.size; entry++) {
    if (pivot && simplex->columns[pivot->column] < simplex->columns[entry->column]) continue;
    const struct bound *bound = obstacle(simplex, entry, broken);
    if (bound)
      g_array_append_val(conflict, bound->reason);
    else
      pivot = entry;
  }
  const bool mended = pivot;
  if (mended) exchange(simplex, broken, &row, pivot);
  row_clear(&row);
  return mended;
}

enum simplex_answer simplex_check(struct simplex *simplex, const struct wta_budget *budget,
                                  GArray *conflict) {
  for (const struct bound *broken; (broken = first_broken(simplex));) {
    if (wta_budget_spent(budget)) return SIMPLEX_STOPPED;
    if (!mend(simplex, broken, conflict)) return SIMPLEX_INFEASIBLE;
  }
  return SIMPLEX_FEASIBLE;
}

int simplex_compare(struct simplex *simplex, uint32_t form, const fmpq *value) {
  return room(value_of(simplex, form),
              &(struct bound){.value = {*value, RATIONAL(0)}, .kind = BOUND_LOWER});
}

void simplex_point(struct simplex *simplex, fmpq *point) {
  g_auto(fmpq) d = RATIONAL(1), ratio = RATIONAL(0);
  g_auto(fmpz) least = 0; /* of 1/d */
  struct quantity gap = quantity_zero();
  for (guint place = 0; place < simplex->bounds->len; place++) {
    const struct bound *bound = &g_array_index(simplex->bounds, struct bound, place);
    quantity_subtract(&gap, value_of(simplex, bound->form), &bound->value);
    if (fmpq_is_zero(&gap.real)) continue;
    fmpq_div(&ratio, &gap.tiny, &gap.real);
    fmpq_neg(&ratio, &ratio);
    fmpz_cdiv_q(&least, &ratio.num, &ratio.den);
    if (fmpz_cmp(&least, &d.den) > 0) fmpz_set(&d.den, &least);
  }
  quantity_clear(&gap);
  for (size_t i = 0; i < simplex->size; i++) {
    fmpq_set(&point[i], &simplex->unknowns[i].value.real);
    fmpq_addmul(&point[i], &simplex->unknowns[i].value.tiny, &d);
  }
}

const struct addend *simplex_column(const struct simplex *simplex, size_t column, size_t *size,
                                    bool *pinned) {
  const uint32_t form = simplex->columns[column];
  const struct bound *lower = bound_on(simplex, form, BOUND_LOWER);
  const struct bound *upper = bound_on(simplex, form, BOUND_UPPER);
  *pinned = lower && upper && room(&lower->value, upper) == 0;
  *size = form_at(simplex, form)->size;
  return form_at(simplex, form)->terms;
}
