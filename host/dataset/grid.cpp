#include "host/dataset/grid.hpp"

#include <algorithm>
#include <cmath>

#include "host/base/error.hpp"

namespace scvhost {

FieldGrid make_grid(const ArrayShape& points, GridPlacement placement, bool periodic) {
  FieldGrid grid;
  for (const std::size_t count : points) {
    const std::size_t steps = placement == GridPlacement::nodes ? count - 1 : count;
    const double step = 1 / static_cast<double>(std::max<std::size_t>(steps, 1));
    grid.push_back({count, placement == GridPlacement::cells ? step / 2 : 0, step, periodic});
  }
  return grid;
}

GridAxis strided(const GridAxis& axis, std::size_t stride) {
  const auto steps = static_cast<std::size_t>(std::lround(1 / axis.step));
  if (axis.periodic && steps % stride != 0) {
    throw InputError("a stride of {} does not divide the period, which has {} steps.", stride,
                     steps);
  }
  // One division, so that equal grids compare equal however they came about.
  return {(axis.points + stride - 1) / stride, axis.first,
          static_cast<double>(stride) / static_cast<double>(steps), axis.periodic};
}

ArrayShape shape_of(const FieldGrid& grid) {
  ArrayShape shape;
  for (const GridAxis& axis : grid) shape.push_back(axis.points);
  return shape;
}

}  // namespace scvhost
