/* Proposes designs, builds each as a circuit, and keeps the smallest whose error is proved. */
#include "approx/bound.h"
#include "approx/line.h"
#include "approx/pursuit.h"

#include <math.h>

/* Efforts, in boxes. They make a run repeatable, which a share of the time would not. */
enum {
  BOXES_FOR_A_PROOF = 30000000,
  BOXES_FOR_A_TRY = 300000,
  BOXES_FOR_SHRINKING = 1000000,
  BOXES_FOR_TIGHTENING = 100000,
};

enum { MOST_NUDGES = 150 };

struct job {
  const struct wta_target *target;
  const struct wta_budget *budget;
  struct wta_error *error;
  bool failed;
  fmpq eps;
  struct warp *warp;
  struct wta_approx *result;
  fmpq bound;                      /* on the error of the result's circuit */
  double place[WTA_MAX_VARIABLES]; /* where the last proof failed */
  size_t boxes;                    /* in all proofs so far */
};

void wta_approx_free(struct wta_approx *approx) {
  if (!approx) return;
  wta_circuit_free(approx->circuit);
  mpq_clear(approx->error);
  wta_vector_free(approx->counterexample);
  g_free(approx);
}

static struct job job_new(const struct wta_target *target, const mpq_t eps,
                          const struct wta_budget *budget, struct wta_error *error) {
  struct job job = {.target = target,
                    .budget = budget,
                    .error = error,
                    .eps = RATIONAL(0),
                    .bound = RATIONAL(0),
                    .result = g_new0(struct wta_approx, 1)};
  fmpq_set_mpq(&job.eps, eps);
  mpq_init(job.result->error);
  job.result->status = WTA_APPROX_UNDECIDED;
  if (target->doubt) g_strlcpy(job.result->reason, target->doubt, sizeof job.result->reason);
  job.failed = mpq_cmp_si(eps, 1, WTA_MAX_APPROX_SUMS) <= 0 || mpq_cmp_si(eps, 1, 1) > 0;
  if (job.failed)
    error_set(error, WTA_ERROR_INPUT,
              "eps must be above 1/%d and at most 1; a range of 1 takes more than 1/eps sums, and "
              "the limit is %d",
              WTA_MAX_APPROX_SUMS, WTA_MAX_APPROX_SUMS);
  return job;
}

/* Rounds `bound` up to four digits, or as many more as keep it below eps. */
static void shorten(mpq_t result, const fmpq *bound, const fmpq *eps) {
  g_auto(fmpq) decimal = RATIONAL(0);
  g_auto(fmpz) scale = 1;
  do {
    fmpz_mul_ui(&scale, &scale, 10);
    fmpz_mul(&decimal.num, &bound->num, &scale);
    fmpz_cdiv_q(&decimal.num, &decimal.num, &bound->den);
    fmpz_set(&decimal.den, &scale);
  } while ((!fmpq_is_zero(bound) && fmpz_cmp_ui(&decimal.num, 1000) < 0) ||
           fmpq_cmp(&decimal, eps) >= 0);
  fmpq_canonicalise(&decimal);
  fmpq_get_mpq(result, &decimal);
}

static struct wta_approx *job_finish(struct job *job) {
  struct wta_approx *result = job->result;
  if (result->status == WTA_APPROX_WITHIN) shorten(result->error, &job->bound, &job->eps);
  if (result->status != WTA_APPROX_UNDECIDED)
    result->reason[0] = '\0';
  else if (wta_budget_spent(job->budget))
    g_strlcpy(result->reason, "time ran out", sizeof result->reason);
  fmpq_clear(&job->eps);
  fmpq_clear(&job->bound);
  warp_unref(job->warp);
  if (job->failed) g_clear_pointer(&result, wta_approx_free);
  return result;
}

/* Notes where a proof failed. That may be where the function itself is at fault. */
static void note_failure(struct job *job, struct verdict *verdict) {
  const struct wta_target *target = job->target;
  for (size_t i = 0; i < target->variables; i++) job->place[i] = fmpq_get_d(&verdict->u[i]);
  target_from_cube(verdict->u, target, verdict->u);
  if (target->function) job->failed = !target_check_point(target, verdict->u, job->error);
  double z[WTA_MAX_VARIABLES];
  for (size_t i = 0; i < target->variables; i++) z[i] = fmpq_get_d(&verdict->u[i]);
  g_autofree char *place = target_describe_place(target, z);
  g_snprintf(job->result->reason, sizeof job->result->reason,
             "the error could not be bounded below eps near %s", place);
}

