#pragma once

#include "host/pinn/fit.hpp"
#include "host/pinn/solver.hpp"

namespace scvhost::bench {

/// A manifest's problem, set up as `scvhost run` does it, but with the parts in reach.
struct Subject {
  /// With `equation_only` there is one term, and nothing is scaled.
  explicit Subject(const Entry& manifest, bool equation_only = false)
      : registry(load_plugins(manifest)),
        problem(problem_of(manifest, registry, equation_only)),
        settings(read_settings(manifest, registry, problem)),
        fit(problem, settings, equation_only ? unit_scales(problem) : infer_scales(problem),
            settings.network.hidden) {}

  Registry registry;
  Problem problem;
  Settings settings;
  Fit fit;

 private:
  static Problem problem_of(const Entry& manifest, const Registry& registry, bool equation_only) {
    Problem problem = read_problem(manifest, registry);
    if (equation_only) problem.terms.erase(problem.terms.begin() + 1, problem.terms.end());
    return problem;
  }
};

}  // namespace scvhost::bench
