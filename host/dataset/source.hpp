#pragma once

#include <filesystem>
#include <string_view>

#include "host/dataset/contents.hpp"
#include "host/dataset/layout.hpp"

namespace scvhost {

inline constexpr std::size_t most_samples = 10'000'000;
inline constexpr std::size_t most_frames = 1'000'000;
inline constexpr std::size_t most_channels = 1024;

/// In the order of Samples.
inline const Names axis_names{"sample", "t", "x", "y", "channel"};

/// The inputs or the outputs in a file: arrays with named axes, which differ only in channels.
struct Source {
  std::filesystem::path file;
  Arrays arrays;
  Names axes;

  bool has(std::string_view axis) const { return position_of(axis, axes).has_value(); }
  /// 1 for an axis that is not there.
  std::size_t length(std::string_view axis, std::size_t array = 0) const;
  std::size_t channels() const;
  /// Along x, or x and y.
  ArrayShape points() const;
  ArrayLayout layout() const;
};

/// Refuses a name that is unknown or repeated, and a list without x.
void check_axes(const Names& axes);

/// Checks the arrays against the axes, each other and the limits.
Source make_source(const Contents& contents, const Names& keys, const Names& axes);

}  // namespace scvhost
