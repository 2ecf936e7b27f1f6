#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "host/base/names.hpp"
#include "host/dataset/grid.hpp"

namespace scvhost {

/// How a file holds the inputs or the outputs.
struct ArrayLayout {
  Names keys;  ///< Several stack their channels. "*/data" is `data` in each of the groups 0000, ...
  Names axes;  ///< Of "sample", "t", "channel", "x" and "y", in the file's order
  ArrayShape channels;  ///< Of each key
  Names channel_names;  ///< Empty unless the file gives them

  std::size_t channel_count() const;
  bool operator==(const ArrayLayout&) const = default;
};

/// What a model must remember, so that `predict` reads and writes as the data set's file does.
struct DataLayout {
  ArrayLayout input, output;
  GridPlacement placement = GridPlacement::nodes;
  bool periodic = false;
  std::size_t frames_in = 1;
  std::size_t first_frame = 0;  ///< Of the input array
  std::size_t frame_stride = 1;

  bool operator==(const DataLayout&) const = default;
};

std::string layout_json(const DataLayout& layout);

/// Throws an InputError unless `json` is such as layout_json writes.
DataLayout parse_layout(std::string_view json);

}  // namespace scvhost
