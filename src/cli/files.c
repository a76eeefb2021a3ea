#include "files.h"

#include <wta/output.h>

enum exit_code report_unread(const struct invocation *invocation, const struct wta_error *error) {
  if (error->kind == WTA_ERROR_STOPPED && invocation->json) {
    const char *keys = invocation->command->unread_json;
    json_t *object = json_pack("{s:s}", "status", "unknown");
    if (keys) json_object_update_new(object, json_loads(keys, 0, NULL));
    print_json(object);
  }
  return report_error(error);
}

enum exit_code load_circuit(const struct invocation *invocation, const char *path, unsigned flags,
                            struct wta_circuit **circuit) {
  struct wta_error error;
  *circuit = wta_circuit_read(path, flags, invocation->budget, &error);
  return *circuit ? EXIT_YES : report_unread(invocation, &error);
}

enum exit_code load_points(const struct invocation *invocation, const char *path,
                           const struct wta_circuit *circuit, struct wta_table **points) {
  struct wta_error error;
  *points = wta_points_read(path, circuit, invocation->budget, &error);
  return *points ? EXIT_YES : report_unread(invocation, &error);
}

enum exit_code save_circuit(const struct wta_circuit *circuit, const char *path) {
  struct wta_error error;
  struct wta_output *output = wta_output_open(path ? path : "-", &error);
  if (!output) return report_error(&error);
  wta_circuit_write(circuit, wta_output_stream(output));
  return wta_output_commit(output, &error) ? EXIT_YES : report_error(&error);
}
