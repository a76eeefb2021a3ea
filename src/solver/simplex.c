#include "solver/simplex.h"

#define NONE UINT32_MAX

/* (real + tiny * d) / scale */
struct quantity {
  fmpz real, tiny;
};

/* At value + tiny * d. */
struct bound {
  fmpq value;
  int tiny;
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
  fmpz factor;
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

struct column {
  uint32_t form;
  fmpz denominator; /* of its value */
};

struct simplex {
  size_t size;
  struct unknown *unknowns;
  struct column *columns;
  fmpz determinant; /* positive */
  fmpz common;      /* a multiple of the columns' denominators */
  fmpz scale;       /* the product of those two */
  GArray *forms, *bounds;
  GArray *suspects;     /* a bit for each form; one whose bit is clear keeps its bounds */
  size_t first_suspect; /* no earlier word has a bit set */
  fmpz *dense;          /* a row being summed; otherwise zero */
  struct quantity value;
};

static void quantity_clear(struct quantity *quantity) {
  fmpz_clear(&quantity->real);
  fmpz_clear(&quantity->tiny);
}

/* Positive if `value` is on the allowed side of the bound, and zero if it is on the bound. */
static int room(const struct simplex *simplex, const struct quantity *value,
                const struct bound *bound) {
  int order = fmpz_sgn(&value->real);
  if (!fmpq_is_zero(&bound->value))
    order = _fmpq_cmp(&value->real, &simplex->scale, &bound->value.num, &bound->value.den);
  if (!order) {
    order = fmpz_sgn(&value->tiny);
    if (bound->tiny)
      order =
          order == bound->tiny ? order * fmpz_cmpabs(&value->tiny, &simplex->scale) : -bound->tiny;
  }
  return bound->kind == BOUND_LOWER ? order : -order;
}

/* The same for where another bound stands. */
static int room_between(const struct bound *other, const struct bound *bound) {
  int order = fmpq_cmp(&other->value, &bound->value);
  if (!order) order = other->tiny - bound->tiny;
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
  struct quantity *sum = &simplex->value;
  fmpz_zero(&sum->real);
  fmpz_zero(&sum->tiny);
  for (const struct addend *term = form->terms; term < form->terms + form->size; term++) {
    const struct quantity *value = &simplex->unknowns[term->of].value;
    if (value->real) fmpz_addmul(&sum->real, &value->real, &term->weight);
    if (value->tiny) fmpz_addmul(&sum->tiny, &value->tiny, &term->weight);
  }
  return sum;
}

/* The bound minus the value of its form, times the bound's denominator. */
static void gap_to(struct simplex *simplex, const struct bound *bound, struct quantity *gap) {
  const struct quantity *value = value_of(simplex, bound->form);
  fmpz_fmms(&gap->real, &bound->value.num, &simplex->scale, &value->real, &bound->value.den);
  fmpz_mul_si(&gap->tiny, &simplex->scale, bound->tiny);
  fmpz_sub(&gap->tiny, &gap->tiny, &value->tiny);
  fmpz_mul(&gap->tiny, &gap->tiny, &bound->value.den);
}

static void row_clear(struct row *row) {
  for (size_t e = 0; e < row->size; e++) fmpz_clear(&row->entries[e].factor);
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

/* own = (own * up + added * factor) / down */
struct blend {
  const fmpz *up, *factor, *down;
};

static void blend_number(fmpz *own, const fmpz *added, const struct blend *blend) {
  if (!fmpz_is_one(blend->up)) fmpz_mul(own, own, blend->up);
  fmpz_addmul(own, added, blend->factor);
  if (!fmpz_is_one(blend->down)) fmpz_divexact(own, own, blend->down);
}

static void blend_quantity(struct quantity *own, const struct quantity *added,
                           const struct blend *blend) {
  blend_number(&own->real, &added->real, blend);
  blend_number(&own->tiny, &added->tiny, blend);
}

static void blend_row(struct row *row, const struct row *other, const struct blend *blend) {
  struct row sum = {g_new(struct entry, row->size + other->size), 0};
  for (size_t a = 0, b = 0; a < row->size || b < other->size;) {
    const uint32_t own = a < row->size ? row->entries[a].column : NONE;
    const uint32_t added = b < other->size ? other->entries[b].column : NONE;
    struct entry entry = own <= added ? row->entries[a++] : (struct entry){0, added};
    blend_number(&entry.factor, added <= own ? &other->entries[b++].factor : &(fmpz){0}, blend);
    if (!fmpz_is_zero(&entry.factor)) sum.entries[sum.size++] = entry;
  }
  g_free(row->entries);
  *row = sum;
}

static struct row row_of(struct simplex *simplex, const struct form *form) {
  size_t most = 0;
  for (const struct addend *term = form->terms; term < form->terms + form->size; term++) {
    const struct row *part = &simplex->unknowns[term->of].row;
    for (const struct entry *entry = part->entries; entry < part->entries + part->size; entry++)
      fmpz_addmul(&simplex->dense[entry->column], &entry->factor, &term->weight);
    most += part->size;
  }
  struct row row = {g_new(struct entry, MIN(most, simplex->size)), 0};
  for (uint32_t column = 0; column < simplex->size; column++) {
    if (fmpz_is_zero(&simplex->dense[column])) continue;
    row.entries[row.size++] = (struct entry){simplex->dense[column], column};
    fmpz_init(&simplex->dense[column]);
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
      .columns = g_new(struct column, unknowns),
      .determinant = 1,
      .common = 1,
      .scale = 1,
      .forms = g_array_new(false, false, sizeof(struct form)),
      .bounds = g_array_new(false, false, sizeof(struct bound)),
      .suspects = g_array_new(false, true, sizeof(uint64_t)),
      .dense = g_new0(fmpz, unknowns),
  };
  for (uint32_t i = 0; i < unknowns; i++) {
    const struct entry own = {1, i};
    struct unknown *unknown = &simplex->unknowns[i];
    *unknown = (struct unknown){{0, 0}, {g_memdup2(&own, sizeof own), 1}, {1, i}, NULL};
    simplex->columns[i] = (struct column){append_form(simplex, &unknown->alone, 1), 1};
  }
  return simplex;
}

void simplex_free(struct simplex *simplex) {
  simplex_retract(simplex, 0);
  for (size_t i = 0; i < simplex->size; i++) {
    quantity_clear(&simplex->unknowns[i].value);
    fmpz_clear(&simplex->columns[i].denominator);
    row_clear(&simplex->unknowns[i].row);
    g_clear_pointer(&simplex->unknowns[i].forms, g_array_unref);
  }
  quantity_clear(&simplex->value);
  fmpz_clear(&simplex->scale);
  fmpz_clear(&simplex->common);
  fmpz_clear(&simplex->determinant);
  g_free(simplex->dense);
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
  const int tiny = !strict ? 0 : kind == BOUND_LOWER ? 1 : -1;
  const struct bound *old = bound_on(simplex, form, kind);
  if (old && room_between(&(struct bound){.value = *value, .tiny = tiny}, old) <= 0) return;
  uint32_t *place = &form_at(simplex, form)->bounds[kind];
  struct bound bound = {RATIONAL(0), tiny, form, *place, kind, reason};
  fmpq_set(&bound.value, value);
  *place = simplex->bounds->len;
  g_array_append_val(simplex->bounds, bound);
  suspect(simplex, form);
}

size_t simplex_height(const struct simplex *simplex) { return simplex->bounds->len; }

void simplex_retract(struct simplex *simplex, size_t height) {
  for (size_t place = simplex->bounds->len; place-- > height;) {
    struct bound *bound = &g_array_index(simplex->bounds, struct bound, place);
    form_at(simplex, bound->form)->bounds[bound->kind] = bound->replaced;
    fmpq_clear(&bound->value);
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
      if (lower && room(simplex, value, lower) < 0) return lower;
      if (upper && room(simplex, value, upper) < 0) return upper;
    }
  }
  return NULL;
}

/* The bound, if any, that keeps an entry's column from moving so as to mend `broken`. */
static const struct bound *obstacle(struct simplex *simplex, const struct entry *entry,
                                    const struct bound *broken) {
  const bool rises = (fmpz_sgn(&entry->factor) > 0) == (broken->kind == BOUND_LOWER);
  const uint32_t form = simplex->columns[entry->column].form;
  const struct bound *bound = bound_on(simplex, form, rises ? BOUND_UPPER : BOUND_LOWER);
  return bound && room(simplex, value_of(simplex, form), bound) <= 0 ? bound : NULL;
}

/* Makes `common` a multiple of one more denominator, and drops what it no longer needs. */
static void admit_denominator(struct simplex *simplex, const fmpz *denominator) {
  if (fmpz_divisible(&simplex->common, denominator)) return;
  g_auto(fmpz) common = 0;
  fmpz_set(&common, denominator);
  for (size_t c = 0; c < simplex->size; c++)
    fmpz_lcm(&common, &common, &simplex->columns[c].denominator);
  for (size_t i = 0; i < simplex->size; i++)
    blend_quantity(&simplex->unknowns[i].value, &(struct quantity){0, 0},
                   &(struct blend){&common, &(fmpz){0}, &simplex->common});
  fmpz_swap(&simplex->common, &common);
  fmpz_mul(&simplex->scale, &simplex->common, &simplex->determinant);
}

static void suspect_forms_of(struct simplex *simplex, uint32_t unknown) {
  const GArray *forms = simplex->unknowns[unknown].forms;
  suspect(simplex, unknown);
  for (guint f = 0; forms && f < forms->len; f++)
    suspect(simplex, g_array_index(forms, uint32_t, f));
}

/* Puts the form of `broken`, whose row this is, on its bound and in the column of `pivot`. */
static void exchange(struct simplex *simplex, const struct bound *broken, struct row *row,
                     struct entry *pivot) {
  admit_denominator(simplex, &broken->value.den);
  struct quantity gap = {0, 0};
  gap_to(simplex, broken, &gap);
  fmpz_divexact(&gap.real, &gap.real, &broken->value.den);
  fmpz_divexact(&gap.tiny, &gap.tiny, &broken->value.den);
  const int sign = fmpz_sgn(&pivot->factor);
  g_auto(fmpz) determinant = 0, factor = 0;
  fmpz_abs(&determinant, &pivot->factor);
  /* The old column is now itself plus (the new one - row) / pivot. */
  for (size_t e = 0; e < row->size; e++) fmpz_neg(&row->entries[e].factor, &row->entries[e].factor);
  fmpz_add(&pivot->factor, &pivot->factor, &simplex->determinant);
  const struct blend blend = {&determinant, &factor, &simplex->determinant};
  for (uint32_t i = 0; i < simplex->size; i++) {
    struct unknown *unknown = &simplex->unknowns[i];
    const struct entry *entry = row_find(&unknown->row, pivot->column);
    if (!entry && fmpz_equal(blend.up, blend.down)) continue;
    fmpz_mul_si(&factor, entry ? &entry->factor : &(fmpz){0}, sign);
    if (entry) suspect_forms_of(simplex, i);
    blend_quantity(&unknown->value, &gap, &blend);
    blend_row(&unknown->row, entry ? row : &(struct row){NULL, 0}, &blend);
  }
  fmpz_swap(&simplex->determinant, &determinant);
  fmpz_mul(&simplex->scale, &simplex->common, &simplex->determinant);
  simplex->columns[pivot->column].form = broken->form;
  fmpz_set(&simplex->columns[pivot->column].denominator, &broken->value.den);
  quantity_clear(&gap);
}

/* One step of the method. Returns false, with the conflict, if nothing can mend `broken`. */
static bool mend(struct simplex *simplex, const struct bound *broken, GArray *conflict) {
  g_array_set_size(conflict, 0);
  g_array_append_val(conflict, broken->reason);
  const struct bound *opposite = bound_on(simplex, broken->form, !broken->kind);
  if (opposite && room_between(broken, opposite) < 0) {
    g_array_append_val(conflict, opposite->reason);
    return false;
  }
  struct row row = row_of(simplex, form_at(simplex, broken->form));
  struct entry *pivot = NULL;
  for (struct entry *entry = row.entries; entry < row.entries + row.size; entry++) {
    if (pivot && simplex->columns[pivot->column].form < simplex->columns[entry->column].form)
      continue;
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
  return room(simplex, value_of(simplex, form),
              &(struct bound){.value = *value, .kind = BOUND_LOWER});
}

void simplex_point(struct simplex *simplex, fmpq *point) {
  g_auto(fmpz) parts = 1, least = 0; /* d is 1 / parts */
  struct quantity gap = {0, 0};
  for (guint place = 0; place < simplex->bounds->len; place++) {
    gap_to(simplex, &g_array_index(simplex->bounds, struct bound, place), &gap);
    if (fmpz_is_zero(&gap.real)) continue;
    fmpz_neg(&gap.tiny, &gap.tiny);
    fmpz_cdiv_q(&least, &gap.tiny, &gap.real);
    if (fmpz_cmp(&least, &parts) > 0) fmpz_set(&parts, &least);
  }
  quantity_clear(&gap);
  for (size_t i = 0; i < simplex->size; i++) {
    fmpz_set(&point[i].num, &simplex->unknowns[i].value.tiny);
    fmpz_addmul(&point[i].num, &simplex->unknowns[i].value.real, &parts);
    fmpz_mul(&point[i].den, &simplex->scale, &parts);
    fmpq_canonicalise(&point[i]);
  }
}

const struct addend *simplex_column(const struct simplex *simplex, size_t column, size_t *size,
                                    bool *pinned) {
  const uint32_t form = simplex->columns[column].form;
  const struct bound *lower = bound_on(simplex, form, BOUND_LOWER);
  const struct bound *upper = bound_on(simplex, form, BOUND_UPPER);
  *pinned = lower && upper && room_between(lower, upper) == 0;
  *size = form_at(simplex, form)->size;
  return form_at(simplex, form)->terms;
}
