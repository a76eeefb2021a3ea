#include "files.h"

#include <wta/output.h>

struct wta_circuit *load_circuit(const char *path, unsigned flags) {
  struct wta_error error;
  struct wta_circuit *circuit = wta_circuit_read(path, flags, &error);
  if (!circuit) report_error(&error);
  return circuit;
}

struct wta_table *load_points(const char *path, const struct wta_circuit *circuit) {
  struct wta_error error;
  struct wta_table *points = wta_points_read(path, circuit, &error);
  if (!points) report_error(&error);
  return points;
}

enum exit_code save_circuit(const struct wta_circuit *circuit, const char *path) {
  struct wta_error error;
  struct wta_output *output = wta_output_open(path ? path : "-", &error);
  if (!output) return report_error(&error);
  wta_circuit_write(circuit, wta_output_stream(output));
  return wta_output_commit(output, &error) ? EXIT_YES : report_error(&error);
}
