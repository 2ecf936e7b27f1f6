#include "host/dataset/prediction.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "host/base/error.hpp"
#include "host/dataset/loading.hpp"
#include "host/dataset/torch_file.hpp"
#include "host/io/atomic_file.hpp"
#include "host/io/selection.hpp"

namespace scvhost {
namespace {

namespace fs = std::filesystem;

constexpr std::array writers{std::pair{".h5", &write_hdf5}, std::pair{".hdf5", &write_hdf5},
                             std::pair{".npy", &write_npy}, std::pair{".npz", &write_npz},
                             std::pair{".mat", &write_mat}, std::pair{".pt", &write_pt},
                             std::pair{".pth", &write_pt}};

Names without(Names axes, std::string_view axis) {
  std::erase(axes, axis);
  return axes;
}

/// The data set's keys, or the only array of a file, which then holds all the channels.
Source find_inputs(const Contents& contents, const ArrayLayout& layout) {
  const bool alone = contents.arrays.size() == 1;
  if (!alone && layout.keys.front().empty()) {
    throw InputError("the model needs a file of one array. {}", contents.listing());
  }
  const Names keys = alone ? names_of(contents.arrays) : layout.keys;
  const Array& first = contents.at(keys.front());
  Names axes = layout.axes;
  if (keys.size() < layout.keys.size() && !position_of("channel", axes))
    axes.emplace_back("channel");

  std::vector<Names> choices{listed_attribute(first, "axes")};
  if (choices[0].empty()) {
    choices = {axes, without(axes, "sample"), without(axes, "channel"),
               without(without(axes, "sample"), "channel")};
  }
  for (const Names& choice : choices) {
    if (choice.size() != first.shape.size()) continue;
    const auto channel = position_of("channel", choice);
    if (keys.size() == 1 && (channel ? first.shape[*channel] : 1) != layout.channel_count())
      continue;
    Source source = make_source(contents, keys, choice);
    if (source.channels() == layout.channel_count() &&
        source.has("y") == position_of("y", axes).has_value()) {
      return source;
    }
  }
  throw InputError("the model takes the axes {}, with {} channel(s). {}", axes,
                   layout.channel_count(), contents.listing());
}

/// All the frames if there are just enough, and otherwise those that training took.
IndexRange given_frames(const Source& source, const DataLayout& layout) {
  const std::size_t there = source.length("t");
  if (there == layout.frames_in) return {0, there};
  const std::size_t last = layout.first_frame + (layout.frames_in - 1) * layout.frame_stride;
  if (last < there) return {layout.first_frame, layout.frames_in, layout.frame_stride};
  throw InputError(
      "{} has {} frame(s). Give the {} that the model takes, or the {} or more that "
      "training took them from.",
      title_of(source.arrays[0]), there, layout.frames_in, last + 1);
}

/// One key of the outputs.
struct OutputKey {
  NewArray array;
  Strides strides;  ///< Its values among those of a sample, in the file's order
  bool grouped;     ///< Each sample has an array of its own, without the sample axis.
};

OutputKey output_key(const ArrayLayout& layout, std::size_t key, const Samples& outputs,
                     bool has_groups) {
  const std::size_t first = std::reduce(layout.channels.data(), layout.channels.data() + key);
  const std::size_t y = outputs.grid.size() == 2 ? outputs.grid[1].points : 1;
  ArrayShape lengths{1, outputs.frames, outputs.grid[0].points, y, outputs.channels};
  const ArrayShape steps = steps_of(lengths, false);
  lengths.back() = layout.channels[key];

  std::string name = layout.keys[key].empty() ? "output" : layout.keys[key];
  const bool was_grouped = name.starts_with(each_group) && layout.axes.front() == "sample";
  if (was_grouped) name.erase(0, each_group.size());
  OutputKey result{{name}, {first}, was_grouped && has_groups};
  for (const std::string& axis : layout.axes) {
    const std::size_t position = *position_of(axis, axis_names);
    result.strides.lengths.push_back(lengths[position]);
    result.strides.steps.push_back(steps[position]);
    if (axis != "sample") {
      result.array.shape.push_back(lengths[position]);
    } else if (!result.grouped) {
      result.array.shape.push_back(outputs.count);
    }
  }
  if (result.grouped) return result;
  result.array.attributes["axes"] = fmt::format("{}", fmt::join(layout.axes, ","));
  if (!layout.channel_names.empty()) {
    const auto names = std::span(layout.channel_names).subspan(first, lengths.back());
    result.array.attributes["channels"] = fmt::format("{}", fmt::join(names, ","));
  }
  return result;
}

NewArrays laid_out(const ArrayLayout& layout, const Samples& outputs, bool has_groups) {
  NewArrays contents;
  std::vector<OutputKey> keys;
  for (std::size_t k = 0; k < layout.keys.size(); ++k) {
    const OutputKey& key = keys.emplace_back(output_key(layout, k, outputs, has_groups));
    if (!key.grouped) contents.arrays.push_back(key.array);
    for (std::size_t sample = 0; key.grouped && sample < outputs.count; ++sample) {
      contents.arrays.push_back({fmt::format("{:04}/{}", sample, key.array.name), key.array.shape});
    }
  }
  contents.fill = [keys, &outputs,
                   axis = *position_of("sample", layout.axes)](const WriteSlab& write) {
    std::vector<float> values(outputs.sample_size());
    std::vector<float> part;
    for (std::size_t sample = 0; sample < outputs.count; ++sample) {
      outputs.read(sample, 0, values);
      std::size_t array = 0;
      for (const OutputKey& key : keys) {
        part.resize(value_count(key.strides.lengths));
        gather(values.data(), key.strides, part);
        Slab slab = whole_slab(key.array.shape);
        if (!key.grouped) slab[axis] = {sample};
        write(key.grouped ? array + sample : array, slab, part);
        array += key.grouped ? outputs.count : 1;
      }
    }
  };
  return contents;
}

}  // namespace

Samples read_inputs(const fs::path& file, const DataLayout& layout) {
  return at_place(file.string(), [&] {
    const Source source = find_inputs(contents_of(file), layout.input);
    const ArrayShape points = source.points();
    if (std::ranges::min(points) < 2) {
      throw InputError("{} needs at least two points along each axis.", title_of(source.arrays[0]));
    }
    double memory = memory_for_data();
    return load_samples(source,
                        {{0, source.length("sample")},
                         given_frames(source, layout),
                         ArrayShape(points.size(), 1),
                         make_grid(points, layout.placement, layout.periodic)},
                        memory);
  });
}

void write_outputs(const fs::path& file, const DataLayout& layout, const Samples& outputs) {
  const Names& axes = layout.output.axes;
  if (outputs.channels != layout.output.channel_count() ||
      outputs.grid.size() != (position_of("y", axes) ? 2 : 1) ||
      (outputs.frames > 1 && !position_of("t", axes))) {
    throw InputError("the model's outputs do not fit its layout, {}.", axes);
  }
  const auto* const writer = std::ranges::find_if(writers, [&](const auto& format) {
    return same_but_for_case(file.extension().string(), format.first);
  });
  if (writer == writers.end()) {
    throw PlacedError(file.string(),
                      "the name must end in .h5, .hdf5, .mat, .npy, .npz, .pt or .pth.");
  }
  const NewArrays contents = laid_out(layout.output, outputs, writer->second == &write_hdf5);
  at_place(file.string(), [&] {
    replace_file(file, [&](const fs::path& temporary) { writer->second(temporary, contents); });
  });
}

}  // namespace scvhost
