#include "host/dataset/dataset.hpp"

#include <numeric>

#include "host/dataset/frames.hpp"
#include "host/dataset/generate.hpp"
#include "host/dataset/loading.hpp"
#include "host/dataset/split.hpp"

namespace scvhost {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_tests = 64;
constexpr std::size_t longest_stride = 1'000'000;

const Names file_keys{"file", "input", "output", "axes", "stride", "frames", "grid", "periodic"};
const Names main_keys{"split", "tests", "noise"};

std::vector<std::size_t> positions(std::size_t first, std::size_t count) {
  std::vector<std::size_t> numbers(count);
  std::ranges::iota(numbers, first);
  return numbers;
}

/// One number is for x and y alike.
std::size_t stride_along(const DataBlock& block, const Sources& sources, std::string_view axis) {
  const Entry entry = block["stride"].or_number(1);
  if (!entry.is_object()) return axis == "t" ? 1 : entry.count(1, longest_stride);
  entry.allow({"x", "y", "t"});
  for (const std::string& key : entry.keys()) {
    if (!sources.input.has(key) && !sources.output.has(key)) {
      entry[key].fail("the arrays have no such axis.");
    }
  }
  return entry[axis] ? entry[axis].count(1, longest_stride) : 1;
}

void read_placement(const DataBlock& block, const Array& array, DataLayout& layout) {
  const auto said = [&](std::string_view key, const std::string& attribute) {
    return block.settles(key) ? std::nullopt : array.attribute(attribute);
  };
  if (const auto periodic = said("periodic", "periodic")) {
    block.own["periodic"].set_json(find_name("flag", *periodic, {"0", "1"}) == 1 ? "true"
                                                                                 : "false");
  }
  if (const auto placement = said("grid", "placement")) block.own["grid"].or_text(*placement);
  layout.periodic = block["periodic"].or_json("false").flag();
  layout.placement = static_cast<GridPlacement>(
      block["grid"].or_text(layout.periodic ? "open" : "nodes").choice("grid", placement_names));
}

void check_pairing(const Sources& sources) {
  const auto& [input, output, consecutive] = sources;
  if (!input.has("sample") || !output.has("sample")) throw InputError("the axes lack \"sample\".");
  const auto refuse = [&](std::string_view cause) {
    throw InputError("{} and {} {}.", title_of(sources.input.arrays[0]),
                     title_of(sources.output.arrays[0]), cause);
  };
  if (input.length("sample") != output.length("sample")) refuse("differ in their samples");
  if (input.has("y") != output.has("y")) refuse("must both have the axis \"y\", or neither");
}

/// All that is known of a block before its samples are loaded.
struct Plan {
  Sources sources;
  Extract input, output;
  bool is_trajectory;
  DataLayout layout;
};

Plan plan_of(const DataBlock& block, const std::optional<fs::path>& generated) {
  Plan plan{find_sources(block, generated)};
  const Sources& sources = plan.sources;
  check_pairing(sources);
  const FrameChoice frames = choose_frames(block, sources, stride_along(block, sources, "t"));
  plan.is_trajectory = frames.is_trajectory;
  plan.layout = {.input = sources.input.layout(),
                 .output = sources.output.layout(),
                 .frames_in = frames.in.count,
                 .first_frame = frames.in.start,
                 .frame_stride = frames.in.step};
  read_placement(block, sources.input.arrays[0], plan.layout);

  const auto extract_of = [&](const Source& source, const IndexRange& its_frames) {
    Extract extract{{0, source.length("sample")}, its_frames};
    for (const GridAxis& axis :
         make_grid(source.points(), plan.layout.placement, plan.layout.periodic)) {
      const std::string_view name = extract.grid.empty() ? "x" : "y";
      const std::size_t stride = extract.strides.emplace_back(stride_along(block, sources, name));
      extract.grid.push_back(block["stride"].blame([&] { return strided(axis, stride); }));
      if (extract.grid.back().points < 2) {
        throw InputError("{} has one point along {}, with a stride of {}. It needs at least two.",
                         title_of(source.arrays[0]), name, stride);
      }
    }
    return extract;
  };
  plan.input = extract_of(sources.input, frames.in);
  plan.output = extract_of(sources.output, frames.out);
  return plan;
}

void check_likeness(const Plan& test, const Plan& main) {
  const auto compare = [](std::string_view what, std::size_t here, std::size_t there) {
    if (here != there) throw InputError("this has {} {}, and the main set {}.", here, what, there);
  };
  compare("axes in space", test.input.grid.size(), main.input.grid.size());
  compare("input channels", test.sources.input.channels(), main.sources.input.channels());
  compare("output channels", test.sources.output.channels(), main.sources.output.channels());
  compare("input frames", test.input.frames.count, main.input.frames.count);
  if (!test.is_trajectory || !main.is_trajectory) {
    compare("output frames", test.output.frames.count, main.output.frames.count);
  }
}

/// A test's plugin takes the main one's options, where it gives none of its own.
Instance instance_for_test(const Entry& test, const Entry& main, const Registry& registry) {
  if (main["type"] && test["type"].or_json(main["type"].json()).json() == main["type"].json()) {
    for (const Option& option : registry.find(Kind::dataset, main["type"].text()).options) {
      if (main[option.name]) test[option.name].or_json(main[option.name].json());
    }
    test["seed"].or_json(main["seed"].json());
  }
  return instantiate(registry, Kind::dataset, test);
}

class Reading {
 public:
  Reading(const Entry& block, const Registry& registry, double memory)
      : block_(block.is_text() ? block.block() : block), registry_(registry), memory_(memory) {}

