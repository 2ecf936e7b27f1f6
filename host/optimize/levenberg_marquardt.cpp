// Levenberg-Marquardt, with geodesic acceleration carried on to higher orders.
//
// The plain step v minimises |r + J v|² + λ |v|². A network's loss lies in a narrow curved valley,
// which a straight step soon leaves. So the residuals are evaluated where the step ends, and the
// same factorised system gives a correction back to the valley's floor:
//
//     c = -(JᵀJ + λ)⁻¹ (Jᵀ r(x + step) + λ step)
//
// For step = v that is half the geodesic acceleration (Transtrum and Sethna, arXiv 1201.5885), with
// its second derivative taken over the whole step. Each repeat adds an order, and Anderson mixing
// of the repeats makes them converge for longer steps still. A repeat costs at most one gradient,
// little beside JᵀJ, and lets λ fall by orders of magnitude.
#include <ATen/ops/linalg_solve_ex.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/zeros_like.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "host/optimize/damped_system.hpp"
#include "host/optimize/optimizers.hpp"

namespace scvhost {
namespace {

constexpr double first_damping = 0.1;
constexpr double rise = 3;  ///< Of the damping, after an attempt that fails
constexpr int most_attempts = 16;

/// Corrections end after this many, when this many have not helped, or when one adds under this
/// share to the fall in the loss.
constexpr int most_corrections = 12, most_setbacks = 3;
constexpr double least_gain = 0.2;

/// The corrections that a step took show how near it came to failing, and so how far the damping
/// may fall for the next one.
double fall_after(std::int64_t evaluations) {
  return std::clamp(std::pow(1.3, most_corrections - 1 - evaluations), 1.0, 5.0);
}

/// The blend of the corrected steps whose blended correction is the smallest.
at::Tensor anderson_mix(const std::vector<at::Tensor>& corrected,
                        const std::vector<at::Tensor>& corrections) {
  const at::Tensor rows = at::stack(corrections);
  const at::Tensor products = rows.mm(rows.t());
  products.diagonal().mul_(1 + 1e-8);
  const at::Tensor shares =
      std::get<0>(at::linalg_solve_ex(products, at::ones({rows.size(0)}, rows.options())));
  return at::stack(corrected).t().mv(shares.div(shares.sum()));
}

struct Candidate {
  at::Tensor step, residuals, loss_tensor;
  double loss = std::numeric_limits<double>::infinity();
};

class LevenbergMarquardt final : public Optimizer {
 public:
  Step step(Objective& objective, at::Tensor& x) override {
    auto& squares = dynamic_cast<LeastSquares&>(objective);
    evaluations_ = 0;
    const at::Tensor none = at::zeros_like(x);
    if (!here_) here_ = evaluate(squares, x, none);
    system_.linearise(squares, x, damping_);
    const at::Tensor gradient = system_.pullback(here_->residuals).mul(2);
    const double before = damping_;
    for (int attempt = 0; attempt < most_attempts; ++attempt, damping_ *= rise) {
      if (!system_.factorise(damping_)) continue;
      const std::int64_t earlier = evaluations_;
      const Candidate best = refine(squares, x, system_.correction(none, here_->residuals));
      if (!(best.loss < here_->loss)) continue;
      x.add_(best.step);
      here_ = best;
      if (attempt == 0) damping_ /= fall_after(evaluations_ - earlier);
      return {best.loss_tensor, gradient, evaluations_};
    }
    damping_ = std::max(before, std::min(damping_, first_damping));
    return {here_->loss_tensor, gradient, evaluations_, true};
  }

  void objective_changed() override { here_.reset(); }

  State save() const override {
    return {{"damping", to_tensor({&damping_, 1})},
            {"rotated_below", to_tensor({&system_.rotated_below, 1})}};
  }

  void load(const State& state) override {
    damping_ = state.at("damping").item<double>();
    system_.rotated_below = state.at("rotated_below").item<double>();
  }

 private:
  Candidate evaluate(LeastSquares& squares, const at::Tensor& x, const at::Tensor& step) {
    ++evaluations_;
    const at::Tensor r = squares.residuals(x.add(step));
    const at::Tensor loss = squares.summed(r.dot(r));
    return {step, r, loss, loss.item<double>()};
  }

  /// The lowest point that corrections find, starting from the plain step.
  Candidate refine(LeastSquares& squares, const at::Tensor& x, at::Tensor step) {
    Candidate best;
    std::vector<at::Tensor> corrected;
    std::vector<at::Tensor> corrections;
    for (int setbacks = 0;; step = anderson_mix(corrected, corrections)) {
      const Candidate trial = evaluate(squares, x, step);
      const double gain = best.loss - trial.loss;
      if (gain > 0) best = trial;
      setbacks += gain > 0 ? 0 : 1;
      const bool has_settled = gain > 0 && gain < least_gain * (here_->loss - best.loss);
      if (has_settled || !std::isfinite(trial.loss) || setbacks == most_setbacks ||
          std::ssize(corrections) == most_corrections)
        return best;
      corrections.push_back(system_.correction(step, trial.residuals));
      corrected.push_back(step.add(corrections.back()));
    }
  }

  double damping_ = first_damping;
  std::optional<Candidate> here_;  ///< The evaluation at x
  DampedSystem system_;
  std::int64_t evaluations_ = 0;
};

}  // namespace

std::unique_ptr<Optimizer> make_levenberg_marquardt() {
  return std::make_unique<LevenbergMarquardt>();
}

}  // namespace scvhost
