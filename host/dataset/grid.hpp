#pragma once

#include <cstddef>
#include <vector>

#include "host/base/names.hpp"
#include "host/io/arrays.hpp"

namespace scvhost {

/// Evenly spaced points of one axis, whose extent (and period, if it has one) is taken as [0, 1].
struct GridAxis {
  std::size_t points;
  double first, step;
  bool periodic;

  bool operator==(const GridAxis&) const = default;
};

using FieldGrid = std::vector<GridAxis>;  ///< x, or x and y

/// Where an array's points lie: `nodes` has both ends, `cells` the centres, and `open` leaves out
/// the far end.
enum class GridPlacement { nodes, cells, open };
inline const Names placement_names{"nodes", "cells", "open"};

FieldGrid make_grid(const ArrayShape& points, GridPlacement placement, bool periodic);

/// Every `stride`-th point from the first. A period must hold a whole number of the new steps.
GridAxis strided(const GridAxis& axis, std::size_t stride);

/// The points along each axis.
ArrayShape shape_of(const FieldGrid& grid);

}  // namespace scvhost
