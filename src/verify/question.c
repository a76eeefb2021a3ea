#include "verify/question.h"

#include "model/problem.h"
#include "verify/formula.h"

enum { GUESSING_WORK = 20000000, SHORTENING_WORK = 3000000 }; /* in terms evaluated */

struct trial {
  const struct question *question;
  size_t inputs, outputs;
  fmpq *values, *reference_values; /* of the signals */
  fmpq *wanted, *got;
  uint8_t *labels;
  size_t cost, work; /* of one point, and of all so far */
};

static size_t reference_signals(const struct question *question) {
  return question->reference ? question->reference->signals : 0;
}

static size_t cost_of(const struct wta_circuit *circuit) {
  if (!circuit) return 0;
  size_t cost = circuit->signals;
  for (size_t v = 0; v < circuit->node_count; v++) cost += circuit->nodes[v].size;
  return cost;
}

/* The vectors have a spare entry, since FLINT makes no empty ones. */
static struct trial trial_new(const struct question *question) {
  const size_t outputs = question->circuit->output_count;
  return (struct trial){
      .question = question,
      .inputs = question->circuit->inputs,
      .outputs = outputs,
      .values = _fmpq_vec_init(question->circuit->signals + 1),
      .reference_values = _fmpq_vec_init(reference_signals(question) + 1),
      .wanted = _fmpq_vec_init(outputs + 1),
      .got = _fmpq_vec_init(outputs + 1),
      .labels = g_new0(uint8_t, outputs + 1),
      .cost = cost_of(question->circuit) + cost_of(question->reference),
  };
}

static void trial_clear(struct trial *trial) {
  _fmpq_vec_clear(trial->values, trial->question->circuit->signals + 1);
  _fmpq_vec_clear(trial->reference_values, reference_signals(trial->question) + 1);
  _fmpq_vec_clear(trial->wanted, trial->outputs + 1);
  _fmpq_vec_clear(trial->got, trial->outputs + 1);
  g_free(trial->labels);
}

typedef struct trial owned_trial;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(owned_trial, trial_clear)

static void copy_point(fmpq *to, const fmpq *from, size_t size) {
  for (size_t i = 0; i < size; i++) fmpq_set(&to[i], &from[i]);
}

static void run(const struct wta_circuit *circuit, const fmpq *point, fmpq *values, fmpq *outputs) {
  copy_point(values, point, circuit->inputs);
  circuit_eval(circuit, values);
  for (size_t o = 0; o < circuit->output_count; o++)
    fmpq_set(&outputs[o], &values[circuit->outputs[o]]);
}

static bool set_contains(const struct wta_input_set *set, const fmpq *point, size_t size) {
  if (set->kind == WTA_POINTS) return table_find(set->points, point);
  for (size_t i = 0; i < size; i++) {
    if (set_is_integral(set) && !fmpz_is_one(&point[i].den)) return false;
    if (set_is_bounded(set) &&
        (fmpq_sgn(&point[i]) < 0 || fmpq_cmp_ui(&point[i], set_top(set)) > 0))
      return false;
  }
  return true;
}

/* Sets `wanted` and `labels`. Returns false where nothing is specified. */
static bool specify(struct trial *self, const fmpq *point) {
  const struct question *question = self->question;
  if (question->reference) {
    run(question->reference, point, self->reference_values, self->wanted);
    return true;
  }
  if (question->problem->table)
    memcpy(self->labels, table_find(question->problem->table, point)->labels, self->outputs);
  else if (!problem_winners(question->problem, point, self->labels))
    return false;
  for (size_t o = 0; o < self->outputs; o++)
    fmpq_set_si(&self->wanted[o], self->labels[o] == WTA_ON, 1);
  return true;
}

static bool errs_at(struct trial *self, const fmpq *point) {
  const struct question *question = self->question;
  self->work += self->cost;
  if (!set_contains(&question->set, point, self->inputs) || !specify(self, point)) return false;
  run(question->circuit, point, self->values, self->got);
  for (size_t o = 0; o < self->outputs; o++)
    if (self->labels[o] != WTA_DONT_CARE && !fmpq_equal(&self->wanted[o], &self->got[o]))
      return true;
  return false;
}

/* Sets the point to the one with this index, given the one before it. False past the last. */
static bool step_to(const struct wta_input_set *set, size_t index, fmpq *point, size_t size) {
  if (set->kind == WTA_POINTS) {
    if (index == set->points->rows->len) return false;
    copy_point(point, table_row(set->points, index)->point, size);
    return true;
  }
  for (size_t i = size; i-- > 0;) {
    if (index && fmpq_cmp_ui(&point[i], set_top(set)) < 0) {
      fmpq_add_ui(&point[i], &point[i], 1);
      return true;
    }
    fmpq_zero(&point[i]);
  }
  return !index;
}

enum sat_answer question_list(const struct question *question, fmpq *point) {
  g_auto(owned_trial) self = trial_new(question);
  for (size_t index = 0; step_to(&question->set, index, point, self.inputs); index++) {
    if (wta_budget_spent(question->budget)) return SAT_UNKNOWN;
    if (errs_at(&self, point)) return SAT_SATISFIABLE;
  }
  return SAT_UNSATISFIABLE;
}

