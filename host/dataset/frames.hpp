#pragma once

#include "host/dataset/recognition.hpp"

namespace scvhost {

/// The frames of the input array that are given, and those of the output array that are asked for.
struct FrameChoice {
  IndexRange in, out;
  bool is_trajectory = false;
};

/// Reads `frames`, for every `stride`-th frame of the file.
FrameChoice choose_frames(const DataBlock& block, const Sources& sources, std::size_t stride);

}  // namespace scvhost
