/* The solver's rational models, and the branches that turn them into inputs of the set. A branch is
 * just a new test, neither of whose values allows the present point. */
#include "verify/decide.h"
#include "verify/theory.h"
#include "wta/verify.h"

#include <flint/fmpz_mat.h>

/* Above this many inputs, a Hermite normal form costs more than its branch saves. */
enum { LARGEST_LATTICE = 48 };

/* Branches on an integer combination of the inputs, if its value at the point is no integer. */
static bool branch_on(struct formula *formula, const fmpz *weights, const fmpq *point) {
  g_auto(fmpq) value = RATIONAL(0), level = RATIONAL(0);
  for (size_t i = 0; i < formula->inputs; i++)
    fmpq_addmul(&value, &point[i], &(fmpq){weights[i], 1});
  if (fmpz_is_one(&value.den)) return false;
  for (size_t i = 0; i < formula->inputs; i++)
    formula_add_input(formula, i, &(fmpq){weights[i], 1});
  fmpz_cdiv_q(&level.num, &value.num, &value.den);
  fmpq_neg(&level, &level);
  formula_add_constant(formula, &level);
  formula_compare(formula, false);
  return true;
}

/* Branching on single inputs can creep along a thin region for ever. With A the forms that fix the
 * point and A = HU its Hermite decomposition, U is unimodular, so some row of U is fractional at
 * the point. The first such row is a combination of the first rows of A, so if the equations come
 * first and have no integer solution, both sides of the branch are empty. */
static void branch_on_lattice(struct formula *formula, const struct simplex *simplex,
                              const fmpq *point) {
  const slong n = (slong)formula->inputs;
  fmpz_mat_t transposed, hermite, unimodular;
  fmpz_mat_init(transposed, n, n);
  fmpz_mat_init(hermite, n, n);
  fmpz_mat_init(unimodular, n, n);
  for (slong column = 0, front = 0, back = n; column < n; column++) {
    size_t size = 0;
    bool pinned = false;
    const struct addend *terms = simplex_column(simplex, column, &size, &pinned);
    const slong place = pinned ? front++ : --back;
    for (size_t t = 0; t < size; t++)
      fmpz_set(fmpz_mat_entry(transposed, terms[t].of, place), &terms[t].weight);
  }
  fmpz_mat_hnf(hermite, transposed);
  fmpz_mat_transpose(hermite, hermite);
  fmpz_mat_transpose(transposed, transposed);
  g_auto(fmpz) denominator = 0;
  fmpz_mat_solve(unimodular, &denominator, hermite, transposed);
  fmpz_mat_scalar_divexact_fmpz(unimodular, unimodular, &denominator);
  for (slong row = 0; row < n; row++)
    if (branch_on(formula, fmpz_mat_entry(unimodular, row, 0), point)) break;
  fmpz_mat_clear(unimodular);
  fmpz_mat_clear(hermite);
  fmpz_mat_clear(transposed);
}

/* Returns false if the point is integral. Successive turns start from different inputs. */
static bool branch_on_fraction(struct formula *formula, const struct simplex *simplex,
                               const fmpq *point, size_t turn) {
  for (size_t step = 0; step < formula->inputs; step++) {
    const size_t input = (turn + step) % formula->inputs;
    if (fmpz_is_one(&point[input].den)) continue;
    if (turn % 3 == 2 && formula->inputs <= LARGEST_LATTICE) {
      const guint before = formula->tests->len;
      branch_on_lattice(formula, simplex, point);
      if (formula->tests->len > before) return true;
    }
    g_autofree fmpz *unit = g_new0(fmpz, formula->inputs);
    fmpz_one(&unit[input]);
    return branch_on(formula, unit, point);
  }
  return false;
}

/* Compares inputs that should differ but do not. Returns false if there are none. */
static bool branch_on_ties(struct formula *formula, const fmpq *point) {
  bool tied = false;
  for (size_t a = 0; a < formula->distinct; a++) {
    size_t b = a + 1;
    while (b < formula->distinct && !fmpq_equal(&point[a], &point[b])) b++;
    if (b == formula->distinct) continue;
    formula_order(formula, a, b, false);
    tied = true;
  }
  return tied;
}

enum sat_answer decide_by_solver(struct formula *formula, int conflicts,
                                 const struct wta_budget *budget, fmpq *point) {
  struct theory *theory = theory_new(formula, true, budget);
  for (guint r = 0; r < formula->required->len; r++)
    theory_require(theory, g_array_index(formula->required, literal, r));
  struct simplex *simplex = theory_simplex(theory);
  enum sat_answer answer = SAT_UNKNOWN;
  if (conflicts) theory_limit(theory, conflicts);
  for (size_t branches = 0;
       branches <= WTA_MAX_INTEGER_BRANCHES || formula->set.kind != WTA_INTEGERS; branches++) {
    answer = theory_solve(theory);
    if (answer != SAT_SATISFIABLE) break;
    simplex_point(simplex, point);
    if (!(set_is_integral(&formula->set) &&
          branch_on_fraction(formula, simplex, point, branches)) &&
        !branch_on_ties(formula, point))
      break;
    answer = SAT_UNKNOWN;
  }
  theory_free(theory);
  return answer;
}
