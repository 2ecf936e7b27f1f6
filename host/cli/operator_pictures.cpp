#include "host/cli/operator_pictures.hpp"

#include <ATen/ops/arange.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "host/io/atomic_file.hpp"
#include "host/report/vtk.hpp"

namespace scvhost {
namespace {

using at::Tensor;

constexpr std::int64_t most_frames = 10, most_points = 20'000;

/// [sample][frame][x][y], in the lattice's order.
Column on_lattice(const Tensor& values) {
  return to_vector(values.transpose(2, 3).to(at::kDouble));
}

/// `ranks` are shares of the way from the least error to the largest.
void add_ranked(const Learner& learner, const Assessment& found, const std::vector<double>& ranks,
                RunReport& shown) {
  const Dataset& dataset = learner.dataset();
  const Surrogate& surrogate = found.surrogate;
  const std::vector<std::size_t>& samples =
      dataset.test.empty() ? dataset.validation : dataset.test;
  const Tensor order =
      to_tensor(found.scores[dataset.test.empty() ? 0 : 1].score.of_samples).argsort();
  std::vector<Example> examples;
  examples.reserve(ranks.size());
  for (const double rank : ranks)
    examples.push_back({samples[order[std::lround(rank * static_cast<double>(samples.size() - 1))]
                                    .item<std::int64_t>()]});

  const Mapping& mapping = learner.task().mapping();
  const Batch batch = batch_of(dataset.pairs, examples, surrogate.frames_out);
  Tensor truth = batch.outputs;
  Tensor answers = mapping(mapping.parameters().unfold(
                               to_tensor(surrogate.parameters).to(mapping.options().device())),
                           batch.inputs.to(mapping.options()), surrogate.frames_out)
                       .cpu();
  Tensor given =
      interpolating(surrogate.input_grid, surrogate.grid, at::kFloat)(batch.inputs.select(1, -1))
          .unsqueeze(1)
          .expand({-1, truth.size(1), -1, -1, -1});

  // Thins an axis of the three, keeping its last entry, and makes that an axis of the lattice.
  const auto add_axis = [&](std::int64_t axis, const char* name, double first, double step,
                            std::int64_t most) {
    const std::int64_t length = truth.size(axis);
    const std::int64_t stride = (length + most - 1) / most;
    const Tensor kept = at::arange((length - 1) % stride, length, stride, at::kLong);
    for (Tensor* tensor : {&truth, &answers, &given}) *tensor = tensor->index_select(axis, kept);
    if (length == 1) return;
    shown.coordinates.push_back({name, axis >= 2});
    shown.lattice.ticks.push_back(to_vector(kept.to(at::kDouble).mul(step).add(first)));
  };
  const FieldGrid& grid = surrogate.grid;
  const auto most = std::lround(std::pow(most_points, 1 / static_cast<double>(grid.size())));
  add_axis(2, "x", grid[0].first, grid[0].step, most);
  if (grid.size() > 1) add_axis(3, "y", grid[1].first, grid[1].step, most);
  add_axis(1, "frame",
           static_cast<double>(surrogate.is_trajectory ? surrogate.layout.frames_in : 0), 1,
           most_frames);
  add_axis(0, "percentile", 0, 50, std::ssize(ranks));

  std::int64_t c = 0;
  for (const std::string& name : channel_names(surrogate.layout.output, "output")) {
    const Tensor answer = answers.select(-1, c);
    shown.quantities.push_back(
        {name, on_lattice(answer), {{on_lattice(answer.sub(truth.select(-1, c++)))}}});
  }
  c = 0;
  for (const std::string& name : channel_names(surrogate.layout.input, "input"))
    shown.quantities.push_back({"given " + name, on_lattice(given.select(-1, c++))});
}

}  // namespace

Names channel_names(const ArrayLayout& layout, std::string_view side) {
  if (!layout.channel_names.empty()) return layout.channel_names;
  if (layout.channel_count() == 1) return {std::string(side)};
  Names names;
  for (std::size_t c = 0; c < layout.channel_count(); ++c)
    names.push_back(fmt::format("{}_{}", side, c));
  return names;
}

void add_samples(const Learner& learner, const Assessment& found, RunReport& report) {
  add_ranked(learner, found, {0, 0.5, 1}, report);
}

void write_samples_vtk(const std::filesystem::path& folder, const Learner& learner,
                       const Assessment& found) {
  RunReport shown;
  add_ranked(learner, found, {0.5}, shown);
  std::vector<NodeValues> arrays;
  for (const auto& [given_name, values, deviation] : shown.quantities) {
    std::string name = given_name;  // From the user's file, and VTK ends a name at any space
    std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
    arrays.push_back({name, {values}});
    if (deviation) arrays.push_back({name + "-error", {deviation->errors}});
  }
  replace_text(folder / "solution.vtk",
               vtk_file(fitted_mesh(shown.lattice, [](auto) { return true; }), arrays));
}

}  // namespace scvhost
