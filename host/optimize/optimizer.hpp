#pragma once

#include <cstdint>

#include "host/optimize/objective.hpp"
#include "host/optimize/state.hpp"

namespace scvhost {

struct Step {
  at::Tensor loss;      ///< [], the latest loss that the step computed at an accepted point
  at::Tensor gradient;  ///< [P], the latest gradient, likewise
  std::int64_t evaluations = 0;
  bool stalled = false;       ///< No lower loss was found, and `x` is unchanged
  bool is_unchecked = false;  ///< If the loss is not finite, it stalled without knowing
};

class Optimizer {
 public:
  virtual ~Optimizer() = default;

  /// Moves `x` in place.
  virtual Step step(Objective& objective, at::Tensor& x) = 0;

  /// For a schedule, where the optimizer has a learning rate.
  virtual void scale_rate(double /*share*/) {}

  /// The points were redrawn: a remembered loss or gradient is stale, but curvature is kept.
  virtual void objective_changed() {}

  /// The parameters were rescaled or added to: nothing that is remembered about them holds.
  virtual void parameters_changed() { objective_changed(); }

  virtual State save() const = 0;
  virtual void load(const State& state) = 0;
};

}  // namespace scvhost
