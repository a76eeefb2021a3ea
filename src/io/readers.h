/* The reader of each format. formats.c picks one. */
#pragma once

#include "io/source.h"
#include "model/circuit.h"
#include "model/table.h"
#include "wta/formats.h"

struct wta_circuit *tc_read(struct source *source, unsigned flags, struct wta_error *error);
struct wta_circuit *th_read(struct source *source, unsigned flags, struct wta_error *error);

struct wta_table *pla_read(struct source *source, const struct wta_columns *columns,
                           struct wta_error *error);
struct wta_table *truth_read(struct source *source, const struct wta_columns *columns,
                             struct wta_error *error);
struct wta_table *csv_read(struct source *source, const struct wta_columns *columns,
                           struct wta_error *error);
/* With a NULL circuit, every column is an input. */
struct wta_table *csv_read_points(struct source *source, const struct wta_circuit *circuit,
                                  struct wta_error *error);
