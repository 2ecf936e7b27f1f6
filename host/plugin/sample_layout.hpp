// What each sample of a dataset plugin looks like.
#pragma once

#include <scv/abi.h>

#include <vector>

#include "host/base/names.hpp"

namespace scvhost {

/// A steady pair of fields, or a trajectory, whose channels are the outputs.
struct SampleLayout {
  std::vector<std::vector<double>> coordinates;  ///< Of the points along x, and perhaps y
  std::string placement;                         ///< "nodes", "cells" or "open"
  bool periodic = false;
  Names inputs, outputs;
  std::vector<double> times;  ///< Of the frames; none for a steady pair
  std::size_t frames_in = 0, frames_out = 0;

  /// The numbers of values in one sample.
  std::size_t input_size() const;
  std::size_t output_size() const;

  bool operator==(const SampleLayout&) const = default;
};

/// Refuses one that is incomplete, contradicts itself, or has more than 2^28 values in a sample.
SampleLayout checked_layout(const scv_layout* declared);

}  // namespace scvhost
