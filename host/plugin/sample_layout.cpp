#include "host/plugin/sample_layout.hpp"

#include <cmath>

#include "host/plugin/context.hpp"
#include "host/plugin/versions.hpp"

namespace scvhost {
namespace {

/// Each thread holds one sample in memory.
constexpr double most_values = 1 << 28;

/// In the order of SCV_PLACEMENT_*.
const Names placements = {"nodes", "cells", "open"};

std::size_t points_in(const SampleLayout& layout) {
  std::size_t points = 1;
  for (const auto& axis : layout.coordinates) points *= axis.size();
  return points;
}

std::vector<double> evenly_spaced(std::size_t count, double min, double max,
                                  std::uint32_t placement, std::string_view axis) {
  if (count < 2 || !std::isfinite(max - min) || min >= max) {
    throw InputError("{} needs two or more points on a rising range, and has {} from {} to {}.",
                     axis, count, min, max);
  }
  const auto steps = static_cast<double>(placement == SCV_PLACEMENT_NODES ? count - 1 : count);
  const double offset = placement == SCV_PLACEMENT_CELLS ? 0.5 : 0;
  std::vector<double> points(count);
  for (std::size_t k = 0; k < count; ++k)
    points[k] = std::lerp(min, max, (static_cast<double>(k) + offset) / steps);
  return points;
}

Names channel_names(const scv_string* given, std::size_t count) {
  if (given == nullptr && count > 0) throw InputError("the names of its channels are null.");
  Names names;
  for (const scv_string text : std::span(given, count)) {
    const std::string name(view(text));
    if (name.empty() || name.contains(',') || position_of(name, names))
      throw InputError("the channel name \"{}\" is empty, holds a comma or is repeated.", name);
    names.push_back(name);
  }
  return names;
}

void check_size(const scv_layout& given) {
  const auto real = [](std::uint64_t count) { return std::max(1.0, static_cast<double>(count)); };
  double values = real(given.input_count + given.output_count) * real(given.frames);
  for (std::size_t k = 0; k < given.axes; ++k) values *= real(given.points[k]);
  if (values > most_values)
    throw InputError("a sample would hold {:.0f} values, and the limit is {:.0f}.", values,
                     most_values);
}

void add_frames(const scv_layout& given, SampleLayout& layout) {
  if (given.frames_in == 0 || given.frames_out == 0 || given.frames_in >= given.frames ||
      given.frames_out > given.frames - given.frames_in) {
    throw InputError("{} frames in and {} out are no task on a trajectory of {}.", given.frames_in,
                     given.frames_out, given.frames);
  }
  layout.times =
      evenly_spaced(given.frames, given.first_time, given.last_time, SCV_PLACEMENT_NODES, "t");
  layout.frames_in = given.frames_in;
  layout.frames_out = given.frames_out;
}

}  // namespace

std::size_t SampleLayout::input_size() const { return points_in(*this) * inputs.size(); }

std::size_t SampleLayout::output_size() const {
  return std::max<std::size_t>(times.size(), 1) * points_in(*this) * outputs.size();
}

SampleLayout checked_layout(const scv_layout* declared) {
  const std::optional<scv_layout> read = read_struct(declared);
  if (!read) throw InputError("its layout is null, or its size is not set.");
  const scv_layout& given = *read;
  if (given.axes != 1 && given.axes != 2)
    throw InputError("a grid has 1 or 2 axes, and this one has {}.", given.axes);
  if (given.placement >= placements.size())
    throw InputError("this host knows no placement {}.", given.placement);
  if (given.output_count == 0 || (given.frames == 0) == (given.input_count == 0))
    throw InputError("a steady pair has inputs and outputs, and a trajectory has outputs only.");
  check_size(given);

  SampleLayout layout{{},
                      placements[given.placement],
                      given.periodic != 0,
                      channel_names(given.inputs, given.input_count),
                      channel_names(given.outputs, given.output_count)};
  for (std::size_t k = 0; k < given.axes; ++k) {
    layout.coordinates.push_back(evenly_spaced(given.points[k], given.min[k], given.max[k],
                                               given.placement, k == 0 ? "x" : "y"));
  }
  if (given.frames > 0) add_frames(given, layout);
  return layout;
}

}  // namespace scvhost
