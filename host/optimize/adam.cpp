#include <ATen/ops/scalar_tensor.h>
#include <ATen/ops/where.h>
#include <ATen/ops/zeros_like.h>

#include <bit>
#include <cmath>

#include "host/optimize/optimizers.hpp"

namespace scvhost {
namespace {

struct Memory {
  double of_mean, of_square;
};
constexpr Memory adam_memory{0.9, 0.999}, soap_memory{0.95, 0.99};

/// SOAP's bases are refreshed this often, and before that at steps 1, 2, 4 and so on.
constexpr std::size_t steps_between_refreshes = 40;

/// After a refresh the second moments belong to the old bases, and may be far too small.
constexpr double largest_soap_ratio = 3;

class Adam final : public Optimizer {
 public:
  explicit Adam(AdamOptions options) : options_(std::move(options)) {}

  Step step(Objective& objective, at::Tensor& x) override {
    const auto [loss, gradient] = objective.evaluate(x);
    const at::Tensor is_sound = loss.add(gradient.sum()).isfinite();
    if (x.is_cpu()) {
      if (!is_sound.item<bool>()) return {loss, gradient, 1, true};
      move(x, gradient);
    } else {
      // Reading that would be a wait at every step. So x stays at a fault, for a review to find.
      at::Tensor moved = x.clone();
      move(moved, at::where(is_sound, gradient, 0));
      at::where_out(x, is_sound, moved, x);
    }
    return {loss, gradient, 1, false, !x.is_cpu()};
  }

  void scale_rate(double share) override { share_ = share; }
  void parameters_changed() override { age_ = 0; }

  State save() const override {
    if (steps_ == 0) return {};
    State state = {{"steps", at::scalar_tensor(steps_, at::kDouble)},
                   {"age", at::scalar_tensor(age_, at::kDouble)},
                   {"mean", mean_},
                   {"square", square_}};
    if (bases_) nest(state, "bases", bases_->save());
    return state;
  }

  void load(const State& state) override {
    if (state.empty()) return;
    start(state.at("mean"));
    steps_ = state.at("steps").item<double>();
    age_ = state.at("age").item<double>();
    mean_.copy_(state.at("mean"));
    square_.copy_(state.at("square"));
    if (bases_) bases_->load(nested(state, "bases"));
  }

 private:
  void start(const at::Tensor& x) {
    mean_ = at::zeros_like(x);
    square_ = at::zeros_like(x);
    decays_ = at::zeros_like(x);
    for (const auto [offset, rows, columns] : options_.matrices)
      decays_.narrow(0, offset, rows * columns).fill_(1);
    if (options_.is_soap) bases_.emplace(options_.matrices, x.device());
  }

  void move(at::Tensor& x, const at::Tensor& gradient) {
    constexpr double epsilon = 1e-8;
    if (age_++ == 0) start(x);
    const auto [beta1, beta2] = bases_ ? soap_memory : adam_memory;
    const double done = steps_++ / static_cast<double>(options_.steps);
    const double rate =
        share_ * options_.rate * std::pow(options_.final_rate / options_.rate, done);

    const at::Tensor seen = bases_ ? in_eigenbases(gradient) : gradient;
    mean_.lerp_(seen, 1 - beta1);
    square_.mul_(beta2).addcmul_(seen, seen, 1 - beta2);
    const at::Tensor spread = square_.div(1 - std::pow(beta2, age_)).sqrt_().add_(epsilon);
    const double length = rate / (1 - std::pow(beta1, age_));
    if (options_.weight_decay > 0) x.addcmul_(x, decays_, -rate * options_.weight_decay);
    if (bases_) {
      x.sub_(bases_->out_of(mean_.div(spread).clamp_(-largest_soap_ratio, largest_soap_ratio)),
             length);
    } else {
      x.addcdiv_(mean_, spread, -length);
    }
  }

  at::Tensor in_eigenbases(const at::Tensor& gradient) {
    bases_->observe(gradient, soap_memory.of_square);
    const auto age = static_cast<std::size_t>(age_);
    if (age < steps_between_refreshes ? std::has_single_bit(age)
                                      : age % steps_between_refreshes == 0) {
      const at::Tensor plain = bases_->out_of(mean_);
      bases_->refresh();
      mean_ = bases_->into(plain);
    }
    return bases_->into(gradient);
  }

  AdamOptions options_;
  double share_ = 1;
  double steps_ = 0;
  double age_ = 0;  ///< The steps that the moments have seen
  at::Tensor mean_, square_, decays_;
  std::optional<Eigenbases> bases_;
};

}  // namespace

std::unique_ptr<Optimizer> make_adam(const AdamOptions& options) {
  return std::make_unique<Adam>(options);
}

}  // namespace scvhost
