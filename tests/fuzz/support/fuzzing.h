/* What the harnesses share. Besides not crashing, a reader must give a reason when it refuses, and
 * what it accepts must be the same after it is written and read again. */
#pragma once

#include "model/circuit.h"
#include "model/table.h"
#include "wta/formats.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* `name` has the extension that picks the reader. */
void fuzz_circuit(const uint8_t *data, size_t size, const char *name);
void fuzz_table(const uint8_t *data, size_t size, const char *name);

/* Checks what a reader returned, and releases it. */
void check_table(struct wta_table *table, const struct wta_error *error);
void check_refusal(const struct wta_error *error);
