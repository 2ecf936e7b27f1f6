#pragma once

#include <memory>

#include "host/optimize/objective.hpp"

namespace scvhost {

/// On the tensor's own device. In a team of one it is that tensor, and nothing waits.
at::Tensor summed_over_ranks(const at::Tensor& own);

/// The objective whose rows are those of `shard` on every rank of the team. Residuals and the
/// Jacobian stay this rank's own, and every sum over rows is the whole team's. Sums pass through
/// the host, so on a card each waits for the device. `shard` must outlive the result.
std::unique_ptr<LeastSquares> join_shards(LeastSquares& shard);

}  // namespace scvhost
