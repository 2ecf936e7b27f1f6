#include <ATen/CPUGeneratorImpl.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/fft_rfft.h>
#include <ATen/ops/randn.h>
#include <ATen/ops/view_as_complex.h>
#include <ATen/ops/zeros_like.h>
#include <doctest/doctest.h>

#include <numbers>

#include "host/engine/device.hpp"
#include "host/operator/examples.hpp"
#include "host/operator/mapping.hpp"
#include "host/plugin/calls.hpp"

namespace scvhost {
namespace {

using at::Tensor;
using tensors::extent;

constexpr double two_pi = 2 * std::numbers::pi;

Tensor random(at::IntArrayRef shape, std::uint64_t seed = 1) {
  return at::randn(shape, at::detail::createCPUGenerator(seed), at::kDouble);
}

double relative_distance(const Tensor& found, const Tensor& expected) {
  return found.cpu().sub(expected).norm().div(expected.norm()).item<double>();
}

FieldGrid grid_of(const ArrayShape& points, bool periodic) {
  return make_grid(points, periodic ? GridPlacement::open : GridPlacement::nodes, periodic);
}

Tensor positions(const GridAxis& axis) {
  return at::arange(extent(axis.points), at::kDouble).mul(axis.step).add(axis.first);
}

/// Two input channels, and one output.
Surrogate surrogate_of(const Architecture& architecture, const FieldGrid& grid,
                       const std::string& activation) {
  static const Registry registry = Registry::installed();
  Surrogate surrogate{.architecture = architecture,
                      .graph = std::make_shared<Graph>(),
                      .input_grid = grid,
                      .grid = grid,
                      .input = {{0.5, 0}, {2, 1}},
                      .output = {{1}, {3}}};
  const Entry block = parse_manifest("{}", "m.json")["activation"].or_text(activation);
  auto [parts, initial] =
      trace_activation(instantiate(registry, Kind::activation, block), *surrogate.graph);
  surrogate.activation = {parts, initial};
  return surrogate;
}

Architecture cono(std::size_t axes, std::size_t width = 3) {
  return {OperatorType::cono, width, ArrayShape(axes, 4), 1, 2, true, true};
}

struct Workshop {
  Surrogate surrogate = surrogate_of({}, {}, "cgelu");
  LayerKit kit{surrogate.activation, {}};

