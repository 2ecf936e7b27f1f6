#include "host/io/slab.hpp"

#include <algorithm>

namespace scvhost {
namespace {

/// The same positions with the fewest axes, but at least one.
Strides merged(const Strides& strides) {
  Strides fewer{strides.offset, {1}, {1}};
  for (std::size_t axis = 0; axis < strides.lengths.size(); ++axis) {
    const std::size_t length = strides.lengths[axis];
    const std::size_t step = strides.steps[axis];
    if (length == 1) continue;
    if (fewer.lengths.back() == 1 || fewer.steps.back() == length * step) {
      fewer.lengths.back() *= length;
      fewer.steps.back() = step;
    } else {
      fewer.lengths.push_back(length);
      fewer.steps.push_back(step);
    }
  }
  return fewer;
}

void visit_rows(const Strides& strides, std::size_t axis, std::size_t start,
                const std::function<void(const IndexRange&)>& visit) {
  if (axis + 1 == strides.lengths.size()) {
    visit({start, strides.lengths[axis], strides.steps[axis]});
    return;
  }
  for (std::size_t k = 0; k < strides.lengths[axis]; ++k) {
    visit_rows(strides, axis + 1, start + k * strides.steps[axis], visit);
  }
}

}  // namespace

Slab whole_slab(const ArrayShape& shape) {
  Slab slab;
  for (const std::size_t length : shape) slab.push_back({0, length});
  return slab;
}

ArrayShape each_of(const Slab& slab, std::size_t IndexRange::* part) {
  ArrayShape parts;
  for (const IndexRange& range : slab) parts.push_back(range.*part);
  return parts;
}

ArrayShape steps_of(const ArrayShape& shape, bool column_major) {
  ArrayShape steps(shape.size());
  std::size_t step = 1;
  for (std::size_t k = 0; k < shape.size(); ++k) {
    const std::size_t axis = column_major ? k : shape.size() - 1 - k;
    steps[axis] = step;
    step *= shape[axis];
  }
  return steps;
}

Strides strides_of(const Slab& slab, const ArrayShape& shape, bool column_major) {
  Strides strides{0, each_of(slab, &IndexRange::count), steps_of(shape, column_major)};
  for (std::size_t axis = 0; axis < slab.size(); ++axis) {
    strides.offset += slab[axis].start * strides.steps[axis];
    strides.steps[axis] *= slab[axis].step;
  }
  if (column_major) {
    std::ranges::reverse(strides.lengths);
    std::ranges::reverse(strides.steps);
  }
  return strides;
}

void for_each_row(const Strides& strides, const std::function<void(const IndexRange&)>& visit) {
  visit_rows(merged(strides), 0, strides.offset, visit);
}

}  // namespace scvhost
