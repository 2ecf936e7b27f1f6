#pragma once

#include "host/dataset/samples.hpp"
#include "host/engine/options.hpp"
#include "host/operator/surrogate.hpp"

namespace scvhost {

/// A surrogate's outputs for `inputs`, computed as they are read: a few at a time, so that reading
/// in order is quickest. They are on the inputs' grid, unless that is the grid of the training
/// inputs, whose outputs had another. The surrogate must outlive them, and one thread may read.
Samples forecasts_of(const Surrogate& surrogate, const Samples& inputs,
                     const EngineOptions& engine);

}  // namespace scvhost
