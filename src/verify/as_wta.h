/* Two different circuits for k-WTA agree because inputs are totally ordered, which takes the solver
 * long to work out. If one of them is k-WTA under a tie rule that leaves nothing open, the other
 * equals it exactly where it is k-WTA too, and the verifier's counting applies. */
#pragma once

#include "verify/question.h"

/* For linear circuits on any set but WTA_POINTS. Returns false, with no answer, unless the
 * reference is shown to be k-WTA. */
bool compare_as_wta(const struct question *question, enum sat_answer *answer, fmpq *point);
