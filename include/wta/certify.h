/* One answer for a candidate circuit: correct and optimal, correct, or wrong on this input. */
#pragma once

#include "coverage.h"
#include "witness.h"

WTA_BEGIN_DECLS

enum wta_certificate_status {
  WTA_CERTIFIED_OPTIMAL, /* correct, with as few gates as the proved bound allows */
  WTA_CERTIFIED_CORRECT, /* a smaller circuit may exist */
  WTA_CERTIFIED_WRONG,
  WTA_CERTIFIED_UNKNOWN, /* the budget ran out */
};

struct wta_certificate {
  enum wta_certificate_status status;
  size_t gates;
  struct wta_bound lower;
  size_t witness_gates;        /* the size of the best known construction; 0 if there is none */
  struct wta_verdict *verdict; /* the verifier's, or else the failure of the replay */
  /* Each gate's role. NULL for a grid or a table, and if the replay failed or was stopped. */
  struct wta_coverage *coverage;
};

/* The circuit must be feedforward, with threshold gates only, and must outlive the result. */
struct wta_certificate *wta_certify(const struct wta_circuit *circuit,
                                    const struct wta_problem *problem,
                                    const struct wta_budget *budget, struct wta_error *error);
void wta_certificate_free(struct wta_certificate *certificate);

/* "optimal", "correct", "wrong" or "unknown". */
const char *wta_certificate_name(enum wta_certificate_status status);

WTA_END_DECLS
