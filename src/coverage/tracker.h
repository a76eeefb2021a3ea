/* Exact evaluation of a threshold circuit along a path of points in the unit box, at a cost that
 * follows what changes. Gates that lead to no output are left out.
 *
 * A comparator depends only on the order of its two inputs, so a move does not visit it: the caller
 * says which orders have changed. Every other gate keeps its sum as an integer, with the inputs
 * rounded to a fixed point, and is summed in rationals only when that rounding could matter. */
#pragma once

#include "coverage/scaled.h"

#define NO_GATE SIZE_MAX

/* A value for an input. The tracker borrows `exact` for as long as an input has it. */
struct level {
  fmpq exact;
  slong rounded;
};

struct level level_of(const fmpq *value);

struct tracker;

/* Starts with input i at levels[i], and with every output wanted off. */
struct tracker *tracker_new(const struct wta_circuit *circuit, const struct scaled_gate *gates,
                            const struct level *levels);
void tracker_free(struct tracker *tracker);

void tracker_move(struct tracker *tracker, size_t input, const struct level *level);
/* Records that x_a is now greater than x_b or, with `tied`, equal to it. */
void tracker_order(struct tracker *tracker, size_t a, size_t b, bool tied);
/* Records that an output which was wanted off is now wanted on, or the reverse. */
void tracker_want(struct tracker *tracker, size_t output, bool on);

/* Brings the gates up to date, once the orders recorded agree with the moves. Returns the first
 * gate that has changed at some time since the last call, or NO_GATE. */
size_t tracker_settle(struct tracker *tracker);
/* After settling: whether every output is as wanted. */
bool tracker_right(const struct tracker *tracker);
/* The inputs, borrowed. */
const fmpq *tracker_point(const struct tracker *tracker);
