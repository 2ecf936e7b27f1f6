#pragma once

#include <functional>

#include "host/engine/options.hpp"

namespace scvhost::bench {

double seconds_of(const std::function<void()>& work);

/// After one run that warms the caches, of as many runs as fill half a second, and at least three.
double median_seconds(const std::function<void()>& work);

/// The best of a few large matrix products, in GFLOP/s over all cores.
double product_rate(Precision precision);

}  // namespace scvhost::bench
