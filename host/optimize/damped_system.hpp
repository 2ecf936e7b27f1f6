// The linear problem of Levenberg-Marquardt, with J fixed at one point.
//
// It is solved through JᵀJ + λ, or through J Jᵀ + λ where that is the smaller matrix. Rounding in
// JᵀJ hides every singular value of J under 1e-8 of the largest, and λ could fall no further, nor
// could the residual. But each entry is rounded only against the size of its own two columns of J.
// So once a λ has failed, the parameters are rotated until a few columns hold the largest singular
// values, which a random sketch finds. A network's singular values fall steeply, and the other
// columns come out far smaller. This needs J stored.
#pragma once

#include <optional>

#include "host/optimize/objective.hpp"
#include "host/optimize/rotation.hpp"

namespace scvhost {

class DampedSystem {
 public:
  /// The first two must stay as they are for as long as this is solved. `damping` is the first λ.
  void linearise(LeastSquares& objective, const at::Tensor& x, double damping);

  /// False if rounding leaves the damped matrix without a Cholesky factor.
  bool factorise(double damping);

  /// Jᵀr.
  at::Tensor pullback(const at::Tensor& r) const;

  /// The c that minimises |r + J c|² + λ |step + c|².
  at::Tensor correction(const at::Tensor& step, const at::Tensor& r) const;

  /// Under this λ, the rotation comes at once.
  double rotated_below = 0;

 private:
  void hold(at::Tensor matrix);
  bool rotate();
  at::Tensor solve(at::Tensor right) const;

  LeastSquares* objective_ = nullptr;
  at::Tensor x_;
  double damping_ = 0;
  std::optional<Rotation> rotation_;
  at::Tensor jacobian_;                   ///< Jᵀ, if it is rotated or the matrix is J Jᵀ
  at::Tensor upper_, diagonal_, factor_;  ///< The matrix, its undamped diagonal, and L
};

}  // namespace scvhost
