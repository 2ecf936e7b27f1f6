#pragma once

#include "host/engine/program.hpp"
#include "host/pinn/settings.hpp"

namespace scvhost {

/// Refuses a run whose points and passes through the network would take over half of the memory.
/// The other half is the optimizer's. `counts` has each term's number of points.
void refuse_large_footprint(const Problem& problem, const Settings& settings,
                            const Program& program, std::span<const std::size_t> counts);

}  // namespace scvhost
