#pragma once

#include "host/operator/architecture.hpp"
#include "host/operator/layers.hpp"

namespace scvhost {

/// Real channels.
struct Ends {
  std::int64_t in, out;
};

/// The network on `grid`. For CoNO that is the grid it was trained on, since neither a fractional
/// order nor a convolution means the same on another. FNO's parameters serve any.
FieldLayer make_network(const Architecture& architecture, const FieldGrid& grid,
                        const FieldGrid& trained_on, Ends ends, LayerKit& kit);

/// In channels: of the network's trunk, and then of each level of its U-Net.
ArrayShape widths_of(const Architecture& architecture);

}  // namespace scvhost
