#pragma once

#include "model/base.h"
#include "wta/encode.h"

/* Refuses a question that neither format takes. */
bool check_question(const struct wta_problem *problem, size_t gates, struct wta_error *error);

/* The question in words, as one comment line that starts with `mark`. */
void write_heading(const struct wta_problem *problem, size_t gates, char mark, FILE *stream);
