#include "verify/tally.h"

static void tally_clear(void *data) {
  struct tally *tally = data;
  fmpz_clear(&tally->least);
  fmpz_clear(&tally->most);
  g_clear_pointer(&tally->readers, g_array_unref);
}

GArray *tallies_new(void) {
  GArray *tallies = g_array_new(false, false, sizeof(struct tally));
  g_array_set_clear_func(tallies, tally_clear);
  return tallies;
}

void tallies_add(GArray *tallies, const struct test *test, bool tracked) {
  struct tally tally = {.truth = TRUTH_OPEN};
  for (uint32_t t = 0; tracked && t < test->size; t++) {
    struct tally *read = tally_at(tallies, literal_test(test->terms[t].of));
    const struct reader reader = {test->id, t};
    if (!read->readers) read->readers = g_array_new(false, false, sizeof reader);
    g_array_append_val(read->readers, reader);
    fmpz_add(&tally.most, &tally.most, &test->terms[t].weight);
  }
  g_array_append_val(tallies, tally);
}

void tallies_set(GArray *tallies, const struct formula *formula, uint32_t test, enum truth truth) {
  struct tally *tally = tally_at(tallies, test);
  const bool back = truth == TRUTH_OPEN;
  const enum truth value = back ? tally->truth : truth;
  tally->truth = truth;
  for (guint r = 0; tally->readers && r < tally->readers->len; r++) {
    const struct reader *reader = &g_array_index(tally->readers, struct reader, r);
    const struct addend *term = &formula_test(formula, reader->test)->terms[reader->term];
    const bool holds = literal_truth(term->of, value) == TRUTH_TRUE;
    struct tally *range = tally_at(tallies, reader->test);
    fmpz *end = holds ? &range->least : &range->most;
    (holds != back ? fmpz_add : fmpz_sub)(end, end, &term->weight);
  }
}
