#include "host/dataset/source.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "host/base/error.hpp"

namespace scvhost {
namespace {

constexpr double most_values_in_all = 1e13;

void check_limit(const Source& source, std::string_view what, double amount, double most) {
  if (amount <= most) return;
  throw InputError("with the axes {}, {} has {} {}, past the limit of {}.", source.axes,
                   title_of(source.arrays[0]), amount, what, most);
}

void check_limits(const Source& source) {
  const ArrayShape& shape = source.arrays[0].shape;
  const auto length = [&](std::string_view axis) {
    return static_cast<double>(source.length(axis));
  };
  check_limit(source, "values", std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies()),
              most_values_in_all);
  check_limit(source, "samples", length("sample"), most_samples);
  check_limit(source, "frames", length("t"), most_frames);
  double channels = 0;
  for (std::size_t k = 0; k < source.arrays.size(); ++k) {
    channels += static_cast<double>(source.length("channel", k));
  }
  check_limit(source, "channels", channels, most_channels);
  check_limit(source, "values in a frame", length("x") * length("y") * channels, most_array_values);
}

}  // namespace

std::size_t Source::length(std::string_view axis, std::size_t array) const {
  const auto position = position_of(axis, axes);
  return position ? arrays[array].shape[*position] : 1;
}

std::size_t Source::channels() const {
  std::size_t sum = 0;
  for (std::size_t k = 0; k < arrays.size(); ++k) sum += length("channel", k);
  return sum;
}

ArrayShape Source::points() const {
  return has("y") ? ArrayShape{length("x"), length("y")} : ArrayShape{length("x")};
}

ArrayLayout Source::layout() const {
  ArrayLayout result{names_of(arrays), axes};
  for (std::size_t k = 0; k < arrays.size(); ++k) {
    result.channels.push_back(length("channel", k));
    for (const std::string& name : listed_attribute(arrays[k], "channels")) {
      result.channel_names.push_back(name);
    }
  }
  if (result.channel_names.size() != channels()) result.channel_names.clear();
  return result;
}

void check_axes(const Names& axes) {
  for (const std::string& axis : axes) {
    find_name("axis name", axis, axis_names);
    if (std::ranges::count(axes, axis) > 1) throw InputError("the axis {} is named twice.", axis);
  }
  if (!position_of("x", axes)) throw InputError("the axes {} lack \"x\".", axes);
}

Source make_source(const Contents& contents, const Names& keys, const Names& axes) {
  check_axes(axes);
  Source source{contents.file, {}, axes};
  for (const std::string& key : keys) {
    Array& array = source.arrays.emplace_back(contents.at(key));
    // MATLAB drops last axes of length 1.
    if (array.column_major && array.shape.size() + 1 == axes.size() && axes.back() == "channel") {
      array.shape.push_back(1);
      array.read_slab = [read = array.read_slab](const Slab& slab, std::span<float> values) {
        read({slab.begin(), slab.end() - 1}, values);
      };
    }
    if (array.shape.size() != axes.size()) {
      throw InputError("{} does not have the {} axes {}. {}", title_of(array), axes.size(), axes,
                       contents.listing());
    }
    if (std::ranges::count(array.shape, 0) > 0) throw InputError("{} is empty.", title_of(array));
    for (const std::string& axis : axes) {
      if (axis != "channel" &&
          source.length(axis, source.arrays.size() - 1) != source.length(axis)) {
        throw InputError("{} and {} cannot be stacked as channels: they differ along {}. {}",
                         title_of(source.arrays[0]), title_of(array), axis, contents.listing());
      }
    }
  }
  check_limits(source);
  return source;
}

}  // namespace scvhost