  Dataset read() && {
    const DataBlock block{block_};
    if (block_["tests"].keys().size() > most_tests) {
      block_["tests"].fail("there may be at most {}.", most_tests);
    }
    std::optional<fs::path> generated;
    if (block_["type"]) {
      const Instance instance = instantiate(registry_, Kind::dataset, block_);
      read_split(block_["split"], samples_of(instance));  // Before the wait.
      generated = generate(block, instance, 0);
    } else {
      Names keys = file_keys;
      keys.insert(keys.end(), main_keys.begin(), main_keys.end());
      keys.emplace_back("type");
      block_.allow(keys);
    }
    const Plan main = block_.blame([&] { return plan_of(block, generated); });
    const std::size_t count = main.input.samples.count;
    const Split split = read_split(block_["split"], count);
    tested_ = {count - split.test, split.test};
    dataset_.train = positions(0, split.train);
    dataset_.validation = positions(tested_.start - split.validation, split.validation);
    dataset_.test = positions(tested_.start, tested_.count);
    dataset_.layout = main.layout;
    dataset_.pairs = load(main);
    for (const std::string& name : block_["tests"].keys()) {
      const Entry test = block_["tests"][name];
      dataset_.tests.push_back({name, test.blame([&] { return load(plan_test(test, main)); })});
    }
    return std::move(dataset_);
  }

 private:
  fs::path generate(const DataBlock& block, const Instance& instance, std::size_t first) {
    if (block.names_file()) block.own.fail(R"(give "type" or a file, not both.)");
    const std::string record = record_of(*instance.plugin);
    if (!position_of(record, dataset_.plugins)) dataset_.plugins.push_back(record);
    return cached_dataset(instance, samples_of(instance), seed_of(instance), first);
  }

  /// A test never takes a sample that the main set trains or validates on.
  Plan plan_test(const Entry& test, const Plan& main) {
    const DataBlock block{test, block_};
    if (!test.is_object()) test.fail("expected an object of the keys that differ, in {{ }}.");
    for (const char* key : {"split", "tests"}) {
      if (test[key].exists()) test[key].fail("this key belongs to the main set only.");
    }
    const auto main_tests = [&] {
      if (tested_.count > 0) return tested_;
      test.fail(R"(this takes the main set's test samples, but "split" leaves none.)");
    };
    std::optional<fs::path> generated;
    if (test["type"] || (block_["type"] && !block.names_file())) {
      if (!test["samples"]) test["samples"].or_number(static_cast<double>(main_tests().count));
      generated = generate(block, instance_for_test(test, block_, registry_), tested_.start);
    } else {
      Names keys = file_keys;
      keys.emplace_back("noise");
      test.allow(keys);
    }
    Plan result = plan_of(block, generated);
    const Source& output = result.sources.output;
    if (!generated && output.file == main.sources.output.file &&
        names_of(output.arrays) == main.layout.output.keys &&
        output.axes == main.layout.output.axes) {
      result.input.samples = result.output.samples = main_tests();
    }
    check_likeness(result, main);
    return result;
  }

  Pairs load(const Plan& plan) {
    return {load_samples(plan.sources.input, plan.input, memory_),
            load_samples(plan.sources.output, plan.output, memory_), plan.is_trajectory};
  }

  Entry block_;
  const Registry& registry_;
  double memory_;
  IndexRange tested_;  ///< The main set's test samples
  Dataset dataset_;
};

}  // namespace

Dataset read_dataset(const Entry& block, const Registry& registry, std::optional<double> memory) {
  return Reading(block, registry, memory.value_or(memory_for_data())).read();
}

}  // namespace scvhost
