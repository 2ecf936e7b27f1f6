#include "host/operator/settings.hpp"

#include <algorithm>

#include "host/model/description.hpp"
#include "host/model/model_file.hpp"
#include "host/operator/examples.hpp"
#include "host/operator/learning.hpp"
#include "host/operator/stencil.hpp"
#include "host/plugin/calls.hpp"

namespace scvhost {
namespace {

constexpr std::size_t most_batch = 65'536, most_epochs = 1'000'000;

/// A level of the U-Net is added for as long as its longest axis keeps this many points.
constexpr std::size_t coarsest_points = 4;

/// Training takes this many examples between reviews for each frame that a review computes, which
/// leaves reviews about a thirtieth of the time. But there are this many steps between them at
/// least.
constexpr std::size_t examples_per_validated = 10, fewest_steps_between = 50;

std::size_t count_or(const Entry& entry, std::size_t usual, std::size_t least, std::size_t most) {
  return entry.or_number(static_cast<double>(usual)).count(least, most);
}

std::size_t usual_levels(const FieldGrid& grid) {
  std::size_t levels = 0;
  for (GridAxis axis = coarser(std::ranges::max(grid, {}, &GridAxis::points));
       axis.points >= coarsest_points && levels < most_unet_levels; axis = coarser(axis))
    ++levels;
  return levels;
}

/// One number is for every axis, as far as that has points.
ArrayShape read_modes(const Entry& entry, const FieldGrid& grid, std::size_t usual) {
  const std::vector<Entry> items = entry.or_number(static_cast<double>(usual)).items();
  if (entry.is_list() && items.size() != grid.size())
    entry.fail("give one number, or one for each of the data's {} axes.", grid.size());
  ArrayShape modes;
  for (std::size_t k = 0; k < grid.size(); ++k) {
    modes.push_back(entry.is_list() ? items[k].count(1, grid[k].points)
                                    : std::min(entry.count(1, most_array_values), grid[k].points));
  }
  return modes;
}

Architecture read_architecture(const Entry& block, const FieldGrid& grid) {
  const bool is_cono = block.block()["type"].choice("operator", {"cono", "fno"}) == 0;
  const bool is_line = grid.size() == 1;
  Names keys = {"type", "width", "modes", "layers", "activation"};
  if (is_cono) keys.insert(keys.end(), {"unet", "fractional", "alias_free", "bias"});
  block.allow(keys);
  Architecture architecture{
      is_cono ? OperatorType::cono : OperatorType::fno,
      count_or(block["width"], is_cono ? (is_line ? 16 : 8) : 32, 1, most_operator_width),
      read_modes(block["modes"], grid, is_line ? 32 : (is_cono ? 12 : 24)),
      count_or(block["layers"], is_cono ? 1 : 4, 1, most_operator_layers)};
  if (!is_cono) return architecture;
  architecture.unet = count_or(block["unet"], usual_levels(grid), 0, most_unet_levels);
  architecture.fractional = block["fractional"].or_json("true").flag();
  architecture.alias_free = block["alias_free"].or_json("true").flag();
  architecture.bias = block["bias"].or_json("true").flag();
  if (architecture.fractional && std::ranges::max(shape_of(grid)) > most_fractional_points) {
    block["fractional"].fail(
        "the transform takes up to {} points along an axis, and the data have {}. Set "
        "dataset.stride, or set this to false.",
        most_fractional_points, shape_text(shape_of(grid)));
  }
  return architecture;
}

/// It keeps the earlier run's normalisation, which its parameters count on.
void start_from(const std::filesystem::path& run, Surrogate& ours) {
  const std::optional<Surrogate> theirs = load_surrogate(model_file_of(run));
  const auto require_same = [](bool same, std::string_view what) {
    if (!same) throw InputError("that run does not fit this manifest: they differ in {}.", what);
  };
  require_same(theirs && theirs->architecture == ours.architecture, "the operator");
  require_same(describe_activation(theirs->activation) == describe_activation(ours.activation),
               "operator.activation");
  require_same(theirs->grid == ours.grid, "the grid");
  require_same(theirs->input.mean.size() == ours.input.mean.size() &&
                   theirs->output.mean.size() == ours.output.mean.size(),
               "the channels");
  require_same(theirs->layout.frames_in == ours.layout.frames_in &&
                   theirs->is_trajectory == ours.is_trajectory &&
                   (ours.is_trajectory || theirs->frames_out == ours.frames_out),
               "the frames");
  ours.input = theirs->input;
  ours.output = theirs->output;
  ours.parameters = theirs->parameters;
}

Stage read_stage(const Entry& entry, const Dataset& dataset) {
  const Pairs& pairs = dataset.pairs;
  const bool is_soap = entry.block()["type"].choice("optimizer", {"soap", "adam"}) == 0;
  Names keys = {"type", "epochs", "batch", "lr", "weight_decay"};
  if (pairs.is_trajectory) keys.emplace_back("unroll");
  entry.allow(keys);
  Stage stage{.method = is_soap ? Method::soap : Method::adam, .resample = 1, .anneals = true};
  stage.rate = stage.final_rate = entry["lr"].or_number(5e-3).positive();
  stage.weight_decay = entry["weight_decay"].or_number(1e-2).non_negative();
  if (pairs.is_trajectory) stage.unroll = count_or(entry["unroll"], 1, 1, pairs.output.frames);
  const std::size_t examples = example_count(dataset, stage.unroll);
  stage.batch = count_or(entry["batch"], std::min<std::size_t>(8, examples), 1, most_batch);
  if (entry["epochs"])
    stage.steps =
        (entry["epochs"].count(0, most_epochs) * examples + stage.batch - 1) / stage.batch;
  const std::size_t validated =
      reviewed_samples(dataset).size() * (pairs.is_trajectory ? pairs.output.frames : 1);
  stage.review = std::max(fewest_steps_between,
                          examples_per_validated * validated / (stage.batch * stage.unroll));
  return stage;
}

}  // namespace

Surrogate read_operator(const Entry& manifest, const Registry& registry, const Dataset& dataset) {
  const Entry block = manifest["operator"].or_text("cono");
  const Pairs& pairs = dataset.pairs;
  Surrogate surrogate{.architecture = read_architecture(block, pairs.output.grid),
                      .graph = std::make_shared<Graph>(),
                      .layout = dataset.layout,
                      .input_grid = pairs.input.grid,
                      .grid = pairs.output.grid,
                      .frames_out = pairs.output.frames,
                      .is_trajectory = pairs.is_trajectory,
                      .plugins = dataset.plugins};
  const Instance activation =
      instantiate(registry, Kind::activation, block["activation"].or_text("cgelu"));
  auto [parts, initial_parameters] = trace_activation(
      activation, *surrogate.graph, surrogate.architecture.type == OperatorType::cono);
  surrogate.activation = {std::move(parts), std::move(initial_parameters)};
  surrogate.plugins.push_back(record_of(*activation.plugin));
  measure_moments(dataset, surrogate);
  if (const Entry run = manifest["start_from"])
    run.blame([&] { start_from(run.path(), surrogate); });
  return surrogate;
}

std::vector<Stage> read_operator_stages(const Entry& train, const Dataset& dataset) {
  std::vector<Stage> stages;
  for (const Entry& entry : train.or_json(R"(["soap"])").items()) {
    if (!stages.empty() && !stages.back().steps)
      entry.fail("the stage before this one needs epochs.");
    stages.push_back(read_stage(entry, dataset));
  }
  if (stages.empty()) train.fail("give at least one stage, or leave this out.");
  return stages;
}

NoiseLevels read_noise(const Entry& block, const Dataset& dataset) {
  const auto level = [](const Entry& entry, double usual) {
    return entry ? entry.non_negative() : usual;
  };
  block["noise"].allow({"train", "test"});
  NoiseLevels levels{level(block["noise"]["train"], 0), level(block["noise"]["test"], 0)};
  for (const TestSet& test : dataset.tests) {
    const Entry own = block["tests"][test.name];
    if (position_of(test.name, {"validation", "test"}))
      own.fail("this name is taken. Choose another.");
    levels.tests.push_back(level(own["noise"], levels.test));
  }
  return levels;
}

}  // namespace scvhost
