// The layers of neural operators.
//
// A field is a real tensor [sample][x][y][channel], where y has one point in 1-D. A complex channel
// is two real ones side by side, so each complex convolution runs as a single real one.
#pragma once

#include "host/engine/jets.hpp"
#include "host/engine/options.hpp"
#include "host/engine/torch/executor.hpp"
#include "host/operator/parameters.hpp"
#include "host/operator/resampling.hpp"

namespace scvhost {

/// From a field and all the unfolded parameters to the next field.
using FieldLayer = std::function<at::Tensor(const at::Tensor& field, const Tensors& parameters)>;

FieldLayer chain(std::vector<FieldLayer> layers);
FieldLayer sum(std::vector<FieldLayer> layers);

/// v + layer(v)
FieldLayer residual(FieldLayer layer);

/// Makes layers, and keeps what they need. It must outlive them. Widths count real channels.
class LayerKit {
 public:
  LayerKit(const Activation& activation, const EngineOptions& engine);

  const at::TensorOptions& options() const { return options_; }
  tensors::Executor& executor() const { return *executor_; }

  /// Weights have the deviation gain / sqrt(inputs).
  FieldLayer real_pointwise(std::int64_t in, std::int64_t out, double gain = 1);
  FieldLayer complex_pointwise(std::int64_t in, std::int64_t out, double gain = 1);

  /// Over three points of each axis. Beyond an edge the field is zero, unless it is periodic.
  FieldLayer complex_convolution(const FieldGrid& grid, std::int64_t in, std::int64_t out,
                                 double gain);

  FieldLayer activation(std::int64_t width);

  /// Activates on a grid twice as dense, and filters out what `grid` cannot hold.
  FieldLayer alias_free_activation(const FieldGrid& grid, std::int64_t width);

  FieldLayer resampling(const FieldGrid& from, const FieldGrid& to) const;

  /// Mixes the complex channels of each of the lowest `modes` of the fractional Fourier transform,
  /// whose order along each axis is learned, and transforms back.
  FieldLayer fractional_kernel(const FieldGrid& grid, const ArrayShape& modes, std::int64_t width);

  /// The same at order 1. The modes are those of `trained_on`, whatever the grid.
  FieldLayer fourier_kernel(const FieldGrid& grid, const FieldGrid& trained_on,
                            const ArrayShape& modes, std::int64_t width, bool is_complex);

  /// Of each fractional kernel, along each axis.
  std::vector<double> orders(const Tensors& unfolded) const;

  Parameters parameters;

 private:
  FieldLayer convolution(std::size_t weights, std::int64_t out, at::IntArrayRef padding);
  std::size_t complex_weights(std::int64_t in, std::int64_t out, at::IntArrayRef taps, double gain);
  std::size_t mode_weights(const ArrayShape& modes, std::int64_t channels);

  const Activation& activation_;
  bool is_simd_;
  at::TensorOptions options_;
  std::unique_ptr<tensors::Executor> executor_;
  JetTapes tapes_;
  std::vector<std::function<at::Tensor(const Tensors&)>> orders_;
};

}  // namespace scvhost
