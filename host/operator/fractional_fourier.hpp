// The discrete fractional Fourier transform of Candan, Kutay and Ozaktas (2000):
//
//     F^a = V diag(exp(-iπ a k / 2)) Vᵀ
//
// V's columns are discrete Hermite-Gauss functions, and k counts their zeros. They are the
// eigenvectors of a matrix that commutes with the DFT, so F^0 is the identity, F^1 is the unitary
// DFT, and orders add. V is real and does not depend on a, so only the phases are differentiated.
#pragma once

#include <ATen/core/Tensor.h>

namespace scvhost {

/// The `count` frequencies nearest to zero, of both signs and rising, in float64.
at::Tensor lowest_frequencies(std::int64_t count);

class FractionalFourier {
 public:
  /// Keeps the rows of those `frequencies`.
  FractionalFourier(std::int64_t points, const at::Tensor& frequencies, at::TensorOptions options);

  /// Those rows of F^order, as complex [frequency][point].
  at::Tensor operator()(const at::Tensor& order) const;

 private:
  at::Tensor kept_;        ///< V's rows
  at::Tensor transposed_;  ///< Vᵀ
  at::Tensor rates_;       ///< -π k / 2
};

}  // namespace scvhost
