// What a solution gets wrong between evenly spread points.
#pragma once

#include "host/pinn/windows.hpp"
#include "host/problem/scales.hpp"

namespace scvhost {

struct BlindSpot {
  /// What it would add to the relative residual, if points fell there as often as they should.
  double relative = 0;
  std::string cause;  ///< A sentence, with the place and the remedy
};

/// The worst of the narrow features that the solution leaves unresolved, and of the jumps and
/// kinks in its networks, at which no derivative tells of the change that they make.
BlindSpot worst_blind_spot(const Problem& problem, const Scales& scales, const Handover& solution,
                           std::uint64_t seed);

}  // namespace scvhost
