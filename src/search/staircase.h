/* A first circuit for any table, so that a search cut short has an upper bound. */
#pragma once

#include "model/circuit.h"
#include "search/question.h"

/* Two layers: parallel hyperplanes that cut the rows wherever a label changes, and outputs that add
 * up the changes. NULL at depth 1, and where checking it on the table would take long. */
struct wta_circuit *staircase(const struct question *question);
