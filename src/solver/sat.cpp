// The project's only C++: CaDiCaL offers its propagator interface in no other language.
#include "solver/sat.h"

#include <cadical.hpp>
#include <cstdlib>
#include <initializer_list>

struct sat final : CaDiCaL::ExternalPropagator, CaDiCaL::Terminator, CaDiCaL::Learner {
  sat_options options;
  CaDiCaL::Solver solver;
  std::vector<int> trail, learned;
  std::vector<size_t> levels;           // where each decision level starts on the trail
  std::vector<char> assigned = {false}; // CaDiCaL may report a literal of the root level again
  const int *lemma = nullptr;           // the part not handed over yet

  int64_t lemmas_left = 0;

  explicit sat(const sat_options &given) : options(given) {
    solver.set("quiet", 1);
    solver.set("seed", options.seed);
    solver.set("factor", 0); // it would add variables of its own
    if (options.theory) {
      solver.configure("plain");
      for (const char *name : {"ilb", "chrono", "lucky"}) solver.set(name, 0);
    }
    if (options.theory_decides) {
      solver.set("bump", 0);
      solver.set("stabilizeonly", 1);
      solver.set("reluctantint", 32);
      solver.set("reduceint", 15); // few variables make for long watch lists
    }
    if (options.trace) {
      solver.set("lidrup", 1);
      solver.set("binary", 1);
      solver.trace_proof(options.trace, "trace");
    }
    if (options.theory) solver.connect_external_propagator(this);
    if (options.theory && options.theory->learned) solver.connect_learner(this);
    solver.connect_terminator(this);
  }

  void notify_assignment(const std::vector<int> &literals) override {
    for (int literal : literals) {
      if (assigned[std::abs(literal)]) continue;
      assigned[std::abs(literal)] = true;
      trail.push_back(literal);
      options.theory->assign(options.context, literal);
    }
  }

  void notify_new_decision_level() override { levels.push_back(trail.size()); }

  void notify_backtrack(size_t level) override {
    if (level >= levels.size()) return;
    for (; trail.size() > levels[level]; trail.pop_back()) {
      assigned[std::abs(trail.back())] = false;
      options.theory->unassign(options.context, trail.back());
    }
    levels.resize(level);
  }

  bool has_lemma(bool complete) {
    if (lemma) return true;
    lemma = options.theory->lemma(options.context, complete);
    lemmas_left -= lemma != nullptr;
    return lemma;
  }

  bool cb_check_found_model(const std::vector<int> & /*model*/) override {
    return !has_lemma(true);
  }

  bool cb_has_external_clause(bool &forgettable) override {
    forgettable = true;
    return has_lemma(false);
  }

  int cb_add_external_clause_lit() override {
    const int literal = *lemma;
    lemma = literal ? lemma + 1 : nullptr;
    return literal;
  }

  int cb_decide() override {
    return options.theory->decide ? options.theory->decide(options.context) : 0;
  }

  bool learning(int /*size*/) override { return true; }

  void learn(int literal) override {
    learned.push_back(literal);
    if (literal) return;
    options.theory->learned(options.context, learned.data());
    learned.clear();
  }

  bool terminate() override { return lemmas_left <= 0 || wta_budget_spent(options.budget); }
};

sat *sat_new(const sat_options *options) { return new sat(*options); }

void sat_free(sat *sat) { delete sat; }

int sat_new_variable(sat *sat, bool observed) {
  const int variable = static_cast<int>(sat->assigned.size());
  sat->assigned.push_back(false);
  if (observed)
    sat->solver.add_observed_var(variable);
  else
    sat->solver.resize(variable);
  return variable;
}

void sat_add_clause(sat *sat, const int *literals, size_t size) {
  for (size_t i = 0; i < size; i++) sat->solver.add(literals[i]);
  sat->solver.add(0);
}

void sat_assume(sat *sat, int literal) { sat->solver.assume(literal); }

sat_answer sat_solve(sat *sat, int effort) {
  if (effort > 0) sat->solver.limit("conflicts", effort);
  sat->lemmas_left = effort > 0 ? effort : INT64_MAX;
  return static_cast<sat_answer>(sat->solver.solve());
}

bool sat_is_fixed(const sat *sat, int variable) { return sat->solver.fixed(variable); }
