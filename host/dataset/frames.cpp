#include "host/dataset/frames.hpp"

#include <algorithm>

#include "host/dataset/loading.hpp"
#include "host/io/selection.hpp"

namespace scvhost {
namespace {

constexpr std::size_t usual_frames = 10;

/// How many frames there are from `start` on.
std::size_t frames_from(const Source& source, std::size_t start, std::size_t stride) {
  const std::size_t length = source.length("t");
  return start < length ? (length - start + stride - 1) / stride : 0;
}

/// One of the numbers in `frames`.
std::size_t read_frames(const DataBlock& block, std::string_view key, std::size_t fallback) {
  const DataBlock frames{block.own["frames"],
                         block.main ? std::optional((*block.main)["frames"]) : std::nullopt};
  return frames[key]
      .or_number(static_cast<double>(fallback))
      .count(key == "start" ? 0 : 1, most_frames);
}

void require_frames(const DataBlock& block, const Source& source, std::size_t wanted,
                    std::size_t there) {
  if (wanted <= there) return;
  block["frames"].fail("{} frames are needed from {}, which gives {} with this start and stride.",
                       wanted, title_of(source.arrays[0]), there);
}

/// What the file advises, or else the usual number, as far as `most` allows.
std::size_t advised(const Source& source, const std::string& attribute, std::size_t most) {
  const auto count = parse_index(source.arrays[0].attribute(attribute).value_or(""));
  return std::max<std::size_t>(1, std::min(count.value_or(usual_frames), most));
}

/// Inputs and outputs are of one array, and the outputs follow the inputs.
FrameChoice within_one_array(const DataBlock& block, const Sources& sources, std::size_t stride) {
  const Source& source = sources.output;
  const std::size_t start = read_frames(block, "start", 0);
  const std::size_t there = frames_from(source, start, stride);
  const std::size_t in = read_frames(block, "in", advised(source, "frames_in", there / 2));
  const std::size_t left = there - std::min(in, there);
  const std::size_t out = read_frames(block, "out", advised(source, "frames_out", left));
  require_frames(block, source, in + out, there);
  return {{start, in, stride},
          {start + in * stride, out, stride},
          names_of(sources.input.arrays) == names_of(source.arrays)};
}

/// The inputs are the last frames of their array. `overlap` frames are in both.
FrameChoice across_arrays(const DataBlock& block, const Sources& sources, std::size_t stride,
                          std::size_t overlap) {
  if (read_frames(block, "start", 0) != 0) {
    block["frames"].fail(R"("start" must be 0, since the outputs begin where the inputs end.)");
  }
  const std::size_t first_out = overlap + stride - 1;
  const std::size_t given = frames_from(sources.input, 0, stride);
  const std::size_t there = frames_from(sources.output, first_out, stride);
  const std::size_t in = read_frames(block, "in", given);
  const std::size_t out = read_frames(block, "out", std::max<std::size_t>(there, 1));
  require_frames(block, sources.input, in, given);
  require_frames(block, sources.output, out, there);
  return {{sources.input.length("t") - 1 - (in - 1) * stride, in, stride},
          {first_out, out, stride},
          true};
}

/// Two arrays of which nothing more is known.
FrameChoice side_by_side(const DataBlock& block, const Sources& sources, std::size_t stride) {
  const std::size_t start = read_frames(block, "start", 0);
  const auto frames_of = [&](const Source& source, std::string_view key) {
    const std::size_t first = source.has("t") ? start : 0;
    const std::size_t there = frames_from(source, first, stride);
    const std::size_t count = read_frames(block, key, std::max<std::size_t>(there, 1));
    require_frames(block, source, count, there);
    return IndexRange{first, count, stride};
  };
  return {frames_of(sources.input, "in"), frames_of(sources.output, "out")};
}

/// Of the first sample.
std::vector<float> one_frame(const Source& source, std::size_t frame) {
  const ArrayShape points = source.points();
  double memory = memory_for_data();
  const Samples samples = load_samples(
      source, {{}, {frame}, ArrayShape(points.size(), 1), make_grid(points, {}, false)}, memory);
  std::vector<float> values(samples.sample_size());
  samples.read(0, 0, values);
  return values;
}

bool starts_with_last_input(const Sources& sources) {
  const auto last = one_frame(sources.input, sources.input.length("t") - 1);
  return std::ranges::count(last, 0.0F) < std::ssize(last) && last == one_frame(sources.output, 0);
}

bool share_an_array(const Source& input, const Source& output) {
  return input.file == output.file && std::ranges::any_of(input.arrays, [&](const Array& array) {
           return position_of(array.name, names_of(output.arrays)).has_value();
         });
}

}  // namespace

FrameChoice choose_frames(const DataBlock& block, const Sources& sources, std::size_t stride) {
  const auto& [input, output, consecutive] = sources;
  block.own["frames"].allow({"in", "out", "start"});
  if (share_an_array(input, output)) {
    if (input.axes == output.axes && input.has("t"))
      return within_one_array(block, sources, stride);
    block.own.fail(R"({} is both input and output, so it needs one list of axes, with "t".)",
                   title_of(output.arrays[0]));
  }
  if (!input.has("t") && !output.has("t")) {
    if (block.own["frames"]) block.own["frames"].fail("the arrays have no axis \"t\".");
    return {};
  }
  if (output.has("t") && input.points() == output.points() &&
      input.channels() == output.channels()) {
    const bool repeats = starts_with_last_input(sources);
    if (repeats || consecutive) return across_arrays(block, sources, stride, repeats ? 1 : 0);
  }
  return side_by_side(block, sources, stride);
}

}  // namespace scvhost
