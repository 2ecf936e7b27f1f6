#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "host/dataset/grid.hpp"

namespace scvhost {

/// Fields on a grid, as float32 [sample][frame][x][y][channel], with no y in 1-D.
/// Copies share their values. Threads may read at once.
struct Samples {
  std::size_t count = 0;
  std::size_t frames = 1;  ///< 1 without a t axis
  std::size_t channels = 1;
  FieldGrid grid;
  /// Fills `values` with whole frames of one sample: from memory if the samples fit there, else
  /// from the file. A value that is not finite is an InputError that names the file and the sample.
  std::function<void(std::size_t sample, std::size_t first_frame, std::span<float> values)> read;

  std::size_t frame_size() const { return value_count(shape_of(grid)) * channels; }
  std::size_t sample_size() const { return frames * frame_size(); }
  std::size_t offset(std::size_t sample, std::size_t frame) const {
    return (sample * frames + frame) * frame_size();
  }
};

}  // namespace scvhost
