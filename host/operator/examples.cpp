#include "host/operator/examples.hpp"

#include <ATen/Parallel.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/empty.h>

#include <algorithm>
#include <scv/random.hpp>

#include "host/engine/torch/executor.hpp"
#include "host/optimize/state.hpp"

namespace scvhost {
namespace {

using at::Tensor;
using tensors::extent;

constexpr std::size_t most_measured_values = 20'000'000;

/// Against its deviation, for a channel that stands still through a trajectory.
constexpr double least_change = 1e-5;

void read_example(const Pairs& pairs, Example example, std::span<float> input,
                  std::span<float> output) {
  const std::size_t frame = pairs.input.frame_size();
  const std::size_t passed = std::min(example.start, pairs.input.frames);
  const std::size_t of_input = input.size() - passed * frame;
  if (of_input > 0) pairs.input.read(example.sample, passed, input.first(of_input));
  if (passed > 0)
    pairs.output.read(example.sample, example.start - passed, input.subspan(of_input));
  pairs.output.read(example.sample, example.start, output);
}

void add_noise(const Noise& noise, Example example, std::span<float> values) {
  if (noise.deviations.empty()) return;
  scv::Random random(scv::Random(noise.seed, example.sample).bits(), example.start);
  for (std::size_t n = 0; n < values.size(); ++n)
    values[n] +=
        static_cast<float>(noise.deviations[n % noise.deviations.size()] * random.normal());
}

/// A deviation that is lost in the rounding of float32 is given as zero.
Moments moments_of(const Tensor& fields, bool centred) {
  const Tensor values = fields.flatten(0, -2).to(at::kDouble);
  const Tensor mean = values.mean(0).mul(centred ? 1 : 0);
  const Tensor deviation = values.sub(mean).square().mean(0).sqrt();
  return {to_vector(mean), to_vector(deviation.mul(deviation.gt(mean.abs().mul(1e-7))))};
}

/// A channel that never varies takes its own size, or if that is zero the least of the others'.
Moments without_zeros(Moments moments) {
  std::vector<double> sizes;
  for (std::size_t c = 0; c < moments.mean.size(); ++c) {
    double& deviation = moments.deviation[c];
    if (deviation == 0) deviation = std::abs(moments.mean[c]);
    if (deviation > 0) sizes.push_back(deviation);
  }
  std::ranges::replace(moments.deviation, 0, sizes.empty() ? 1 : std::ranges::min(sizes));
  return moments;
}

}  // namespace

Noise noise_of(double level, const Surrogate& surrogate, std::uint64_t seed) {
  if (level == 0) return {};
  return {to_vector(to_tensor(surrogate.input.deviation).mul(level)), seed};
}

Tensor empty_fields(const Samples& like, std::size_t count, std::size_t frames, bool pinned) {
  const FieldGrid& grid = like.grid;
  return at::empty({extent(count), extent(frames), extent(grid[0].points),
                    grid.size() > 1 ? extent(grid[1].points) : 1, extent(like.channels)},
                   at::dtype(at::kFloat).pinned_memory(pinned));
}

std::span<float> values_of(const Tensor& fields, std::int64_t sample) {
  return {fields.data_ptr<float>() + sample * fields.stride(0),
          static_cast<std::size_t>(fields.stride(0))};
}

Batch batch_of(const Pairs& pairs, std::span<const Example> examples, std::size_t frames,
               const Noise& noise, bool pinned) {
  Batch batch{empty_fields(pairs.input, examples.size(), pairs.input.frames, pinned),
              empty_fields(pairs.output, examples.size(), frames, pinned)};
  at::parallel_for(0, std::ssize(examples), 1, [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t k = first; k < last; ++k) {
      read_example(pairs, examples[k], values_of(batch.inputs, k), values_of(batch.outputs, k));
      add_noise(noise, examples[k], values_of(batch.inputs, k));
    }
  });
  return batch;
}

Batch some_training_samples(const Dataset& dataset) {
  const Pairs& pairs = dataset.pairs;
  const std::size_t count = std::clamp<std::size_t>(
      most_measured_values / (pairs.input.sample_size() + pairs.output.sample_size()), 1,
      dataset.train.size());
  std::vector<Example> examples;
  examples.reserve(count);
  for (std::size_t k = 0; k < count; ++k)
    examples.push_back({dataset.train[k * dataset.train.size() / count]});
  return batch_of(pairs, examples, pairs.output.frames);
}

void measure_moments(const Dataset& dataset, Surrogate& surrogate) {
  const auto [inputs, outputs] = some_training_samples(dataset);
  if (!dataset.pairs.is_trajectory) {
    surrogate.input = without_zeros(moments_of(inputs, true));
    surrogate.output = without_zeros(moments_of(outputs, true));
    return;
  }
  const Tensor whole = at::cat({inputs, outputs}, 1);
  surrogate.input = without_zeros(moments_of(whole, true));
  surrogate.output = moments_of(whole.slice(1, inputs.size(1) - 1).diff(1, 1), false);
  for (std::size_t c = 0; c < surrogate.input.deviation.size(); ++c) {
    double& change = surrogate.output.deviation[c];
    change = std::max(change, least_change * surrogate.input.deviation[c]);
  }
}

}  // namespace scvhost
