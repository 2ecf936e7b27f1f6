#pragma once

#include "host/operator/scoring.hpp"
#include "host/train/task.hpp"

namespace scvhost {

/// The task of learning an operator. A step takes the next batch of a shuffled epoch, of which each
/// rank has its share, and a review scores the validation set and keeps the best parameters.
class Learning final : public Task, Objective {
 public:
  /// The first two must outlive this. It starts from the surrogate's parameters, if that has any.
  Learning(const Dataset& dataset, const Surrogate& surrogate, const EngineOptions& engine,
           Noise noise, std::uint64_t seed);

  Objective& objective() override { return *this; }
  at::Tensor& parameters() override { return x_; }
  std::vector<MatrixBlock> matrices() const override { return mapping_.parameters().matrices(); }
  void begin_stage(const Stage& stage) override;
  Review review(bool is_stuck) override;
  void resample() override { drawn_ += batch_size_; }
  State save() const override;
  void load(const State& state) override;

  const Mapping& mapping() const { return mapping_; }

  /// At the latest review: the mean training loss since the one before, and the validation error.
  double training_loss() const { return training_loss_; }
  double validation_error() const { return latest_error_; }

  /// The parameters that were the best at any review.
  const at::Tensor& best() const { return best_; }

  /// Those, or the present ones if they are better, and their score on the whole validation set.
  std::pair<at::Tensor, Score> final_choice() const;

 private:
  Evaluation evaluate(const at::Tensor& x) override;
  std::vector<Example> next_examples();
  void differentiate();
  Score score_at(const at::Tensor& x, std::span<const std::size_t> samples) const;
  double validation_error_at(const at::Tensor& x) const;

  const Dataset& dataset_;
  const Surrogate& surrogate_;
  Mapping mapping_;
  Noise noise_;
  std::uint64_t seed_;
  at::Tensor x_, best_;
  at::Tensor channel_sizes_;
  double best_error_, latest_error_, training_loss_;
  at::Tensor loss_since_review_;
  std::size_t drawn_ = 0, drawn_at_review_ = 0;  ///< Examples, over all epochs

  std::size_t batch_size_ = 0, frames_ = 0;
  std::size_t shuffled_epoch_ = 0;
  std::vector<Example> shuffled_;

  // Recorded work reads `x_` and `batch_`, and writes `sums_`: each worker's gradient, then its
  // loss.
  Batch batch_;
  at::Tensor sums_;
  tensors::Recurring differentiate_;
};

/// The validation set, or as much of it as a review can afford.
std::span<const std::size_t> reviewed_samples(const Dataset& dataset);

/// In an epoch. A trajectory gives one for each stretch of `unroll` output frames.
std::size_t example_count(const Dataset& dataset, std::size_t unroll);

}  // namespace scvhost
