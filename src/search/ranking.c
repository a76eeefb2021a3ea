#include "search/ranking.h"

/* Input 0 is the first output's winner, and is left out. */

static void put_above(struct ranking *ranking, uint32_t high, uint32_t low) {
  for (uint32_t a = 1; a < ranking->inputs; a++)
    if (a == high || has(ranking->below[a], high))
      ranking->below[a] |= bit(low) | ranking->below[low];
}

struct ranking ranking_of(const struct question *question, const struct plan *plan,
                          const GArray *literals) {
  struct ranking ranking = {plan_sorted_gate(question, plan), (uint32_t)question->inputs, {0}};
  for (size_t i = 0; i < literals->len; i++) {
    const struct literal known = g_array_index(literals, struct literal, i);
    if (known.atom.kind != ATOM_ORDER) continue;
    put_above(&ranking, known.holds ? known.atom.a : known.atom.b,
              known.holds ? known.atom.b : known.atom.a);
  }
  return ranking;
}

bool ranking_open_pair(const struct ranking *ranking, struct atom *atom) {
  for (uint32_t a = ranking->inputs; a-- > 1;)
    for (uint32_t b = a + 1; b < ranking->inputs; b++) {
      *atom = (struct atom){ATOM_ORDER, ranking->gate, a, b};
      if (!has(ranking->below[a], b) && !has(ranking->below[b], a)) return true;
    }
  return false;
}

size_t ranking_completions(const struct ranking *ranking, size_t most) {
  struct atom atom;
  if (!ranking_open_pair(ranking, &atom)) return 1;
  struct ranking one = *ranking, other = *ranking;
  put_above(&one, atom.a, atom.b);
  put_above(&other, atom.b, atom.a);
  const size_t count = ranking_completions(&one, most);
  return count > most ? count : count + ranking_completions(&other, most - count);
}

bool ranking_implies(const struct ranking *ranking, struct literal literal) {
  if (literal.atom.kind != ATOM_ORDER) return false;
  const uint32_t high = literal.holds ? literal.atom.a : literal.atom.b;
  const uint32_t low = literal.holds ? literal.atom.b : literal.atom.a;
  for (uint64_t between = ranking->below[high]; between; between &= between - 1)
    if (has(ranking->below[lowest(between)], low)) return true;
  return false;
}

bool ranking_is_copy(const struct ranking *copy, const struct ranking *original, size_t fixed,
                     uint32_t *source) {
  struct atom open;
  if (ranking_open_pair(copy, &open) || ranking_open_pair(original, &open)) return false;
  source[0] = 0;
  for (uint32_t a = 1; a < copy->inputs; a++) {
    source[a] = 1;
    while (count_of(original->below[source[a]]) != count_of(copy->below[a])) source[a]++;
    if (a < fixed && source[a] != a) return false;
  }
  return true;
}
