// From a data set's samples to tensors [sample][frame][x][y][channel].
#pragma once

#include <ATen/core/Tensor.h>

#include "host/dataset/dataset.hpp"
#include "host/operator/surrogate.hpp"

namespace scvhost {

/// Within a trajectory, the frames from `start` on are an example too.
struct Example {
  std::size_t sample, start = 0;
};

/// Gaussian, on the inputs. An example has the same noise each time it is read.
struct Noise {
  std::vector<double> deviations;  ///< Of each channel; none for no noise
  std::uint64_t seed = 0;
};

/// `level` times the deviation of the training inputs.
Noise noise_of(double level, const Surrogate& surrogate, std::uint64_t seed);

/// In float32, on the host.
struct Batch {
  at::Tensor inputs, outputs;
};

/// With `frames` output frames. A card copies from `pinned` memory without waiting.
Batch batch_of(const Pairs& pairs, std::span<const Example> examples, std::size_t frames,
               const Noise& noise = {}, bool pinned = false);

/// Room for `count` samples of `frames` frames each.
at::Tensor empty_fields(const Samples& like, std::size_t count, std::size_t frames,
                        bool pinned = false);

/// Of one sample of those.
std::span<float> values_of(const at::Tensor& fields, std::int64_t sample);

/// Whole samples, spread over the training set, and enough for its statistics.
Batch some_training_samples(const Dataset& dataset);

/// Sets the surrogate's `input` and `output`.
void measure_moments(const Dataset& dataset, Surrogate& surrogate);

}  // namespace scvhost
