#include "host/operator/mapping.hpp"

#include <ATen/Parallel.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/stack.h>
#include <omp.h>

#include <algorithm>
#include <numbers>

#include "host/base/error.hpp"
#include "host/base/memory.hpp"
#include "host/operator/networks.hpp"
#include "host/optimize/state.hpp"

namespace scvhost {
namespace {

using at::Tensor;
using tensors::extent;

/// About how many real channels a forward and a backward pass hold, for each of width and layers.
constexpr std::size_t held_by_fno = 10, held_by_cono = 60, held_if_alias_free = 120;

/// FNO runs on any grid that holds its modes.
FieldGrid network_grid(const Surrogate& surrogate, const FieldGrid& to) {
  const Architecture& architecture = surrogate.architecture;
  const bool holds_modes =
      std::ranges::equal(shape_of(to), architecture.modes, std::greater_equal());
  return architecture.type == OperatorType::fno && holds_modes ? to : surrogate.grid;
}

/// [1][x][y][feature]: each coordinate within [-1, 1], or on a circle if it is periodic.
Tensor positions_on(const FieldGrid& grid) {
  const std::vector shape{extent(grid[0].points), grid.size() > 1 ? extent(grid[1].points) : 1};
  Tensors features;
  for (std::size_t k = 0; k < grid.size(); ++k) {
    const Tensor along = at::arange(shape[k], at::kDouble).mul(grid[k].step).add(grid[k].first);
    const Tensor x = along.unsqueeze(k == 0 ? 1 : 0).expand(shape).mul(2).sub(1);
    if (grid[k].periodic) {
      features.insert(features.end(),
                      {x.mul(std::numbers::pi).cos(), x.mul(std::numbers::pi).sin()});
    } else {
      features.push_back(x);
    }
  }
  return at::stack(features, -1).unsqueeze(0);
}

Tensor each_frame(const FieldMap& map, const Tensor& frames) {
  return map(frames.flatten(0, 1)).unflatten(0, frames.sizes().slice(0, 2));
}

}  // namespace

Mapping::Mapping(const Surrogate& surrogate, const EngineOptions& engine, const FieldGrid& from,
                 const FieldGrid& to)
    : surrogate_(surrogate),
      kit_(surrogate.activation, engine),
      options_(kit_.options()),
      grid_(network_grid(surrogate, to)),
      from_input_(interpolating(from, grid_, options_)),
      to_output_(interpolating(grid_, to, options_)),
      positions_(positions_on(grid_).to(options_)),
      input_mean_(to_tensor(surrogate.input.mean).to(options_)),
      input_deviation_(to_tensor(surrogate.input.deviation).to(options_)),
      output_mean_(to_tensor(surrogate.output.mean).to(options_)),
      output_deviation_(to_tensor(surrogate.output.deviation).to(options_)) {
  const Ends ends{
      extent(surrogate.layout.frames_in) * input_mean_.size(0) + positions_.size(-1),
      extent(surrogate.is_trajectory ? 1 : surrogate.frames_out) * output_mean_.size(0)};
  network_ = make_network(surrogate.architecture, grid_, surrogate.grid, ends, kit_);
  if (!surrogate.parameters.empty() && std::ssize(surrogate.parameters) != kit_.parameters.size())
    throw InputError("the model's parameters do not fit its operator.");
  kit_.parameters.move_to(options_);
}

double Mapping::bytes_per_sample(std::size_t frames) const {
  const Architecture& architecture = surrogate_.architecture;
  const std::size_t held = architecture.type == OperatorType::fno ? held_by_fno
                           : architecture.alias_free              ? held_if_alias_free
                                                                  : held_by_cono;
  return static_cast<double>(value_count(shape_of(grid_)) * options_.dtype().itemsize()) *
         static_cast<double>(held * architecture.width * architecture.layers *
                             (surrogate_.is_trajectory ? frames : 1));
}

std::size_t Mapping::workers(std::size_t frames) const {
  if (!options_.device().is_cpu()) return 1;
  static const double memory = usable_memory();
  const double bytes = bytes_per_sample(frames);
  if (bytes > memory / 2) {
    throw InputError(
        "one sample needs about {:.1f} GiB, and may use half of the {:.1f} here. Raise "
        "dataset.stride, or lower operator.width.",
        bytes / 0x1p30, memory / 0x1p30);
  }
  return static_cast<std::size_t>(std::min<double>(at::get_num_threads(), memory / 2 / bytes));
}

std::size_t Mapping::samples_per_pass(std::size_t frames) const {
  return static_cast<std::size_t>(
      std::max(1.0, static_cast<double>(executor().chunk_bytes()) / bytes_per_sample(frames)));
}

void Mapping::in_passes(std::size_t samples, std::size_t frames,
                        const std::function<void(const Pass&)>& work) const {
  const std::size_t busy = std::min(workers(frames), samples);
  const std::size_t most = samples_per_pass(frames);
  at::parallel_for(0, extent(busy), 1, [&](std::size_t first_worker, std::size_t last_worker) {
    // oneDNN would plan for all threads, get one, and wait for the others for ever. This setting
    // ends with the parallel region. LibTorch would undo it on a thread's first use, which this
    // program and that library each keep their own note of.
    at::internal::lazy_init_num_threads();
    if (omp_in_parallel() != 0 && at::get_num_threads() > 1) omp_set_num_threads(1);
    for (std::size_t worker = first_worker; worker < last_worker; ++worker) {
      const std::size_t end = samples * (worker + 1) / busy;
      for (std::size_t first = samples * worker / busy; first < end; first += most)
        work({worker, extent(first), extent(std::min(most, end - first))});
    }
  });
}

/// [sample][x][y][frame][channel]
Tensor Mapping::step(const Tensors& unfolded, std::span<const Tensor> frames) const {
  const Tensor given = at::stack(at::TensorList(frames.data(), frames.size()), 3);
  const Tensor features = at::cat({given.sub(input_mean_).div(input_deviation_).flatten(3),
                                   positions_.expand({given.size(0), -1, -1, -1})},
                                  -1);
  return output_mean_.addcmul(
      network_(features, unfolded).unflatten(-1, {-1, output_mean_.size(0)}), output_deviation_);
}

Tensor Mapping::operator()(const Tensors& unfolded, const Tensor& inputs,
                           std::size_t frames) const {
  Tensors known = each_frame(from_input_, inputs).unbind(1);
  if (!surrogate_.is_trajectory) return each_frame(to_output_, step(unfolded, known).movedim(3, 1));
  const std::size_t given = known.size();
  for (std::size_t k = 0; k < frames; ++k)
    known.push_back(known.back().add(step(unfolded, std::span(known).last(given)).squeeze(3)));
  return each_frame(to_output_, at::stack(at::TensorList(known).slice(given), 1));
}

}  // namespace scvhost