/* Each range comes half as often as the next smaller: a thin region is most easily hit near 0. */
static void random_point(const struct wta_input_set *set, GRand *random, fmpq *point, size_t size) {
  gint32 top = 1 << __builtin_ctz(g_rand_int(random) | 256);
  if (set->kind == WTA_GRID) top = (gint32)MIN((uint64_t)top, set_top(set));
  const gint32 bottom = set_is_bounded(set) ? 0 : -top;
  for (size_t i = 0; i < size; i++)
    fmpq_set_si(&point[i], g_rand_int_range(random, bottom, top + 1),
                set->kind == WTA_BOX ? top : 1);
}

bool question_guess(const struct question *question, fmpq *point) {
  g_auto(owned_trial) self = trial_new(question);
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  /* Small circuits get few guesses, as they are decided quickly anyway. */
  for (size_t guess = 0; guess < self.cost * self.inputs / 8 && self.work < GUESSING_WORK;
       guess++) {
    if (wta_budget_spent(question->budget)) break;
    random_point(&question->set, random, point, self.inputs);
    if (errs_at(&self, point)) return true;
  }
  return false;
}

/* About how long the point is when written. */
static size_t length_of(const fmpq *point, size_t size) {
  size_t length = 0;
  for (size_t i = 0; i < size; i++)
    length += fmpz_bits(&point[i].num) + 2 * fmpz_bits(&point[i].den) + (fmpq_sgn(&point[i]) < 0);
  return length;
}

/* Takes the candidate if it is a shorter counterexample. */
static bool try_instead(struct trial *self, fmpq *point, const fmpq *candidate) {
  self->work += self->inputs;
  if (self->work > SHORTENING_WORK || wta_budget_spent(self->question->budget) ||
      length_of(candidate, self->inputs) >= length_of(point, self->inputs) ||
      !errs_at(self, candidate))
    return false;
  copy_point(point, candidate, self->inputs);
  return true;
}

static int by_value(const void *left, const void *right) {
  return fmpq_cmp(*(const fmpq *const *)left, *(const fmpq *const *)right);
}

/* The point with the same order whose values are 0, 1, 2, ..., scaled to fit if in the box. */
static void set_to_ranks(fmpq *ranks, const fmpq *point, size_t size, bool box) {
  g_autofree const fmpq **sorted = g_new(const fmpq *, size);
  for (size_t i = 0; i < size; i++) sorted[i] = &point[i];
  qsort((void *)sorted, size, sizeof *sorted, by_value);
  ulong rank = 0;
  for (size_t i = 0; i < size; i++) {
    rank += i && !fmpq_equal(sorted[i], sorted[i - 1]);
    fmpq_set_ui(&ranks[sorted[i] - point], rank, 1);
  }
  for (size_t i = 0; box && rank && i < size; i++)
    fmpq_div_fmpz(&ranks[i], &ranks[i], &(fmpz){(slong)rank});
}

/* The nearest multiple of 1/parts. */
static void round_to(fmpq *rounded, const fmpq *value, ulong parts) {
  g_auto(fmpz) remainder = 0;
  fmpq_mul_ui(rounded, value, parts);
  fmpz_ndiv_qr(&rounded->num, &remainder, &rounded->num, &rounded->den);
  fmpz_set_ui(&rounded->den, parts);
  fmpq_canonicalise(rounded);
}

/* Rounds the coordinates from `first` up to `end`, as coarsely as will do. */
static void try_rounding(struct trial *self, fmpq *point, fmpq *candidate, size_t first,
                         size_t end) {
  static const ulong parts[] = {1, 2, 3, 4, 5, 10, 20, 100, 1000, 1000000};
  copy_point(candidate, point, self->inputs);
  for (size_t p = 0; p < G_N_ELEMENTS(parts); p++) {
    for (size_t i = first; i < end; i++) round_to(&candidate[i], &point[i], parts[p]);
    if (try_instead(self, point, candidate)) return;
  }
}

void question_shorten(const struct question *question, fmpq *point) {
  const size_t size = question->circuit->inputs;
  if (!size) return;
  g_auto(owned_trial) self = trial_new(question);
  fmpq *candidate = _fmpq_vec_init(size);
  set_to_ranks(candidate, point, size, question->set.kind == WTA_BOX);
  const bool ranked = errs_at(&self, candidate);
  if (ranked) copy_point(point, candidate, size);
  try_rounding(&self, point, candidate, 0, size);
  for (size_t i = 0; !ranked && i < size && self.work < SHORTENING_WORK; i++) {
    if (fmpq_height_bits(&point[i]) <= 8 && fmpz_bits(&point[i].den) <= 3) continue;
    copy_point(candidate, point, size);
    fmpq_zero(&candidate[i]);
    if (!try_instead(&self, point, candidate)) try_rounding(&self, point, candidate, i, i + 1);
  }
  _fmpq_vec_clear(candidate, size);
}

struct wta_verdict *question_confirm(const struct question *question, const fmpq *point) {
  g_auto(owned_trial) self = trial_new(question);
  if (!errs_at(&self, point)) return NULL;
  struct wta_verdict *verdict = g_new(struct wta_verdict, 1);
  *verdict = (struct wta_verdict){
      .status = WTA_VERDICT_WRONG,
      .counterexample = vector_export(point, self.inputs),
      .wanted = vector_export(self.wanted, self.outputs),
      .got = vector_export(self.got, self.outputs),
      .dont_care = g_new(bool, self.outputs),
  };
  for (size_t o = 0; o < self.outputs; o++) verdict->dont_care[o] = self.labels[o] == WTA_DONT_CARE;
  return verdict;
}