/* If the error is within eps, the circuit's figures become the result's. A counterexample is left
 * in the target's own coordinates. */
static struct verdict judge(struct job *job, const struct wta_circuit *circuit,
                            struct effort effort) {
  g_autoptr(staircase_t) stairs = staircase_new(circuit, job->target, job->error);
  job->failed = !stairs;
  if (!stairs) return NO_VERDICT;
  effort.budget = job->budget;
  struct verdict verdict = bound_error(stairs, job->target, &job->eps, effort);
  job->boxes += verdict.boxes + stairs->gate->size;
  if (verdict.status != WTA_APPROX_WITHIN) {
    note_failure(job, &verdict);
    return verdict;
  }
  job->result->status = WTA_APPROX_WITHIN;
  job->result->sums = stairs->gate->size;
  job->result->k = stairs->gate->k;
  fmpq_set(&job->bound, &verdict.bound);
  return verdict;
}

static enum wta_approx_status attempt(struct job *job, const struct design *design, size_t boxes,
                                      size_t tightening) {
  g_autoptr(wta_circuit) circuit = design_build(design, job->target, job->warp, job->budget);
  if (!circuit) return WTA_APPROX_UNDECIDED;
  g_auto(verdict_t) verdict =
      judge(job, circuit, (struct effort){.boxes = boxes, .tightening = tightening});
  if (verdict.status == WTA_APPROX_WITHIN) {
    wta_circuit_free(job->result->circuit);
    job->result->circuit = g_steal_pointer(&circuit);
  }
  return verdict.status;
}

static bool may_go_on(const struct job *job) {
  return !job->failed && !job->target->doubt && !wta_budget_spent(job->budget);
}

static bool is_open(const struct job *job) { return may_go_on(job) && !job->result->circuit; }

static void give_up_on_size(struct job *job) {
  g_snprintf(job->result->reason, sizeof job->result->reason,
             "no fit was found within the limit of %d sums; raise eps", WTA_MAX_APPROX_SUMS);
}

static void fit_line(struct job *job, size_t axis) {
  g_autoptr(line_t) line =
      line_new(job->target, axis, job->warp, fmpq_get_d(&job->eps), job->budget);
  for (int round = 0; round < 30 && job->boxes < BOXES_FOR_A_PROOF && is_open(job); round++) {
    g_auto(design_t) design = {0};
    if (!line_design(line, &design)) {
      give_up_on_size(job);
      return;
    }
    if (attempt(job, &design, BOXES_FOR_A_PROOF, BOXES_FOR_TIGHTENING) != WTA_APPROX_WITHIN)
      line_learn(line, job->place[axis]);
  }
}

/* The k from which on the steps of the ridges fit into the room, even if they all add up. */
static double safe_k(const struct fit *fit, const struct corridor *corridor) {
  return (double)fit->ridges.size / 2 / (corridor->room - fit->miss);
}

/* A first circuit, with room to spare so that its proof is short. */
static void prove_fit(struct job *job, struct fit *fit, struct corridor *corridor) {
  for (int round = 0; round < 12 && job->boxes < BOXES_FOR_A_PROOF && is_open(job); round++) {
    if (fit->miss >= 0.9 * corridor->room) {
      g_strlcpy(job->result->reason,
                "no fit came close enough; the function is too rough for this eps",
                sizeof job->result->reason);
      return;
    }
    const double k = fmin((1.2 + 0.1 * round) * safe_k(fit, corridor), WTA_MAX_APPROX_SUMS);
    g_auto(design_t) design = ridges_cut(&fit->ridges, (size_t)k + 1, corridor->random);
    if (!design.cuts) {
      give_up_on_size(job);
      return;
    }
    if (attempt(job, &design, BOXES_FOR_A_PROOF, 0) == WTA_APPROX_WITHIN) return;
    corridor_add(corridor, job->place);
    polish(fit, corridor);
  }
}

