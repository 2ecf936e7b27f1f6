#pragma once

#include <filesystem>
#include <optional>

#include "host/dataset/block.hpp"
#include "host/dataset/source.hpp"

namespace scvhost {

struct Sources {
  Source input, output;
  bool consecutive;  ///< The layout is one whose output array starts where its input array ends.
};

/// The arrays that `file`, `input`, `output` and `axes` name, or else those of a known layout.
/// `generated` stands in for `file`. What was recognised is written into a main block of files.
Sources find_sources(const DataBlock& block, const std::optional<std::filesystem::path>& generated);

}  // namespace scvhost
