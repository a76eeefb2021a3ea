#include "model/table.h"
#include "model/circuit.h"
#include "support/testing.h"
#include "wta/formats.h"

static void check_alignment(const char *csv, const char *wanted) {
  static const char text[] = "inputs a_1 b c\np = a_1 >= 1\nq = b >= 1\noutputs p q\n";
  g_autoptr(wta_circuit) circuit = wta_circuit_parse(text, strlen(text), "c.tc", 0, NULL);
  g_autoptr(wta_table) table = wta_table_parse(csv, strlen(csv), "t.csv", NULL, NULL, NULL);
  wta_table_align(table, circuit);
  g_autofree char *written = NULL;
  size_t size = 0;
  FILE *stream = open_memstream(&written, &size);
  wta_table_write(table, stream);
  fclose(stream);
  assert_string_equal(written, wanted);
  assert_ptr_equal(table_find(table, table_row(table, 0)->point), table_row(table, 0));
}

static void columns_named_like_a_circuit_take_its_order(void **state) {
  (void)state;
  check_alignment("B,c,a.1,out:q,out:p\n2,3,1,0,-\n", "a.1,B,c,out:p,out:q\n1,2,3,-,0\n");
}

static void columns_with_other_names_keep_their_order(void **state) {
  (void)state;
  check_alignment("c,b,z,out:q,out:r\n2,3,1,0,-\n", "c,b,z,out:q,out:r\n2,3,1,0,-\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(columns_named_like_a_circuit_take_its_order),
      cmocka_unit_test(columns_with_other_names_keep_their_order),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
