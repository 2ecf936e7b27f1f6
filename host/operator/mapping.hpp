#pragma once

#include "host/operator/layers.hpp"
#include "host/operator/surrogate.hpp"

namespace scvhost {

/// An operator as a function of tensors [sample][frame][x][y][channel], in the user's units, from
/// one grid to another. It normalises, goes to the network's grid and back, and rolls out in time.
class Mapping {
 public:
  /// The surrogate must outlive this. Its parameters are not read.
  Mapping(const Surrogate& surrogate, const EngineOptions& engine, const FieldGrid& from,
          const FieldGrid& to);
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;

  /// Unless the outputs are a trajectory, `frames` must be those that it was trained for.
  at::Tensor operator()(const Tensors& unfolded, const at::Tensor& inputs,
                        std::size_t frames) const;

  /// Some samples that one worker takes at once.
  struct Pass {
    std::size_t worker;
    std::int64_t first, count;
  };

  /// On the CPU each thread is a worker, which is far quicker than sharing each small operation.
  /// Both depend on the frames that gradients go through. An InputError if one sample is too large.
  std::size_t workers(std::size_t frames) const;
  std::size_t samples_per_pass(std::size_t frames) const;

  /// Each worker takes its share of the samples in order, so sums repeat to the bit.
  void in_passes(std::size_t samples, std::size_t frames,
                 const std::function<void(const Pass&)>& work) const;

  const Parameters& parameters() const { return kit_.parameters; }
  std::vector<double> orders(const Tensors& unfolded) const { return kit_.orders(unfolded); }
  const at::TensorOptions& options() const { return options_; }
  tensors::Executor& executor() const { return kit_.executor(); }

 private:
  double bytes_per_sample(std::size_t frames) const;
  at::Tensor step(const Tensors& unfolded, std::span<const at::Tensor> frames) const;

  const Surrogate& surrogate_;
  LayerKit kit_;
  at::TensorOptions options_;
  FieldGrid grid_;  ///< The network's
  FieldMap from_input_, to_output_;
  FieldLayer network_;
  at::Tensor positions_, input_mean_, input_deviation_, output_mean_, output_deviation_;
};

}  // namespace scvhost
