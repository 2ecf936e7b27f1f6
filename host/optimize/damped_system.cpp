#include "host/optimize/damped_system.hpp"

#include <ATen/ops/empty.h>
#include <ATen/ops/linalg_cholesky_ex.h>
#include <ATen/ops/linalg_solve_triangular.h>
#include <ATen/ops/scalar_tensor.h>
#include <ATen/ops/zeros.h>

#include <Eigen/Core>
#include <limits>

#include "host/base/memory.hpp"
#include "host/optimize/gram.hpp"

namespace scvhost {
namespace {

using at::Tensor;

/// Times the trace of JᵀJ, a damping that rounding cannot undo.
constexpr double safe = 2 * std::numeric_limits<double>::epsilon();

/// J is whitened only if it fits this share of the host's memory, or these bytes on a card.
constexpr double most_for_jacobian = 1.0 / 8, most_on_a_card = 0x1p31;

Tensor gram_of(const Tensor& rows) {
  Tensor gram = at::zeros({rows.size(0), rows.size(0)}, rows.options());
  add_upper_gram(gram, rows);
  return gram;
}

/// Solves in place, with a lower triangle that lies by columns, or its transpose. LibTorch's BLAS
/// call would repack the whole triangle even for one vector.
void solve_with(const Tensor& lower, bool is_transposed, Tensor& vector) {
  if (!vector.is_cpu()) {
    vector = at::linalg_solve_triangular(is_transposed ? lower.t() : lower, vector.unsqueeze(1),
                                         is_transposed)
                 .squeeze(1);
    return;
  }
  const std::int64_t size = vector.size(0);
  const Eigen::Map<const Eigen::MatrixXd> matrix(lower.const_data_ptr<double>(), size, size);
  Eigen::Map<Eigen::VectorXd> solution(vector.data_ptr<double>(), size);
  if (is_transposed) {
    matrix.transpose().triangularView<Eigen::Upper>().solveInPlace(solution);
  } else {
    matrix.triangularView<Eigen::Lower>().solveInPlace(solution);
  }
}

}  // namespace

void DampedSystem::Shifted::hold(Tensor matrix) {
  upper = std::move(matrix);
  diagonal = upper.diagonal().clone();
  if (!factor.defined() || !factor.is_same_size(upper))
    factor = at::empty(upper.sizes(), upper.options()).t();
}

bool DampedSystem::Shifted::factorise(double shift) {
  upper.diagonal().copy_(diagonal.add(shift));
  Tensor fault = at::empty({}, upper.options().dtype(at::kInt));
  // The upper triangle by rows is the lower one by columns, which LAPACK takes as it lies.
  at::linalg_cholesky_ex_out(factor, fault, upper.t());
  return fault.item<int>() == 0;
}

void DampedSystem::linearise(LeastSquares& objective, const Tensor& x) {
  objective_ = &objective;
  x_ = x;
  plain_.upper.reset();
  whitened_.upper.reset();
  jacobian_.reset();
  is_whitened_ = false;
  // J Jᵀ needs J stored, and its product runs slower than the engine's own: it must be well
  // smaller.
  if (objective.has_all_rows() && 3 * objective.rows() < 2 * x.size(0))
    jacobian_ = objective.jacobian(x);
  plain_.hold(jacobian_.defined() ? gram_of(jacobian_.t()) : objective.gram(x));
}

bool DampedSystem::whiten() {
  static const double memory = usable_memory();
  const double numbers =
      static_cast<double>(objective_->rows() + 2 * x_.size(0)) * static_cast<double>(x_.size(0));
  const bool is_too_large =
      sizeof(double) * numbers > (x_.is_cpu() ? most_for_jacobian * memory : most_on_a_card);
  if (objective_->summed(at::scalar_tensor(is_too_large, x_.options())).item<double>() > 0 ||
      !plain_.factorise(safe_damping_))
    return false;
  // The rows of Jᵀ are the columns of J, as LAPACK takes them.
  Tensor whitened = objective_->jacobian(x_).t();
  at::linalg_solve_triangular_out(whitened, plain_.factor.t(), whitened, /*upper=*/true,
                                  /*left=*/false);
  whitened_.hold(objective_->summed(gram_of(whitened.t())));
  return true;
}

bool DampedSystem::factorise(double damping) {
  damping_ = damping;
  if (!is_whitened_ || damping >= safe_damping_ / 2) {
    is_whitened_ = false;
    if (plain_.factorise(damping)) return true;
    safe_damping_ = safe * plain_.diagonal.sum().item<double>();
    is_whitened_ = !jacobian_.defined() && damping < safe_damping_ / 2 && whiten();
    if (!is_whitened_) return false;
  }
  return whitened_.factorise(damping / (safe_damping_ - damping));
}

Tensor DampedSystem::substitute(const Tensor& right) const {
  Tensor solution = right.clone();
  solve_with(plain_.factor, false, solution);
  if (is_whitened_) {
    solve_with(whitened_.factor, false, solution);
    solve_with(whitened_.factor, true, solution);
    solution.div_(1 - damping_ / safe_damping_);
  }
  solve_with(plain_.factor, true, solution);
  return solution;
}

Tensor DampedSystem::correction(const Tensor& step, const Tensor& r, const Tensor& pulled) const {
  if (jacobian_.defined()) {
    return step.addmv(jacobian_, substitute(r.addmv(jacobian_.t(), step, 1, -1)), -1, -1);
  }
  return substitute((pulled.defined() ? pulled : objective_->pullback(x_, r)).add(step, damping_))
      .neg_();
}

}  // namespace scvhost
