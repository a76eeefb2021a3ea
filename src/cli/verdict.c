#include "verdict.h"

enum exit_code verdict_exit_code(const struct wta_verdict *verdict) {
  static const enum exit_code codes[] = {[WTA_VERDICT_CORRECT] = EXIT_YES,
                                         [WTA_VERDICT_WRONG] = EXIT_NO,
                                         [WTA_VERDICT_UNKNOWN] = EXIT_UNKNOWN};
  return codes[verdict->status];
}

json_t *verdict_to_json(const struct wta_verdict *verdict) {
  json_t *wanted = vector_to_json(verdict->wanted);
  for (size_t o = 0; o < json_array_size(wanted); o++)
    if (verdict->dont_care[o]) json_array_set_new(wanted, o, json_null());
  return json_pack("{ss so so so}", "status", wta_verdict_name(verdict->status), "counterexample",
                   vector_to_json(verdict->counterexample), "wanted", wanted, "got",
                   vector_to_json(verdict->got));
}

void print_counterexample(const struct wta_verdict *verdict, const struct wta_circuit *circuit,
                          const char *wanted_label, const char *got_label) {
  printf("  %-8s", "input");
  print_vector(stdout, verdict->counterexample, ',');
  printf("\n  %-7s", wanted_label);
  for (size_t o = 0; o < verdict->wanted->size; o++) {
    putchar(' ');
    if (verdict->dont_care[o])
      putchar('-');
    else
      mpq_out_str(stdout, 10, verdict->wanted->at[o]);
  }
  printf("\n  %-8s", got_label);
  print_vector(stdout, verdict->got, ' ');
  printf("\n  %-7s", "differ");
  for (size_t o = 0; o < verdict->wanted->size; o++)
    if (!verdict->dont_care[o] && !mpq_equal(verdict->wanted->at[o], verdict->got->at[o]))
      printf(" %s", wta_circuit_output_name(circuit, o));
  putchar('\n');
}

json_t *verification_to_json(const struct wta_verdict *verdict) {
  json_t *object = verdict_to_json(verdict);
  json_object_set_new(object, "too_deep", json_boolean(verdict->too_deep));
  json_object_set_new(object, "not_layered", json_boolean(verdict->not_layered));
  return object;
}

void print_verification(const struct wta_verdict *verdict, const struct wta_circuit *circuit,
                        const struct wta_problem *problem) {
  g_autofree char *task = wta_problem_describe(problem);
  switch (verdict->status) {
  case WTA_VERDICT_CORRECT: printf("correct: the circuit computes %s\n", task); break;
  case WTA_VERDICT_UNKNOWN: printf("unknown: stopped before an answer for %s\n", task); break;
  case WTA_VERDICT_WRONG:
    printf("wrong: the circuit does not compute %s\n", task);
    if (verdict->too_deep) printf("  its depth is %zu\n", wta_circuit_depth(circuit));
    if (verdict->not_layered) puts("  it is not layered");
    if (verdict->counterexample) print_counterexample(verdict, circuit, "wanted", "got");
    break;
  }
}
