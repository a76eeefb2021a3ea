#include "table_options.h"

const GOptionEntry table_options[] = {G_OPTION_ENTRY_NULL};

enum exit_code table_from_options(const struct invocation *invocation, struct wta_table **table) {
  (void)invocation;
  *table = NULL;
  return EXIT_YES;
}
