#include "support/fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  fuzz_circuit(data, size, "fuzz.th");
  return 0;
}
