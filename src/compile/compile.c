/* Picks a construction, carries it out and has the verifier confirm it. */
#include "compile/exceptions.h"
#include "compile/methods.h"
#include "compile/simplify.h"
#include "wta/verify.h"

typedef struct wta_compilation wta_compilation;
typedef struct wta_budget wta_budget;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wta_compilation, wta_compilation_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wta_budget, wta_budget_free)

const char *wta_method_name(enum wta_method method) {
  static const char *const names[] = {"auto",    "pairs",  "collapse",
                                      "clauses", "layers", "threshold"};
  return names[method];
}

static struct wta_compilation *compilation_new(enum wta_method method) {
  struct wta_compilation *result = g_new0(struct wta_compilation, 1);
  result->method = method;
  mpz_init(result->largest_weight);
  return result;
}

void wta_compilation_free(struct wta_compilation *compilation) {
  if (!compilation) return;
  for (size_t i = 0; i < compilation->exception_count; i++) {
    g_free(compilation->exceptions[i].gate);
    g_free(compilation->exceptions[i].equation);
  }
  g_free(compilation->exceptions);
  g_free(compilation->k);
  mpz_clear(compilation->largest_weight);
  wta_circuit_free(compilation->circuit);
  g_free(compilation);
}

/* Takes the verdict, which is NULL if the circuits are past the verifier's limits. */
static bool record_check(struct wta_compilation *result, struct wta_verdict *verdict,
                         const struct wta_error *failure, struct wta_error *error) {
  if (!verdict && failure->kind == WTA_ERROR_INTERNAL) return FAULT(error, "%s", failure->message);
  const enum wta_verdict_status status = verdict ? verdict->status : WTA_VERDICT_UNKNOWN;
  wta_verdict_free(verdict);
  result->checked = status == WTA_VERDICT_CORRECT;
  return status != WTA_VERDICT_WRONG ||
         FAULT(error, "the compiled circuit differs from its source");
}

struct job {
  const struct wta_circuit *source;
  const struct wta_input_set *inputs;
  double check_seconds;
  const struct wta_budget *budget;
};

/* `plan` is needed only if there are exceptions. */
static bool check(const struct job *job, const struct plan *plan, struct wta_compilation *result,
                  struct wta_error *error) {
  if (job->check_seconds <= 0) return true;
  g_autoptr(wta_budget) budget = wta_budget_within(job->budget, job->check_seconds);
  g_autoptr(wta_circuit) source = NULL, compiled = NULL;
  if (result->exception_count) {
    source = mask_exceptions(plan, job->source);
    compiled = mask_exceptions(plan, result->circuit);
  }
  struct wta_error failure;
  struct wta_verdict *verdict =
      wta_equal(source ? source : job->source, compiled ? compiled : result->circuit, job->inputs,
                budget, &failure);
  return record_check(result, verdict, &failure, error);
}

static bool plan_by(enum wta_method method, struct plan *plan, const struct domain *domain,
                    struct wta_error *error) {
  switch (method) {
  case WTA_METHOD_LAYERS: return plan_layers(plan, error);
  case WTA_METHOD_CLAUSES: return plan_collapse(plan, domain, 0, error);
  case WTA_METHOD_COLLAPSE:
    return plan_collapse(plan, domain, 2, error) && plan_pairs(plan, domain, error);
  default: return plan_pairs(plan, domain, error);
  }
}

/* `gates` is the source as threshold gates alone. */
static struct wta_compilation *construct(const struct job *job, const struct wta_circuit *gates,
                                         const struct domain *domain, enum wta_method method,
                                         struct wta_error *error) {
  g_autoptr(wta_circuit) simple = simplify(gates, domain, method, job->budget, error);
  if (!simple) return NULL;
  g_autoptr(owned_plan) plan = plan_new(simple, job->budget);
  g_autoptr(wta_compilation) result = compilation_new(method);
  if (!plan_by(method, plan, domain, error) || !plan_build(plan, result, error)) return NULL;
  list_exceptions(plan, result);
  return check(job, plan, result, error) ? g_steal_pointer(&result) : NULL;
}

/* Theorem 2 speaks of two layers, the second of which reads only the first. */
static bool fits_theorem(const struct wta_circuit *circuit) {
  g_autofree size_t *layers = live_layers(circuit);
  for (size_t v = 0; v < circuit->node_count; v++) {
    const struct node *gate = &circuit->nodes[v];
    if (layers[gate->signal] > 1 && input_terms(gate, circuit->inputs)) return false;
  }
  return wta_circuit_depth(circuit) <= 2;
}

/* A circuit that the theorem speaks of gets its one gate an output, or a refusal. Another of depth
 * 2 gets that if it is not too large. */