/* True if it finds a smaller circuit with this k. Cuts move out of the way of a counterexample so
 * many times. */
static bool try_k(struct job *job, const struct fit *fit, GRand *random, size_t k, size_t boxes,
                  int nudges) {
  g_auto(design_t) design = ridges_cut(&fit->ridges, k, random);
  if (design_sums(&design) >= job->result->sums) return false;
  for (const size_t most = job->boxes + boxes; job->boxes < most && may_go_on(job); nudges--) {
    if (attempt(job, &design, most - job->boxes, 0) == WTA_APPROX_WITHIN) return true;
    if (!nudges || !ridges_nudge(&fit->ridges, &design, job->place)) break;
  }
  return false;
}

/* The steps of the ridges seldom all add up, so a smaller k often works. Bisect, and then try other
 * offsets just below the best so far. */
static void shrink(struct job *job, const struct fit *fit, GRand *random) {
  const size_t each = BOXES_FOR_A_TRY + 2 * job->boxes;
  const size_t most = job->boxes + BOXES_FOR_SHRINKING + each;
  for (size_t fails = 0; fails + 1 < job->result->k && job->boxes < most && may_go_on(job);) {
    const size_t k = (fails + job->result->k) / 2;
    if (!try_k(job, fit, random, k, each, 0)) fails = k;
  }
  for (int round = 0; round < 30 && job->boxes < most && may_go_on(job); round++) {
    const size_t k = job->result->k, less = g_rand_int_range(random, 0, 2 + (gint32)(k / 50));
    if (less < k) try_k(job, fit, random, k - less, each, fit->ridges.size > 2 ? MOST_NUDGES : 0);
  }
}

static void fit_ridges(struct job *job) {
  g_autoptr(corridor_t) corridor =
      corridor_new(job->target, job->warp, fmpq_get_d(&job->eps), job->budget);
  g_autofree struct fit *fit = pursue(corridor);
  prove_fit(job, fit, corridor);
  if (!job->result->circuit) return;
  shrink(job, fit, corridor->random);
  if (!may_go_on(job) || job->target->samples) return;
  const struct effort tightening = {.boxes = 3 * (size_t)BOXES_FOR_TIGHTENING,
                                    .tightening = BOXES_FOR_TIGHTENING};
  struct verdict tighter = judge(job, job->result->circuit, tightening);
  verdict_clear(&tighter);
}

struct wta_approx *wta_approximate(const struct wta_target *target, const mpq_t eps,
                                   const char *warp, const struct wta_budget *budget,
                                   struct wta_error *error) {
  struct job job = job_new(target, eps, budget, error);
  if (!job.failed) job.warp = warp_parse(warp ? warp : "linear", error);
  job.failed = !job.warp || !target_check_repeats(target, &job.eps, error);
  size_t varying = 0, axis = 0;
  for (size_t i = 0; i < target->variables; i++)
    if (target->varies[i]) varying++, axis = i;
  if (may_go_on(&job) && varying <= 1) fit_line(&job, axis);
  if (may_go_on(&job) && varying > 1) fit_ridges(&job);
  return job_finish(&job);
}

struct wta_approx *wta_approx_check(const struct wta_target *target, const mpq_t eps,
                                    const struct wta_circuit *circuit,
                                    const struct wta_budget *budget, struct wta_error *error) {
  struct job job = job_new(target, eps, budget, error);
  static const struct effort efforts[] = {
      {.boxes = BOXES_FOR_A_TRY, .tightening = BOXES_FOR_TIGHTENING},
      {.boxes = BOXES_FOR_A_PROOF, .haste = 8},
      {.boxes = BOXES_FOR_A_PROOF, .haste = 64},
      {.boxes = 4 * (size_t)BOXES_FOR_A_PROOF},
  };
  for (size_t e = 0; e < G_N_ELEMENTS(efforts) && may_go_on(&job); e++) {
    g_auto(verdict_t) verdict = judge(&job, circuit, efforts[e]);
    job.result->status = verdict.status;
    if (verdict.status == WTA_APPROX_EXCEEDED)
      job.result->counterexample = vector_export(verdict.u, target->variables);
    if (verdict.status != WTA_APPROX_UNDECIDED) break;
  }
  return job_finish(&job);
}
