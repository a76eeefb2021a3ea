/* Long lists of Boolean points. Evaluating a large circuit on each costs the product of the two
 * sizes; halving the cube looks at a gate only while the inputs so far leave it open. */
#pragma once

#include "verify/question.h"

/* For linear circuits on WTA_POINTS. Returns false, with no answer, where listing suits better. */
bool search_boolean_rows(const struct question *question, enum sat_answer *answer, fmpq *point);
