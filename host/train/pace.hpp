// The learning rate of a stage that anneals. It rises over the first steps, and falls in a straight
// line to zero at the step where the stage is expected to end.
//
// Under `stop.seconds` that step is an estimate, which is revised when the clock strays from it.
// The estimates are kept, so that a run can be repeated on a machine of any speed.
#pragma once

#include <cstddef>
#include <vector>

namespace scvhost {

/// From `step` on, the stage is expected to end at `end`. Both count within the stage.
struct Estimate {
  std::size_t step, end;
};

using Pace = std::vector<Estimate>;

/// Of the full rate.
double rate_share(const Pace& pace, std::size_t step);

/// Adds an estimate if the last one disagrees with `done`, the share of the stage that is over.
void revise(Pace& pace, std::size_t step, double done);

}  // namespace scvhost
