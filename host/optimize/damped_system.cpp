#include "host/optimize/damped_system.hpp"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/linalg_solve_triangular.h>
#include <ATen/ops/scalar_tensor.h>
#include <ATen/ops/zeros.h>

#include <Eigen/Core>
#include <algorithm>
#include <limits>

#include "host/base/memory.hpp"
#include "host/optimize/dense.hpp"

namespace scvhost {
namespace {

using at::Tensor;

/// Times the trace of JᵀJ, the largest damping that rounding may undo.
constexpr double rounding = std::numeric_limits<double>::epsilon();

/// J is rotated only if it fits this share of the host's memory, or these bytes on a card.
constexpr double most_for_jacobian = 1.0 / 8, most_on_a_card = 0x1p31;

constexpr std::int64_t fewest_sketched = 64;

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

void DampedSystem::hold(Tensor matrix) {
  upper_ = std::move(matrix);
  diagonal_ = upper_.diagonal().clone();
  if (!factor_.defined() || !factor_.is_same_size(upper_))
    factor_ = at::empty(upper_.sizes(), upper_.options()).t();
}

void DampedSystem::linearise(LeastSquares& objective, const Tensor& x, double damping) {
  objective_ = &objective;
  x_ = x;
  upper_.reset();
  jacobian_.reset();
  rotation_.reset();
  // J Jᵀ needs J stored, and its product runs slower than the engine's own: it must be well
  // smaller.
  if (objective.has_all_rows() && 3 * objective.rows() < 2 * x.size(0)) {
    jacobian_ = objective.jacobian(x);
    hold(gram_of(jacobian_.t()));
  } else if (damping >= rotated_below || !rotate()) {
    hold(objective.gram(x));
  }
}

bool DampedSystem::rotate() {
  static const double memory = usable_memory();
  const std::int64_t size = x_.size(0);
  const std::int64_t rows = objective_->rows();
  const double bytes =
      sizeof(double) * static_cast<double>(rows + size) * static_cast<double>(size);
  const bool is_too_large = bytes > (x_.is_cpu() ? most_for_jacobian * memory : most_on_a_card);
  if (objective_->summed(at::scalar_tensor(is_too_large, x_.options())).item<double>() > 0)
    return false;
  jacobian_ = objective_->jacobian(x_);
  const std::int64_t columns = std::min(size, std::max(fewest_sketched, size / 12));
  const Tensor sketch =
      at::empty({rows, columns}, at::kDouble).uniform_(-1, 1, at::detail::createCPUGenerator());
  const Tensor sketched = at::zeros({size, columns}, x_.options());
  in_blocks(x_.device(), size, [&](std::int64_t first, std::int64_t count) {
    sketched.narrow(0, first, count)
        .addmm_(jacobian_.narrow(0, first, count), sketch.to(x_.device()));
  });
  rotation_.emplace(objective_->summed(sketched));
  hold(objective_->summed(gram_of(rotation_->turn(jacobian_))));
  return true;
}

bool DampedSystem::factorise(double damping) {
  damping_ = damping;
  upper_.diagonal().copy_(diagonal_.add(damping));
  // The upper triangle by rows is the lower one by columns, which LAPACK takes as it lies.
  if (factorise_in_place(factor_.copy_(upper_.t()))) return true;
  const bool is_rounding = damping < rounding * diagonal_.sum().item<double>();
  if (!is_rounding || jacobian_.defined() || !rotate()) return false;
  rotated_below = 2 * damping;
  return factorise(damping);
}

Tensor DampedSystem::solve(Tensor right) const {
  solve_with(factor_, false, right);
  solve_with(factor_, true, right);
  return right;
}

Tensor DampedSystem::pullback(const Tensor& r) const {
  if (!jacobian_.defined()) return objective_->pullback(x_, r);
  const Tensor pulled = objective_->summed(jacobian_.mv(r));
  return rotation_ ? rotation_->turn_back(pulled) : pulled;
}

Tensor DampedSystem::correction(const Tensor& step, const Tensor& r) const {
  if (rotation_) {
    const Tensor pulled = objective_->summed(jacobian_.mv(r));
    return rotation_->turn_back(solve(pulled.add(rotation_->turn(step.clone()), damping_))).neg_();
  }
  if (jacobian_.defined())
    return step.addmv(jacobian_, solve(r.addmv(jacobian_.t(), step, 1, -1)), -1, -1);
  return solve(pullback(r).add(step, damping_)).neg_();
}

}  // namespace scvhost
