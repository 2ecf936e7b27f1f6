#include "host/operator/learning.hpp"

#include <ATen/ops/zeros.h>

#include <cmath>
#include <limits>
#include <scv/random.hpp>

#include "host/ranks/ranks.hpp"
#include "host/ranks/sharded.hpp"

namespace scvhost {

using at::Tensor;
using tensors::extent;

std::size_t example_count(const Dataset& dataset, std::size_t unroll) {
  const Pairs& pairs = dataset.pairs;
  return dataset.train.size() * (pairs.is_trajectory ? pairs.output.frames + 1 - unroll : 1);
}

std::span<const std::size_t> reviewed_samples(const Dataset& dataset) {
  constexpr std::size_t most_frames = 2000, fewest_samples = 8;
  const std::size_t frames = dataset.pairs.is_trajectory ? dataset.pairs.output.frames : 1;
  return std::span(dataset.validation)
      .first(std::min(dataset.validation.size(), std::max(most_frames / frames, fewest_samples)));
}

Learning::Learning(const Dataset& dataset, const Surrogate& surrogate, const EngineOptions& engine,
                   Noise noise, std::uint64_t seed)
    : dataset_(dataset),
      surrogate_(surrogate),
      mapping_(surrogate, engine, surrogate.input_grid, surrogate.grid),
      noise_(std::move(noise)),
      seed_(seed),
      x_((surrogate.parameters.empty() ? mapping_.parameters().initial(seed)
                                       : to_tensor(surrogate.parameters))
             .to(mapping_.options().device())),
      best_(x_.clone()),
      channel_sizes_(to_tensor(surrogate.fields().deviation).to(mapping_.options())),
      best_error_(validation_error_at(x_)),
      latest_error_(best_error_),
      training_loss_(best_error_),
      loss_since_review_(at::zeros({}, x_.options())) {}

void Learning::begin_stage(const Stage& stage) {
  const Pairs& pairs = dataset_.pairs;
  batch_size_ = stage.batch;
  frames_ = pairs.is_trajectory ? stage.unroll : pairs.output.frames;
  shuffled_.clear();
  const std::size_t share = shard_of(batch_size_).size;
  batch_ = {empty_fields(pairs.input, share, pairs.input.frames).to(mapping_.options()),
            empty_fields(pairs.output, share, frames_).to(mapping_.options())};
  sums_ = at::zeros({extent(mapping_.workers(frames_)), x_.size(0) + 1}, mapping_.options());
  differentiate_ = {};
}

/// They follow from the seed and the count drawn, so a checkpoint needs no more than that.
std::vector<Example> Learning::next_examples() {
  const std::size_t count = example_count(dataset_, frames_);
  const std::vector<std::size_t>& train = dataset_.train;
  const auto [first, size] = shard_of(batch_size_);
  std::vector<Example> examples;
  for (std::size_t n = drawn_ + first; n < drawn_ + first + size; ++n) {
    if (shuffled_.empty() || shuffled_epoch_ != n / count) {
      shuffled_epoch_ = n / count;
      shuffled_.clear();
      scv::Random random(seed_, shuffled_epoch_);
      for (std::size_t k = 0; k < count; ++k) {
        shuffled_.push_back({train[k % train.size()], k / train.size()});
        std::swap(shuffled_.back(), shuffled_[random.below(k + 1)]);
      }
    }
    examples.push_back(shuffled_[n % count]);
  }
  return examples;
}

/// The loss is the metric, with each channel in units of its own deviation.
void Learning::differentiate() {
  sums_.zero_();
  const Tensor rounded = x_.to(mapping_.options());
  mapping_.in_passes(batch_.inputs.size(0), frames_, [&](const Mapping::Pass& pass) {
    const Tensor x = rounded.detach().requires_grad_();
    const Tensor found = mapping_(mapping_.parameters().unfold(x),
                                  batch_.inputs.narrow(0, pass.first, pass.count), frames_);
    const Tensor truth = batch_.outputs.narrow(0, pass.first, pass.count);
    const Tensor loss =
        relative_errors(found.div(channel_sizes_), truth.div(channel_sizes_), 1).sum();
    const Tensor sums = sums_[extent(pass.worker)];
    sums.slice(0, 0, -1).add_(gradient_of(loss, x));
    sums[-1].add_(loss.detach());
  });
}

Evaluation Learning::evaluate(const Tensor& x) {
  x_.copy_(x);
  const Batch next = batch_of(dataset_.pairs, next_examples(), frames_, noise_, !x_.is_cpu());
  batch_.inputs.copy_(next.inputs, /*non_blocking=*/true);
  batch_.outputs.copy_(next.outputs, /*non_blocking=*/true);
  differentiate_.run(mapping_.executor(), [this] { differentiate(); });
  const Tensor sums = summed_over_ranks(sums_.sum(0).to(at::kDouble));
  loss_since_review_.add_(sums[-1]);
  const Tensor means = sums.div(static_cast<double>(batch_size_));
  return {means[-1], means.slice(0, 0, -1)};
}

Score Learning::score_at(const Tensor& x, std::span<const std::size_t> samples) const {
  const Tensors unfolded = mapping_.parameters().unfold(x);
  const auto forecast = [&](const Tensor& inputs) {
    return mapping_(unfolded, inputs, surrogate_.frames_out);
  };
  return score_of(forecast, mapping_, surrogate_, dataset_.pairs, samples, noise_);
}

double Learning::validation_error_at(const Tensor& x) const {
  const double error = score_at(x, reviewed_samples(dataset_)).relative_l2;
  return std::isnan(error) ? std::numeric_limits<double>::infinity() : error;
}

Review Learning::review(bool /*is_stuck*/) {
  const std::size_t seen = drawn_ + batch_size_;
  training_loss_ = loss_since_review_.item<double>() /
                   static_cast<double>(seen - std::exchange(drawn_at_review_, seen));
  loss_since_review_.zero_();
  latest_error_ = validation_error_at(x_);
  if (latest_error_ < best_error_) {
    best_error_ = latest_error_;
    best_.copy_(x_);
  }
  return {latest_error_};
}

std::pair<Tensor, Score> Learning::final_choice() const {
  const std::vector<std::size_t>& all = dataset_.validation;
  if (drawn_ != drawn_at_review_) {
    const Score present = score_at(x_, reviewed_samples(dataset_));
    if (present.relative_l2 < best_error_)
      return {x_, present.of_samples.size() == all.size() ? present : score_at(x_, all)};
  }
  return {best_, score_at(best_, all)};
}

State Learning::save() const {
  return {{"parameters", x_},
          {"best", best_},
          {"record",
           to_tensor(std::array{static_cast<double>(drawn_), static_cast<double>(drawn_at_review_),
                                best_error_, latest_error_, training_loss_,
                                loss_since_review_.item<double>()})}};
}

void Learning::load(const State& state) {
  x_.copy_(state.at("parameters"));
  best_.copy_(state.at("best"));
  const std::vector<double> record = to_vector(state.at("record"));
  drawn_ = static_cast<std::size_t>(record.at(0));
  drawn_at_review_ = static_cast<std::size_t>(record.at(1));
  best_error_ = record.at(2);
  latest_error_ = record.at(3);
  training_loss_ = record.at(4);
  loss_since_review_.fill_(record.at(5));
}

}  // namespace scvhost
