// A long, stiff or fast problem is solved one stretch of time after another.
#pragma once

#include "host/pinn/approximation.hpp"

namespace scvhost {

constexpr std::size_t most_windows = 1000;

/// Whether each time depends on earlier ones alone, and nothing is shared between times.
bool can_march(const Problem& problem);

/// Gives the fields at the start of a window.
struct Handover {
  Approximation approximation;
  std::vector<double> parameters;

  Trial trial() const { return approximation.trial(parameters); }
};

/// The problem from `times.min` to `times.max`. After the first window, the fields and as many time
/// derivatives as the equation needs start from `earlier`, in place of the initial conditions.
Problem within(const Problem& problem, Range times, const std::shared_ptr<const Handover>& earlier);

}  // namespace scvhost
