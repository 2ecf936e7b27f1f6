#pragma once

#include <ATen/core/Tensor.h>

namespace scvhost {

/// The orthogonal Q of a QR factorisation, as k reflections: Q = I - Z Yᵀ. Its first k columns span
/// those that it is made from, each in turn.
class Rotation {
 public:
  /// From [P][k], with k <= P.
  explicit Rotation(const at::Tensor& columns);

  /// Multiplies a vector, or a matrix of P rows, by Qᵀ or by Q in place.
  at::Tensor turn(at::Tensor values) const;
  at::Tensor turn_back(at::Tensor values) const;

 private:
  at::Tensor y_, z_;
};

}  // namespace scvhost
