/* Gates on the same layer do not read each other, so one k-WTA gate can give them all. Nothing is
 * complemented and nothing repeated, and a wire that skips layers stays as it is. */
#include "compile/methods.h"
#include "compile/simplify.h"

bool plan_layers(struct plan *plan, struct wta_error *error) {
  const struct wta_circuit *source = plan->source;
  g_autofree size_t *layers = live_layers(source);
  g_autoptr(GPtrArray) members = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  for (signal_id s = 0; s < source->signals; s++) {
    if (layers[s] > members->len) g_ptr_array_add(members, g_array_new(false, false, sizeof s));
    if (layers[s]) g_array_append_val((GArray *)members->pdata[layers[s] - 1], s);
  }
  for (guint layer = members->len; layer-- > 0;)
    if (!plan_layer(plan, members->pdata[layer], error)) return false;
  return true;
}
