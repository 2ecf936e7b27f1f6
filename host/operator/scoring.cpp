#include "host/operator/scoring.hpp"

#include <ATen/ops/stack.h>
#include <ATen/ops/where.h>
#include <ATen/ops/zeros.h>

#include <algorithm>
#include <cmath>

#include "host/optimize/state.hpp"
#include "host/ranks/ranks.hpp"
#include "host/ranks/sharded.hpp"

namespace scvhost {

at::Tensor relative_errors(const at::Tensor& found, const at::Tensor& truth, double usual) {
  const at::Tensor size = truth.flatten(1).norm(2, 1);
  const double fallback =
      usual * std::sqrt(static_cast<double>(truth.numel()) / static_cast<double>(truth.size(0)));
  return found.sub(truth).flatten(1).norm(2, 1).div(at::where(size.gt(0), size, fallback));
}

Score score_of(const Forecast& forecast, const Mapping& mapping, const Surrogate& surrogate,
               const Pairs& pairs, std::span<const std::size_t> samples, const Noise& noise) {
  const std::vector<double>& usual = surrogate.fields().deviation;

  const Shard shard = shard_of(samples.size());
  // For each sample: its error, and then a Score::Channel for each channel.
  const std::int64_t channels = std::ssize(usual);
  const at::Tensor own = at::zeros({std::ssize(samples), 1 + 3 * channels}, at::kDouble);
  mapping.in_passes(shard.size, 1, [&](const Mapping::Pass& pass) {
    std::vector<Example> examples;
    for (const std::size_t sample : samples.subspan(shard.first + pass.first, pass.count))
      examples.push_back({sample});
    const Batch batch = batch_of(pairs, examples, pairs.output.frames, noise);
    const at::Tensor found = forecast(batch.inputs.to(mapping.options())).to(at::kDouble);
    const at::Tensor truth = batch.outputs.to(found.options());
    Tensors columns{relative_errors(found, truth, std::ranges::max(usual))};
    for (std::int64_t c = 0; c < channels; ++c) {
      const at::Tensor errors = found.select(-1, c).sub(truth.select(-1, c)).flatten(1);
      columns.insert(columns.end(),
                     {relative_errors(found.select(-1, c), truth.select(-1, c), usual[c]),
                      errors.square().mean(1), errors.abs().amax(1)});
    }
    own.narrow(0, tensors::extent(shard.first) + pass.first, pass.count)
        .copy_(at::stack(columns, 1));
  });
  const at::Tensor all = summed_over_ranks(own);
  const std::vector<double> means = to_vector(all.mean(0));
  const std::vector<double> largest = to_vector(all.amax(0));
  Score score{to_vector(all.select(1, 0)), means[0]};
  for (std::size_t k = 1; k < means.size(); k += 3)
    score.channels.push_back({means[k], means[k + 1], largest[k + 2]});
  return score;
}

}  // namespace scvhost
