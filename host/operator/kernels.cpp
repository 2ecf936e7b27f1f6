// LayerKit's integral kernels. With few modes kept, a transform is a thin matrix for each axis,
// which is quicker than an FFT and serves any order.
#include <ATen/ops/arange.h>
#include <ATen/ops/complex.h>
#include <ATen/ops/ones_like.h>
#include <ATen/ops/polar.h>
#include <ATen/ops/real.h>
#include <ATen/ops/view_as_complex.h>
#include <ATen/ops/view_as_real.h>
#include <ATen/ops/zeros.h>

#include <cmath>
#include <numbers>

#include "host/operator/fractional_fourier.hpp"
#include "host/operator/layers.hpp"

namespace scvhost {
namespace {

using at::Tensor;
using tensors::extent;

/// The kernel starts small beside the other paths of its layer.
constexpr double kernel_gain = 0.3;

/// A loss's derivative by an order grows like the number of points. So the order is 1 plus the
/// trained number times this over the points, which gives it a learning rate of its own.
constexpr double order_pace = 4;

/// Complex [sample][x][y][channel], with one matrix [row][point] applied along each axis.
Tensor transformed(Tensor field, const Tensors& matrices, bool x_first) {
  for (std::size_t k = 0; k < matrices.size(); ++k) {
    const std::size_t axis = x_first ? k : matrices.size() - 1 - k;
    if (axis == 0) {
      field = matrices[0]
                  .expand({field.size(0), -1, -1})
                  .bmm(field.flatten(2))
                  .unflatten(2, field.sizes().slice(2));
    } else {
      field = field.transpose(2, 3).matmul(matrices[1].t()).transpose(2, 3);
    }
  }
  return field;
}

/// `weights` are [mode][in][out][part]. They must differ from mode to mode: a mix that all modes
/// share commutes with the transform, whose order would then cancel.
Tensor integrated(const Tensor& field, const Tensors& forward, const Tensors& back,
                  const Tensor& weights) {
  const Tensor modes = transformed(field, forward, true);
  const Tensor mixed =
      modes.flatten(1, 2).transpose(0, 1).bmm(at::view_as_complex(weights.clone()));
  return transformed(mixed.transpose(0, 1).unflatten(1, modes.sizes().slice(1, 2)), back, false);
}

Tensor as_complex(const Tensor& field) {
  return at::view_as_complex(field.contiguous().unflatten(-1, {-1, 2}));
}

Tensor as_real(const Tensor& field) { return at::view_as_real(field).flatten(-2); }

}  // namespace

std::size_t LayerKit::mode_weights(const ArrayShape& modes, std::int64_t channels) {
  return parameters.add_weights({extent(value_count(modes)), channels, channels, 2}, 1,
                                kernel_gain / std::sqrt(2 * channels));
}

FieldLayer LayerKit::fractional_kernel(const FieldGrid& grid, const ArrayShape& modes,
                                       std::int64_t width) {
  const std::size_t weights = mode_weights(modes, width / 2);
  std::vector<std::function<Tensor(const Tensors&)>> transforms;
  for (std::size_t k = 0; k < grid.size(); ++k) {
    const std::int64_t points = extent(grid[k].points);
    orders_.emplace_back(
        [points, own = parameters.add_values(at::zeros(1, at::kDouble))](const Tensors& all) {
          return all[own].to(at::kDouble).mul(order_pace / static_cast<double>(points)).add(1);
        });
    const FractionalFourier transform(points, lowest_frequencies(extent(modes[k])), options_);
    transforms.emplace_back(
        [transform, order = orders_.back()](const Tensors& all) { return transform(order(all)); });
  }
  return [=](const Tensor& field, const Tensors& all) {
    Tensors forward;
    Tensors back;
    for (const auto& transform : transforms) {
      forward.push_back(transform(all));
      back.push_back(forward.back().mH().resolve_conj());
    }
    return as_real(integrated(as_complex(field), forward, back, all[weights]));
  };
}

FieldLayer LayerKit::fourier_kernel(const FieldGrid& grid, const FieldGrid& trained_on,
                                    const ArrayShape& modes, std::int64_t width, bool is_complex) {
  const at::TensorOptions complex =
      options_.dtype(c10::toComplexType(options_.dtype().toScalarType()));
  Tensors forward;
  Tensors back;
  ArrayShape kept;
  for (std::size_t k = 0; k < grid.size(); ++k) {
    // A real field's last axis needs one sign of frequency only.
    const std::int64_t count = extent(modes[k]);
    const Tensor frequencies = is_complex || k + 1 < grid.size()
                                   ? lowest_frequencies(count)
                                   : at::arange(count / 2 + 1, at::kDouble);
    const double period =
        grid[k].periodic ? 1 : static_cast<double>(trained_on[k].points) * trained_on[k].step;
    const Tensor turns = at::arange(extent(grid[k].points), at::kDouble)
                             .mul(grid[k].step)
                             .add(grid[k].first - trained_on[k].first)
                             .div(period);
    const Tensor angles = turns.outer(frequencies).mul(2 * std::numbers::pi);
    const Tensor waves = at::polar(at::ones_like(angles), angles);
    forward.push_back(waves.mH().mul(grid[k].step / period).to(complex));
    back.push_back(waves.to(complex));
    kept.push_back(frequencies.size(0));
  }
  const std::size_t weights = mode_weights(kept, is_complex ? width / 2 : width);
  return [=](const Tensor& field, const Tensors& all) {
    const Tensor result =
        integrated(is_complex ? as_complex(field) : field.to(complex), forward, back, all[weights]);
    return is_complex ? as_real(result) : at::real(result);
  };
}

std::vector<double> LayerKit::orders(const Tensors& unfolded) const {
  std::vector<double> all;
  all.reserve(orders_.size());
  for (const auto& order : orders_) all.push_back(order(unfolded).item<double>());
  return all;
}

}  // namespace scvhost
