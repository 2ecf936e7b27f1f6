#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>

namespace scvhost {

/// Every tensor that crosses these interfaces is float64 and lives on the device of `x`, the flat
/// vector of P real parameters, whatever precision is used inside.
struct Evaluation {
  at::Tensor loss;      ///< [], left on the device so that Adam never waits for it
  at::Tensor gradient;  ///< [P]
};

class Objective {
 public:
  virtual ~Objective() = default;
  virtual Evaluation evaluate(const at::Tensor& x) = 0;
};

/// An objective whose loss is r·r, for N residuals r with the Jacobian J.
class LeastSquares : public Objective {
 public:
  virtual std::int64_t rows() const = 0;

  /// False where this process holds some of the rows, and every sum over rows takes in the others'.
  virtual bool has_all_rows() const { return true; }

  /// A sum over this process's rows, with those of the others added.
  virtual at::Tensor summed(const at::Tensor& own) { return own; }

  /// r, as [N].
  virtual at::Tensor residuals(const at::Tensor& x) = 0;

  /// Jᵀw, as [P], for any w of shape [N]. It may be cheaper after `gram` at the same x.
  virtual at::Tensor pullback(const at::Tensor& x, const at::Tensor& w) = 0;

  /// Jᵀ, as [P][N].
  virtual at::Tensor jacobian(const at::Tensor& x) = 0;

  /// JᵀJ, as [P][P], in bounded memory however large N is. Only entries (i, j) with j >= i count.
  virtual at::Tensor gram(const at::Tensor& x) = 0;
};

}  // namespace scvhost