  Tensor apply(const FieldLayer& layer, const Tensor& field, const Tensor& flat = {}) {
    kit.parameters.move_to(at::kDouble);
    return layer(field, kit.parameters.unfold(flat.defined() ? flat : kit.parameters.initial(0)));
  }
};

TEST_CASE_FIXTURE(Workshop, "a complex convolution is LibTorch's on complex tensors") {
  const FieldLayer layer = kit.complex_convolution(grid_of({5, 6}, false), 4, 6, 1);
  const Tensor field = random({2, 5, 6, 4});
  const auto as_complex = [](const Tensor& pairs) {
    return at::view_as_complex(pairs.contiguous()).permute({0, 3, 1, 2});
  };
  const Tensor weights =
      kit.parameters.initial(0).slice(0, 0, -6).view({3, 2, 3, 3, 2}).movedim(1, -1);
  const Tensor expected =
      at::conv2d(as_complex(field.unflatten(3, {2, 2})), as_complex(weights), {}, 1, 1);
  CHECK(relative_distance(as_complex(apply(layer, field).unflatten(3, {3, 2})), expected) < 1e-14);
}

TEST_CASE_FIXTURE(Workshop, "on a periodic grid, a convolution commutes with shifts") {
  const FieldLayer layer = kit.complex_convolution(grid_of({5, 6}, true), 4, 6, 1);
  const Tensor field = random({2, 5, 6, 4});
  CHECK(relative_distance(apply(layer, field.roll({2, 1}, {1, 2})),
                          apply(layer, field).roll({2, 1}, {1, 2})) < 1e-14);
}

TEST_CASE_FIXTURE(Workshop,
                  "a kernel without bias is Fourier's at order 1, and changes with the order") {
  const FieldGrid grid = grid_of({12, 9}, true);
  const Tensor field = random({2, 12, 9, 4});
  const FieldLayer fractional = kit.fractional_kernel(grid, {4, 3}, 4);
  const Tensor flat = kit.parameters.initial(0);
  const Tensor at_one = apply(fractional, field, flat);
  Workshop plain;
  CHECK(relative_distance(
            plain.apply(plain.kit.fourier_kernel(grid, grid, {4, 3}, 4, true), field, flat),
            at_one) < 1e-12);
  flat[-1] = 0.3;
  CHECK(kit.orders(kit.parameters.unfold(flat))[1] > 1.1);
  CHECK(relative_distance(apply(fractional, field, flat), at_one) > 0.1);
}

TEST_CASE_FIXTURE(Workshop, "the alias-free activation aliases less than the plain one") {
  // On 64 points, the harmonics 46 and 69 of this wave fold back onto 18 and 5.
  const FieldGrid grid = grid_of({64}, true);
  const Tensor wave =
      positions(grid[0]).mul(23 * two_pi).sin().mul(2).view({1, 64, 1, 1}).repeat({1, 1, 1, 2});
  const auto spurious_share = [&](const FieldLayer& layer) {
    const Tensor power = at::fft_rfft(apply(layer, wave).select(3, 0).flatten()).abs().square();
    return std::sqrt(power.sum().sub(power[0]).sub(power[23]).div(power[23]).item<double>());
  };
  const double plain = spurious_share(kit.activation(2));
  CHECK(plain > 0.3);
  CHECK(spurious_share(kit.alias_free_activation(grid, 2)) < plain / 4);
}

TEST_CASE("interpolation is exact for cubics, up to the edges and from any placement") {
  const FieldGrid from = make_grid({9}, GridPlacement::cells, false);
  const FieldGrid to = grid_of({14}, false);
  const auto cubic = [](const FieldGrid& grid) {
    return positions(grid[0]).sub(0.3).pow(3).view({1, -1, 1, 1});
  };
  CHECK(relative_distance(interpolating(from, to, at::kDouble)(cubic(from)), cubic(to)) < 1e-13);
}

TEST_CASE("a periodic grid of nodes has the period of one point less") {
  const FieldGrid from = make_grid({33}, GridPlacement::nodes, true);
  const FieldGrid to{finer(from[0])};
  const auto wave = [](const FieldGrid& grid) {
    return positions(grid[0]).mul(two_pi).sin().view({1, -1, 1, 1});
  };
  CHECK(to[0].points == 64);
  CHECK(relative_distance(interpolating(from, to, at::kDouble)(wave(from)), wave(to)) < 1e-4);
}

TEST_CASE("a channel that stands still in a trajectory keeps its own units") {
  Dataset dataset{.train = {0}};
  const auto samples = [](float level) {
    return Samples{1, 1, 2, grid_of({2}, false),
                   [level](std::size_t, std::size_t, std::span<float> values) {
                     std::ranges::copy(std::array{level, 1e-12F, -level, 3e-12F}, values.begin());
                   }};
  };
  dataset.pairs = {samples(1), samples(3), true};
  Surrogate surrogate;
  measure_moments(dataset, surrogate);
  CHECK(surrogate.output.deviation[0] == 2);
  CHECK(surrogate.output.deviation[1] > 0);
  CHECK(surrogate.output.deviation[1] < 1e-14);
}

TEST_CASE("a stencil's kernel is its dense matrix, for any number of channels") {
  const FieldGrid from = grid_of({11, 8}, false);
  const FieldGrid to{coarser(from[0]), finer(from[1])};
  for (const std::int64_t channels : {1, 6, 16, 43}) {
    const Tensor field = random({3, 11, 8, channels});
    const Tensor expected = dense_matrix(sinc_filter(from[0], to[0], 3))
                                .matmul(field.movedim(3, 1))
                                .matmul(dense_matrix(sinc_filter(from[1], to[1], 3)).t())
                                .movedim(1, 3);
    CHECK(relative_distance(filtering(from, to, 3, at::kFloat)(field.to(at::kFloat)), expected) <
          1e-6);
  }
}

struct Slope {
  Tensor loss, gradient;
};

Slope slope_of(const Surrogate& surrogate, const EngineOptions& engine, const Tensor& shift) {
  const FieldGrid& grid = surrogate.grid;
  const Mapping mapping(surrogate, engine, grid, grid);
  const Parameters& parameters = mapping.parameters();
  const Tensor x = parameters.initial(0)
                       .add(random(parameters.size()), 0.05)
                       .add(shift)
                       .to(mapping.options().device())
                       .requires_grad_();
  const Tensor inputs = random({2, extent(surrogate.layout.frames_in), extent(grid[0].points),
                                grid.size() > 1 ? extent(grid[1].points) : 1, 2});
  const Tensor loss =
      mapping(parameters.unfold(x), inputs.to(mapping.options()), surrogate.frames_out)
          .square()
          .mean();
  return {loss.detach().cpu(), gradient_of(loss, x).cpu()};
}

std::vector<Surrogate> every_kind() {
  Surrogate rolled = surrogate_of(cono(2), grid_of({8, 6}, true), "ctanh");
  rolled.is_trajectory = true;
  rolled.layout.frames_in = 2;
  rolled.frames_out = 3;
  rolled.output = {{0, 0}, {1, 2}};
  return {surrogate_of(cono(2, 8), grid_of({9, 10}, false), "cgelu"),
          surrogate_of(cono(1), grid_of({33}, true), "modrelu"),
          surrogate_of(cono(2), grid_of({7, 5}, false), "cardioid"),
          surrogate_of({OperatorType::cono, 2, {3, 2}, 2, 0, false, false, false},
                       grid_of({7, 5}, false), "cswish"),
          surrogate_of({OperatorType::fno, 5, {4, 4}, 2}, grid_of({9, 10}, false), "cgelu"),
          rolled};
}

TEST_CASE("each network's gradient is that of a finite difference, and all engines agree on it") {
  const std::string card = choose_device("auto");
  int number = 0;
  for (const Surrogate& surrogate : every_kind()) {
    INFO("network ", ++number);
    const Tensor none = random({}).zero_();
    const auto [loss, gradient] = slope_of(surrogate, {}, none);
    const Tensor step = random(gradient.sizes(), 2).mul(1e-8);
    const Tensor change =
        slope_of(surrogate, {}, step).loss.sub(slope_of(surrogate, {}, step.neg()).loss);
    CHECK(relative_distance(change, gradient.dot(step).mul(2)) < 1e-5);

    for (const EngineOptions& engine : {EngineOptions{Backend::simd, Precision::float32},
                                        {Backend::torch, Precision::float64, card},
                                        {Backend::torch, Precision::float32, card}}) {
      const double tolerance = engine.precision == Precision::float32 ? 1e-4 : 1e-11;
      const Slope found = slope_of(surrogate, engine, none);
      CHECK(relative_distance(found.loss, loss) < tolerance);
      CHECK(relative_distance(found.gradient, gradient) < tolerance);
    }
  }
}

TEST_CASE("at another resolution, an operator gives the same function") {
  const FieldGrid coarse = grid_of({64}, true);
  const FieldGrid fine = grid_of({160}, true);
  for (const Architecture& architecture : {cono(1), Architecture{OperatorType::fno, 5, {6}, 3}}) {
    const Surrogate surrogate = surrogate_of(architecture, coarse, "cgelu");
    const auto answer = [&](const FieldGrid& grid) {
      const Mapping mapping(surrogate, {}, grid, grid);
      const Tensor inputs =
          positions(grid[0]).mul(two_pi).sin().view({1, 1, -1, 1, 1}).repeat({1, 1, 1, 1, 2});
      return mapping(mapping.parameters().unfold(mapping.parameters().initial(0)), inputs, 1)
          .flatten()
          .sub(1);
    };
    CHECK(relative_distance(answer(fine).slice(0, 0, 160, 5), answer(coarse).slice(0, 0, 64, 2)) <
          1e-5);
  }
}

}  // namespace
}  // namespace scvhost
