#include "host/operator/layers.hpp"

#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/empty_like.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/zeros.h>

#include <algorithm>
#include <cmath>

#include "host/engine/engine.hpp"
#include "host/optimize/state.hpp"

namespace scvhost {
namespace {

using at::Tensor;

/// Of the sinc filters. The one around an activation must pass the whole band, so it is sharper.
constexpr int resampling_lobes = 2, activation_lobes = 3;

double deviation_for(std::int64_t inputs, double gain) {
  return gain / std::sqrt(static_cast<double>(inputs));
}

/// [out][part][x][y][in] to the real weights [out and part][x][y][in and part].
Tensor as_real_weights(const Tensor& weights) {
  const Tensor re = weights.select(1, 0);
  const Tensor im = weights.select(1, 1);
  return at::stack({at::stack({re, im.neg()}, -1), at::stack({im, re}, -1)}, 1)
      .flatten(0, 1)
      .flatten(-2);
}

Tensor by_onednn(const Tensor& field, const Tensor& weights, const Tensor& bias,
                 at::IntArrayRef padding) {
  const auto convolved = [&](const Tensor& in) {
    return at::conv2d(in.permute({0, 3, 1, 2}), weights.permute({0, 3, 1, 2}), bias, 1, padding)
        .permute({0, 2, 3, 1});
  };
  if (weights.size(1) > 1) return convolved(field);
  // On one thread, LibTorch leaves a pointwise layer to oneDNN only if it sees many samples.
  return convolved(field.flatten(0, 1).unsqueeze(1))
      .view({field.size(0), field.size(1), field.size(2), -1});
}

/// For the torch engine, and so for a card: one matrix product for each row of each sample. The
/// weights' gradient is then many short sums side by side. cuDNN is as quick only if it may sum in
/// any order.
Tensor as_products(const Tensor& given, const Tensor& weights, const Tensor& bias,
                   at::IntArrayRef padding) {
  Tensor field = given;
  if (weights.size(1) > 1) {
    field = at::constant_pad_nd(field, {0, 0, padding[1], padding[1], padding[0], padding[0]})
                .unfold(1, weights.size(1), 1)
                .unfold(2, weights.size(2), 1)
                .movedim(3, -1)
                .flatten(3);
  }
  const Tensor rows = field.size(2) > 1 ? field.flatten(0, 1) : field.flatten(1, 2);
  return rows.bmm(weights.flatten(1).t().expand({rows.size(0), -1, -1}))
      .add(bias)
      .view({field.size(0), field.size(1), field.size(2), -1});
}

FieldLayer as_layer(FieldMap map) {
  return [map = std::move(map)](const Tensor& field, const Tensors& /*parameters*/) {
    return map(field);
  };
}

/// A field as a tape's operand [1][part][1][point][unit].
Tensor by_unit(const Tensor& field, std::int64_t parts) {
  return field.view({1, 1, -1, field.size(-1) / parts, parts}).permute({0, 4, 1, 2, 3});
}

}  // namespace

FieldLayer chain(std::vector<FieldLayer> layers) {
  return [layers = std::move(layers)](Tensor field, const Tensors& parameters) {
    for (const FieldLayer& layer : layers) field = layer(field, parameters);
    return field;
  };
}

FieldLayer sum(std::vector<FieldLayer> layers) {
  return [layers = std::move(layers)](const Tensor& field, const Tensors& parameters) {
    Tensor total = layers.front()(field, parameters);
    for (const FieldLayer& layer : std::span(layers).subspan(1))
      total = total.add(layer(field, parameters));
    return total;
  };
}

FieldLayer residual(FieldLayer layer) { return sum({chain({}), std::move(layer)}); }

LayerKit::LayerKit(const Activation& activation, const EngineOptions& engine)
    : activation_(activation),
      is_simd_(engine.backend == Backend::simd),
      options_(tensor_options(engine)),
      executor_(make_executor(engine)),
      tapes_(make_activation_tapes(activation, {})) {}

FieldLayer LayerKit::convolution(std::size_t weights, std::int64_t out, at::IntArrayRef padding) {
  const std::size_t bias = parameters.add_values(at::zeros(out, at::kDouble));
  const auto convolve = is_simd_ ? by_onednn : as_products;
  return [=, padding = padding.vec()](const Tensor& field, const Tensors& all) {
    return convolve(field, all[weights], all[bias], padding);
  };
}

std::size_t LayerKit::complex_weights(std::int64_t in, std::int64_t out, at::IntArrayRef taps,
                                      double gain) {
  return parameters.add_weights({out / 2, 2, taps[0], taps[1], in / 2}, 2,
                                deviation_for(in * taps[0] * taps[1], gain), as_real_weights);
}

FieldLayer LayerKit::real_pointwise(std::int64_t in, std::int64_t out, double gain) {
  return convolution(parameters.add_weights({out, 1, 1, in}, 1, deviation_for(in, gain)), out,
                     {0, 0});
}

FieldLayer LayerKit::complex_pointwise(std::int64_t in, std::int64_t out, double gain) {
  return convolution(complex_weights(in, out, {1, 1}, gain), out, {0, 0});
}

FieldLayer LayerKit::complex_convolution(const FieldGrid& grid, std::int64_t in, std::int64_t out,
                                         double gain) {
  const std::int64_t reach_in_y = std::ssize(grid) - 1;
  const std::size_t weights = complex_weights(in, out, {3, 1 + 2 * reach_in_y}, gain);
  if (!grid.front().periodic) return convolution(weights, out, {1, reach_in_y});
  std::vector<Stencil> stencils;
  for (const GridAxis& axis : grid) stencils.push_back(wrapping(axis));
  return chain({as_layer(along_axes(stencils, options_)), convolution(weights, out, {0, 0})});
}

FieldLayer LayerKit::activation(std::int64_t width) {
  const std::int64_t parts = std::ssize(activation_.parts);
  const std::int64_t units = width / parts;
  const std::int64_t count = std::ssize(activation_.initial_parameters);
  const std::size_t own = parameters.add_values(to_tensor(activation_.initial_parameters)
                                                    .view({count, 1, 1, 1, 1})
                                                    .repeat({1, 1, 1, 1, units}));
  return [this, parts, units, count, own](const Tensor& field, const Tensors& all) {
    const Tensor z = field.detach().contiguous();
    Tensor a = at::empty_like(z);
    tensors::Operands operands{by_unit(z, parts), all[own].detach(), by_unit(a, parts)};
    if (!field.requires_grad()) {
      executor_->run(tapes_.activate, operands);
      return a;
    }
    const auto per_unit = [units, points = z.numel() / z.size(-1), this](std::int64_t slots) {
      return at::empty({slots, 1, 1, points, units}, options_);
    };
    const Tensor slopes = operands.emplace_back(per_unit(tensors::extent(tapes_.slopes)));
    executor_->run(tapes_.activate_with_slopes, operands);
    return with_pull_back(a, {field, all[own]}, [=, this](const Tensor& adjoint) {
      const Tensor of_a = adjoint.contiguous();
      const Tensor of_z = at::empty_like(of_a);
      const Tensor of_own = per_unit(count);
      executor_->run(tapes_.pull_back,
                     {by_unit(of_a, parts), slopes, by_unit(of_z, parts), of_own});
      return Tensors{of_z, of_own.sum(3, true)};
    });
  };
}

FieldLayer LayerKit::alias_free_activation(const FieldGrid& grid, std::int64_t width) {
  FieldGrid dense = grid;
  std::ranges::transform(grid, dense.begin(), finer);
  return [up = filtering(grid, dense, activation_lobes, options_), activate = activation(width),
          down = filtering(dense, grid, activation_lobes, options_)](
             const Tensor& field, const Tensors& all) { return down(activate(up(field), all)); };
}

FieldLayer LayerKit::resampling(const FieldGrid& from, const FieldGrid& to) const {
  return as_layer(filtering(from, to, resampling_lobes, options_));
}

}  // namespace scvhost
