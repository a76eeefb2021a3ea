/* The sweep over sizes, from below, until one fits or the construction's size is reached. */
#include "search/proof.h"
#include "search/realize.h"
#include "search/schedule.h"
#include "search/staircase.h"
#include "wta/verify.h"
#include "wta/witness.h"

struct wta_refutation {
  struct question *question;
  struct tree *tree;
  struct store *store;
  size_t stored_gates; /* of the smallest circuit in the checkpoint, or 0 */
};

const char *wta_search_status_name(enum wta_search_status status) {
  static const char *const names[] = {"found", "impossible", "optimal", "unknown"};
  return names[status];
}

void wta_search_result_free(struct wta_search_result *result) {
  if (!result) return;
  wta_circuit_free(result->circuit);
  tree_free(result->refutation->tree);
  store_close(result->refutation->store);
  question_free(result->refutation->question);
  g_free(result->refutation);
  g_free(result);
}

/* Takes over `circuit`, and makes it the result's if it is smaller and verified in time. */
static bool adopt(struct wta_search_result *result, const struct wta_problem *problem,
                  struct wta_circuit *circuit, const struct wta_budget *budget,
                  struct wta_error *error) {
  g_autoptr(wta_circuit) candidate = circuit;
  struct wta_verdict *verdict = wta_verify(candidate, problem, budget, error);
  if (!verdict) return false;
  const enum wta_verdict_status status = verdict->status;
  wta_verdict_free(verdict);
  if (status == WTA_VERDICT_CORRECT &&
      (!result->circuit || wta_circuit_gates(circuit) < wta_circuit_gates(result->circuit))) {
    wta_circuit_free(result->circuit);
    result->circuit = g_steal_pointer(&candidate);
  }
  return status != WTA_VERDICT_WRONG || FAULT(error, "the search made a circuit that is wrong");
}

/* A construction larger than a size that is asked about is of no use. */
static bool start_from(struct wta_search_result *result, const struct wta_problem *problem,
                       const struct wta_search_options *options, struct wta_circuit *construction,
                       struct wta_error *error) {
  if (construction && (!options->decide || wta_circuit_gates(construction) <= options->gates))
    return adopt(result, problem, construction, options->budget, error);
  wta_circuit_free(construction);
  return true;
}

static size_t upper_bound(const struct wta_search_result *result) {
  return result->circuit ? wta_circuit_gates(result->circuit) : 0;
}

/* Whether the circuit in hand answers the question. */
static bool is_answered(const struct wta_search_result *result,
                        const struct wta_search_options *options) {
  return result->circuit && (options->decide ? upper_bound(result) <= options->gates
                                             : upper_bound(result) == result->lower);
}

/* Saves the weights under the size of their circuit, unless one as small is known. */
static bool keep_fit(const struct schedule *schedule, const struct plan *plan,
                     const fmpz_mat_t weights, struct wta_error *error) {
  if (!schedule->options->checkpoint) return true;
  const struct wta_search_result *result = schedule->context;
  struct wta_refutation *kept = result->refutation;
  g_autoptr(wta_circuit) circuit = realize(kept->question, plan, weights);
  const size_t gates = wta_circuit_gates(circuit);
  if ((result->circuit && upper_bound(result) <= gates) ||
      (kept->stored_gates && kept->stored_gates <= gates))
    return true;
  kept->stored_gates = gates;
  return store_save_circuit(kept->store, gates, plan, weights, error);
}

static bool take_fit(struct schedule *schedule, const struct plan *plan, const fmpz_mat_t weights,
                     struct wta_error *error) {
  struct wta_search_result *result = schedule->context;
  const struct question *question = schedule->tree->question;
  const struct wta_budget *budget = schedule->options->budget;
  /* Before shrinking, which takes a while, and after it, since it can leave gates unread. */
  if (!keep_fit(schedule, plan, weights, error)) return false;
  fmpz_mat_t small;
  fmpz_mat_init_set(small, weights);
  if (question->pool) shrink_weights(question, plan, small, budget);
  /* The weights are known to fit, so the last check may overrun the budget a little. */
  struct wta_budget *grace = wta_budget_spent(budget) ? wta_budget_new(0.5) : NULL;
  const bool taken = keep_fit(schedule, plan, small, error) &&
                     adopt(result, question->problem, realize(question, plan, small),
                           grace ? grace : budget, error);
  wta_budget_free(grace);
  fmpz_mat_clear(small);
  schedule->progress.upper = upper_bound(result);
  return taken;
}

/* The smallest circuit that an earlier run has left in the checkpoint. */
static bool take_stored_circuit(struct wta_refutation *kept, struct schedule *schedule,
                                struct wta_error *error) {
  const struct wta_search_options *options = schedule->options;
  const size_t most = options->decide ? MIN(options->gates, MAX_GATES) : MAX_GATES;
  for (size_t gates = 1; options->checkpoint && gates <= most; gates++) {
    struct plan plan;
    fmpz_mat_t weights;
    if (!store_load_circuit(schedule->store, gates, &plan, weights)) continue;
    kept->stored_gates = gates;
    const bool taken = take_fit(schedule, &plan, weights, error);
    fmpz_mat_clear(weights);
    return taken;
  }
  return true;
}

