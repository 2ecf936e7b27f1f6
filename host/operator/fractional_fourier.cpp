#include "host/operator/fractional_fourier.hpp"

#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/complex.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/linalg_eigh.h>

#include <numbers>

namespace scvhost {
namespace {

using at::Tensor;

/// The eigenvectors of Candan's matrix S that are even (`parity` 1) or odd (-1), as columns, by
/// falling eigenvalue. S is solved on each kind apart, since an even and an odd one may share an
/// eigenvalue.
Tensor hermite_gauss(std::int64_t points, int parity) {
  const Tensor n = at::arange(points, at::kLong);
  const Tensor identity = at::eye(points, at::kDouble);
  const Tensor mirror = identity.index_select(0, n.neg().remainder(points));
  const Tensor both = parity > 0 ? identity.add(mirror).slice(1, 0, points / 2 + 1)
                                 : identity.sub(mirror).slice(1, 1, (points + 1) / 2);
  const Tensor basis = both.div(both.norm(2, 0));
  const Tensor diagonal =
      n.to(at::kDouble).mul(2 * std::numbers::pi / static_cast<double>(points)).cos().mul(2);
  const Tensor s_basis =
      basis.roll(1, 0).add(basis.roll(-1, 0)).add(basis.mul(diagonal.unsqueeze(1)));
  return basis.mm(std::get<1>(at::linalg_eigh(basis.t().mm(s_basis)))).flip(1);
}

}  // namespace

Tensor lowest_frequencies(std::int64_t count) {
  return at::arange(-(count / 2), count - count / 2, at::kDouble);
}

FractionalFourier::FractionalFourier(std::int64_t points, const Tensor& frequencies,
                                     at::TensorOptions options) {
  const Tensor even = hermite_gauss(points, 1);
  const Tensor odd = hermite_gauss(points, -1);
  const Tensor vectors = at::cat({even, odd}, 1);
  const Tensor zeros = at::cat({at::arange(even.size(1), at::kDouble).mul(2),
                                at::arange(odd.size(1), at::kDouble).mul(2).add(1)});
  kept_ = vectors.index_select(0, frequencies.remainder(points).to(at::kLong)).to(options);
  transposed_ = vectors.t().to(options);
  rates_ = zeros.mul(-std::numbers::pi / 2).to(options.device());
}

/// The angles reach π points / 2, so they are kept in float64.
Tensor FractionalFourier::operator()(const Tensor& order) const {
  const Tensor angles = rates_.mul(order.to(at::kDouble));
  const auto part = [&](const Tensor& phase) {
    return kept_.mul(phase.to(kept_.dtype())).mm(transposed_);
  };
  return at::complex(part(angles.cos()), part(angles.sin()));
}

}  // namespace scvhost
