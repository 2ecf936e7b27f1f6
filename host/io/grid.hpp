#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "host/base/names.hpp"
#include "host/io/arrays.hpp"

namespace scvhost {

/// An array, or a part of one, that becomes a column.
struct GridColumn {
  std::string name;
  ArrayShape shape;  ///< Without lengths of 1.
  bool coordinate;
  Names dimensions;  ///< For each length, if the file names them
};

/// The table has a row for each point of the grid. Scattered points are a grid with one axis.
struct TableGrid {
  ArrayShape shape;
  /// For each column, the grid's axis for each of its own. It is constant along the others.
  std::vector<std::vector<std::size_t>> axes_of;
};

/// Lines the arrays up by the names of their dimensions; or else by their lengths and by `axes`,
/// the user's coordinates in the arrays' order.
TableGrid find_grid(const std::vector<GridColumn>& columns, const Names& axes);

}  // namespace scvhost
