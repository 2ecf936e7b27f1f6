// The linear problem of Levenberg-Marquardt, with J fixed at one point.
//
// It is solved through JᵀJ + λ, or through J Jᵀ + λ where that is the smaller matrix. Rounding in
// JᵀJ hides every singular value of J under 1e-8 of the largest, and λ could fall no further, nor
// could the residual. So where a λ fails, J is first whitened by the factor at a safe λ₀:
//
//     L Lᵀ = JᵀJ + λ₀      W = J L⁻ᵀ      JᵀJ + λ = L ((1 - μ) WᵀW + μ) Lᵀ,  where μ = λ / λ₀
//
// W's singular values are at most one, and those that were hidden are now 1e7 times larger. This is
// shifted Cholesky QR, which costs about three times JᵀJ and needs J stored.
#pragma once

#include "host/optimize/objective.hpp"

namespace scvhost {

class DampedSystem {
 public:
  /// Both must stay as they are for as long as this is solved.
  void linearise(LeastSquares& objective, const at::Tensor& x);

  /// False if rounding leaves the damped matrix without a Cholesky factor.
  bool factorise(double damping);

  /// The c that minimises |r + J c|² + λ |step + c|². `pulled` is Jᵀr, if that is known.
  at::Tensor correction(const at::Tensor& step, const at::Tensor& r,
                        const at::Tensor& pulled = {}) const;

 private:
  /// A symmetric matrix, and the lower Cholesky factor of its sum with a multiple of the identity.
  struct Shifted {
    at::Tensor upper, diagonal, factor;

    void hold(at::Tensor matrix);
    bool factorise(double shift);
  };

  bool whiten();
  at::Tensor substitute(const at::Tensor& right) const;

  LeastSquares* objective_ = nullptr;
  at::Tensor x_;
  double damping_ = 0;
  at::Tensor jacobian_;  ///< Jᵀ, if the matrix is J Jᵀ
  Shifted plain_, whitened_;
  double safe_damping_ = 0;
  bool is_whitened_ = false;
};

}  // namespace scvhost
