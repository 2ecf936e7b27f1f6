// From a manifest to a trained model. This is all that the commands know of training.
#pragma once

#include <memory>

#include "host/pinn/outcome.hpp"
#include "host/pinn/reference.hpp"
#include "host/pinn/settings.hpp"

namespace scvhost {

class Marching;
class Training;

class Solver {
 public:
  /// Reads and checks everything, and trains nothing. Defaults are written into the manifest.
  explicit Solver(const Entry& manifest);
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;
  ~Solver();

  const Registry& registry() const { return registry_; }
  const Problem& problem() const { return problem_; }
  const Settings& settings() const { return settings_; }
  const Reference& reference() const { return reference_; }

  Training& training() { return *training_; }

  /// Each of the problem's terms at the latest review, on fresh points.
  std::vector<double> losses() const;

  /// With `best`, the model that the run would end with; otherwise the one being trained.
  Model model(bool best) const;

  Outcome outcome(StopReason reason) const;

  /// The present state of the open window, for showing: its problem, and for each of that
  /// problem's terms the training points and the residuals' scales.
  struct View {
    const Problem& problem;
    const std::vector<Columns>& points;
    const ResidualScales& residual_scales;
    Scales scales;
  };
  View view() const;

 private:
  Registry registry_;
  Problem problem_;
  Settings settings_;
  Reference reference_;
  std::unique_ptr<Marching> task_;
  std::unique_ptr<Training> training_;
};

}  // namespace scvhost
