// Derivatives that the residuals only ever add up, as in a Laplacian or in u_t - ν u_xx, can share
// one channel through the network. That holds for the highest ones, which no other is made from:
// an activation multiplies each of them by the same f'(z).
#pragma once

#include <map>

#include "host/expr/graph.hpp"

namespace scvhost {

/// A derivative is added, times `share`, to the channel of another.
struct Blend {
  Derivative channel;
  double share;
};
using Blends = std::map<Derivative, Blend>;

/// A network, and the arguments at which it is read.
using Site = std::pair<std::size_t, Exprs>;
inline Site site_of(Expr reading) { return {reading->symbol.index, reading->args}; }

/// Finds such derivatives and takes them out of `residuals`, where the reading of their channel
/// then stands for the whole sum.
std::map<Site, Blends> blend_derivatives(Exprs& residuals);

}  // namespace scvhost
