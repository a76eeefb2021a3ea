/* The reader of each format. formats.c picks one. */
#pragma once

#include "io/source.h"
#include "model/circuit.h"

struct wta_circuit *tc_read(struct source *source, unsigned flags, struct wta_error *error);
