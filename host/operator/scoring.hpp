// The field's metric: each sample's relative L2 error, not squared, and then their mean.
#pragma once

#include "host/operator/examples.hpp"
#include "host/operator/mapping.hpp"

namespace scvhost {

/// For each entry of the first axis. Where the truth is zero throughout, the error is taken against
/// a field of size `usual`.
at::Tensor relative_errors(const at::Tensor& found, const at::Tensor& truth, double usual);

struct Score {
  std::vector<double> of_samples;
  double relative_l2 = 0;

  struct Channel {
    double relative_l2 = 0, mse = 0, max = 0;
  };
  std::vector<Channel> channels;
};

/// Given inputs on a mapping's device, the outputs.
using Forecast = std::function<at::Tensor(const at::Tensor& inputs)>;

/// Over all output frames. The team's ranks share the samples.
Score score_of(const Forecast& forecast, const Mapping& mapping, const Surrogate& surrogate,
               const Pairs& pairs, std::span<const std::size_t> samples, const Noise& noise);

}  // namespace scvhost