static struct wta_compilation *compile_gates(const struct job *job, const struct wta_circuit *gates,
                                             enum wta_method method, struct wta_error *error) {
  g_autoptr(owned_domain) reals =
      domain_new(&(struct wta_input_set){.kind = WTA_REALS}, gates->inputs);
  g_autoptr(owned_domain) domain = domain_new(job->inputs, gates->inputs);
  if (method == WTA_METHOD_CLAUSES && !domain->boolean) {
    error_set(error, WTA_ERROR_INPUT, "the method 'clauses' needs inputs that are all 0 or 1");
    return NULL;
  }
  bool optional = false;
  if (method == WTA_METHOD_AUTO) {
    g_autoptr(wta_circuit) simple = simplify(gates, reals, method, job->budget, error);
    if (!simple) return NULL;
    method = wta_circuit_depth(simple) <= 2 ? WTA_METHOD_PAIRS : WTA_METHOD_LAYERS;
    optional = !fits_theorem(simple);
  }
  if (method != WTA_METHOD_LAYERS) {
    struct wta_error failure;
    struct wta_compilation *result = construct(job, gates, domain, method, &failure);
    if (result) return result;
    const bool too_large = failure.kind == WTA_ERROR_INPUT;
    if (!too_large || !optional) {
      error_set(error, failure.kind, "%s%s", failure.message,
                too_large ? "; the method 'layers' takes just two sums for each gate" : "");
      return NULL;
    }
  }
  return construct(job, gates, reals, WTA_METHOD_LAYERS, error);
}

struct wta_compilation *wta_compile(const struct wta_circuit *source,
                                    const struct wta_input_set *inputs, enum wta_method method,
                                    double check_seconds, const struct wta_budget *budget,
                                    struct wta_error *error) {
  if (inputs->kind == WTA_POINTS && inputs->points->inputs != source->inputs) {
    error_set(error, WTA_ERROR_INPUT, "the points have %zu coordinates, but the circuit %zu inputs",
              inputs->points->inputs, source->inputs);
    return NULL;
  }
  const struct job job = {source, inputs, check_seconds, budget};
  g_autoptr(wta_circuit) gates = expand(source, budget, error);
  if (!gates) return NULL;
  if (method != WTA_METHOD_THRESHOLD) return compile_gates(&job, gates, method, error);
  g_autoptr(wta_compilation) result = compilation_new(method);
  result->circuit = g_steal_pointer(&gates);
  return check(&job, NULL, result, error) ? g_steal_pointer(&result) : NULL;
}

static bool read_bits(const struct wta_table *table, uint8_t *bits, struct wta_error *error) {
  for (size_t r = 0; r < table->rows->len; r++) {
    for (size_t i = 0; i < table->inputs; i++) {
      const fmpq *value = &table_row(table, r)->point[i];
      *bits++ = !fmpq_is_zero(value);
      if (fmpq_is_one(value) || fmpq_is_zero(value)) continue;
      return REFUSE(error,
                    "the table's input '%s' is not always 0 or 1; search for a circuit, and "
                    "compile that on the table's points",
                    table->input_names[i]);
    }
  }
  return true;
}

/* The plan's source has the table's inputs, and an empty gate to stand for each output. */
static bool plan_table(struct plan *plan, const struct wta_table *table, struct wta_error *error) {
  const size_t rows = table->rows->len;
  g_autofree uint8_t *bits = g_malloc(rows * table->inputs + 1), *labels = g_malloc(rows + 1);
  if (!read_bits(table, bits, error)) return false;
  g_autofree signal_id *inputs = identity_on_inputs(plan->source);
  const struct patterns patterns = {rows, table->inputs, inputs, bits};
  for (size_t o = table->outputs; o-- > 0;) {
    for (size_t r = 0; r < rows; r++) labels[r] = table_row(table, r)->labels[o];
    if (!plan_clauses(plan, &patterns, labels, plan->source->outputs[o], error)) return false;
  }
  return true;
}

struct wta_compilation *wta_compile_table(const struct wta_table *table, double check_seconds,
                                          const struct wta_budget *budget,
                                          struct wta_error *error) {
  const struct wta_problem problem = {.table = table};
  if (!wta_problem_check(&problem, error)) return NULL;
  g_autoptr(wta_circuit) outline =
      circuit_new(table->inputs, (const char *const *)table->input_names);
  for (size_t o = 0; o < table->outputs; o++)
    circuit_add_output(outline, circuit_add_gate(outline, table->output_names[o], &RATIONAL(0)));
  g_autoptr(owned_plan) plan = plan_new(outline, budget);
  g_autoptr(wta_compilation) result = compilation_new(WTA_METHOD_CLAUSES);
  if (!plan_table(plan, table, error) || !plan_build(plan, result, error)) return NULL;
  if (check_seconds <= 0) return g_steal_pointer(&result);

  g_autoptr(wta_budget) brief = wta_budget_within(budget, check_seconds);
  struct wta_error failure;
  struct wta_verdict *verdict = wta_verify(result->circuit, &problem, brief, &failure);
  return record_check(result, verdict, &failure, error) ? g_steal_pointer(&result) : NULL;
}
