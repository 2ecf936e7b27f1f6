// The times at which a problem changes suddenly. A window of time is best ended there.
#pragma once

#include "host/problem/scales.hpp"

namespace scvhost {

struct Pulses {
  std::optional<Interval> first;  ///< Of the features that are short in time, and that matter
  std::vector<double> edges;      ///< In order
};

/// The edges are the start and the end of each such feature. They are also the switches of the
/// formulas, if the problem has to be solved in windows anyway or if windows are cheap.
Pulses find_pulses(const Problem& problem, const Scales& scales);

}  // namespace scvhost