static bool sweep(struct wta_search_result *result, struct schedule *schedule,
                  struct wta_error *error) {
  const struct question *question = schedule->tree->question;
  const struct wta_search_options *options = schedule->options;
  /* At depth 1 every gate that matters is an output. */
  const size_t useful = question->problem->depth == 1 ? question->outputs : SIZE_MAX;
  const size_t last = options->decide ? MIN(useful, options->gates) : useful;
  for (bool refuted = true; refuted && result->lower <= MIN(last, MAX_GATES);) {
    if (is_answered(result, options)) break;
    const size_t gates = options->decide ? MIN(last, MAX_GATES) : result->lower;
    schedule->progress.lower = result->lower;
    schedule->progress.upper = upper_bound(result);
    if (!schedule_decide(schedule, gates, &refuted, error)) return false;
    if (refuted) result->lower = gates + 1;
  }
  if (result->lower > last) result->status = WTA_SEARCH_IMPOSSIBLE;
  return !result->circuit || upper_bound(result) >= result->lower ||
         FAULT(error, "the search refuted a size for which it has a circuit");
}

static bool search_cases(struct wta_search_result *result, const struct wta_search_options *options,
                         bool listed, struct wta_error *error) {
  struct wta_refutation *kept = result->refutation;
  kept->tree = tree_new(kept->question, options->budget);
  if (options->prove || options->checkpoint) {
    kept->store = store_open(kept->question, options->checkpoint, options->job, error);
    if (!kept->store) return false;
  }
  g_autofree char *job = options->job ? store_load_job(kept->store, options->job, error) : NULL;
  if (options->job && !job) return false;

  g_autoptr(GPtrArray) open = g_ptr_array_new();
  struct schedule schedule = {kept->tree,        kept->store,       options,     job,
                              .offer = take_fit, .context = result, .open = open};
  bool done =
      !listed || (take_stored_circuit(kept, &schedule, error) && sweep(result, &schedule, error));
  result->lemmas = schedule.progress.lemmas;
  result->cubes = schedule.progress.refuted_cubes;
  const bool answered = is_answered(result, options), stopped = wta_budget_spent(options->budget);
  if (answered)
    g_ptr_array_set_size(open, 0);
  else if (job)
    result->open_jobs = schedule.job_open || stopped;
  /* An empty list would say that the question is settled. */
  const bool stopped_early =
      stopped && !open->len && !answered && result->status == WTA_SEARCH_UNKNOWN;
  if (done && !stopped_early && options->checkpoint && !job) {
    result->open_jobs = open->len;
    done = store_save_jobs(kept->store, open, error);
  }

  kept->tree->budget = NULL;
  return done;
}

static bool search(struct wta_search_result *result, const struct wta_problem *problem,
                   const struct wta_search_options *options, struct wta_error *error) {
  const size_t witness = problem->table ? 0 : wta_witness_gates(problem);
  if (witness && options->decide && witness <= options->gates) {
    result->lower = problem->n; /* the outputs all differ */
    return start_from(result, problem, options, wta_witness(problem, NULL), error);
  }
  struct question *question = result->refutation->question = question_new(problem, error);
  if (!question) return false;
  result->lower = plan_least_gates(question, &(struct plan){0});
  if (witness && !start_from(result, problem, options, wta_witness(problem, NULL), error))
    return false;
  const bool listed = question_list_points(question, options->budget);
  if (listed && problem->table && !start_from(result, problem, options, staircase(question), error))
    return false;
  return search_cases(result, options, listed, error);
}

static bool check_options(const struct wta_search_options *options, struct wta_error *error) {
  if ((options->split || options->job) && !options->checkpoint)
    return REFUSE(error, "jobs live in a checkpoint directory, and none is given");
  if (options->split && options->job)
    return REFUSE(error, "a run either makes the list of jobs or works on one, not both");
  if (options->job && options->prove)
    return REFUSE(error, "one job gives no proof; ask for it in the run that merges them");
  return options->jobs <= WTA_MAX_JOBS ||
         REFUSE(error, "at most %d threads can work", WTA_MAX_JOBS);
}

struct wta_search_result *wta_search(const struct wta_problem *problem,
                                     const struct wta_search_options *options,
                                     struct wta_error *error) {
  if (!wta_problem_check(problem, error) || !check_options(options, error)) return NULL;
  struct wta_search_result *result = g_new(struct wta_search_result, 1);
  *result = (struct wta_search_result){WTA_SEARCH_UNKNOWN, .lower = 1,
                                       .refutation = g_new0(struct wta_refutation, 1)};
  if (!search(result, problem, options, error)) {
    wta_search_result_free(result);
    return NULL;
  }
  if (is_answered(result, options))
    result->status = options->decide ? WTA_SEARCH_FOUND : WTA_SEARCH_OPTIMAL;
  return result;
}

bool wta_search_write_proof(const struct wta_search_result *result, FILE *stream,
                            struct wta_error *error) {
  const struct wta_refutation *kept = result->refutation;
  if (!kept->store) return REFUSE(error, "this search kept nothing to make a proof from");
  const bool tight = upper_bound(result) == result->lower;
  return proof_write(kept->tree, kept->store, result->lower - 1, tight ? result->circuit : NULL,
                     stream, error);
}
