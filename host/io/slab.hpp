#pragma once

// Evenly spaced parts of an array, and where their values lie.

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

namespace scvhost {

using ArrayShape = std::vector<std::size_t>;

/// Indices along one axis.
struct IndexRange {
  std::size_t start = 0, count = 1, step = 1;
};

using Slab = std::vector<IndexRange>;  ///< One for each axis

Slab whole_slab(const ArrayShape& shape);

/// One part of each range, such as all the counts.
ArrayShape each_of(const Slab& slab, std::size_t IndexRange::* part);

/// How far apart the neighbours along each axis are stored.
ArrayShape steps_of(const ArrayShape& shape, bool column_major);

/// The positions offset + i steps[0] + j steps[1] + ..., with the last index running fastest.
struct Strides {
  std::size_t offset = 0;
  ArrayShape lengths, steps;
};

/// The positions of a slab's values, in the order in which they are stored.
Strides strides_of(const Slab& slab, const ArrayShape& shape, bool column_major);

/// Goes through the positions in order, in rows that are as long as they can be.
void for_each_row(const Strides& strides, const std::function<void(const IndexRange&)>& visit);

template <typename Number>
void gather(const Number* values, const Strides& strides, std::span<float> gathered) {
  float* next = gathered.data();
  for_each_row(strides, [&](const IndexRange& row) {
    for (std::size_t k = 0; k < row.count; ++k) {
      *next++ = static_cast<float>(values[row.start + k * row.step]);
    }
  });
}

}  // namespace scvhost
