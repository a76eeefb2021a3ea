#include "files.h"

#include <sys/stat.h>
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

/* The kind of file, as in st_mode, that both paths lead to; 0 if there is no such file. */
static mode_t common_file(const char *one, const char *other) {
  struct stat first, second;
  const bool same = stat(one, &first) == 0 && stat(other, &second) == 0 &&
                    first.st_dev == second.st_dev && first.st_ino == second.st_ino;
  return same ? first.st_mode : 0;
}

bool is_same_file(const char *one, const char *other) {
  if (!one || !other || g_str_equal(one, "-") || g_str_equal(other, "-")) return false;
  if (g_file_test(one, G_FILE_TEST_EXISTS)) return S_ISREG(common_file(one, other));
  g_autofree char *name = g_path_get_basename(one), *other_name = g_path_get_basename(other);
  g_autofree char *place = g_path_get_dirname(one), *other_place = g_path_get_dirname(other);
  return g_str_equal(name, other_name) && common_file(place, other_place);
}

enum exit_code save_circuit(const struct wta_circuit *circuit, const char *path) {
  struct wta_error error;
  struct wta_output *output = wta_output_open(path ? path : "-", &error);
  if (!output) return report_error(&error);
  wta_circuit_write(circuit, wta_output_stream(output));
  return wta_output_commit(output, &error) ? EXIT_YES : report_error(&error);
}
