#include "host/io/grid.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "host/base/error.hpp"

namespace scvhost {
namespace {

using GridColumns = std::vector<GridColumn>;

[[noreturn]] void refuse(std::string_view cause, const GridColumns& columns) {
  Names shapes;
  for (const GridColumn& column : columns) {
    shapes.push_back(fmt::format("{} ({})", column.name, shape_text(column.shape)));
  }
  throw InputError("{} The shapes are {}.", cause, listed(shapes));
}

/// The coordinates in `axes`, but for those with a single value, whose axis is gone.
GridColumns named_axes(const GridColumns& columns, const Names& axes) {
  GridColumns coordinates = columns;
  std::erase_if(coordinates, [](const GridColumn& column) { return !column.coordinate; });
  const Names names = names_of(coordinates);
  GridColumns named;
  for (const std::string& name : axes) {
    const auto position = position_of(name, names);
    if (!position) throw InputError("axes: {}", no_such("coordinate", name, names));
    if (std::ranges::count(axes, name) > 1) throw InputError("axes: {} is there twice.", name);
    if (!coordinates[*position].shape.empty()) named.push_back(coordinates[*position]);
  }
  return named;
}

/// That of the fullest array; or with nothing but coordinate vectors, all their combinations.
ArrayShape shape_of_grid(const GridColumns& columns, const GridColumns& named) {
  const GridColumn& fullest = *std::ranges::max_element(columns, {}, [](const GridColumn& column) {
    return std::pair(column.shape.size(), !column.coordinate);
  });
  if (fullest.shape.size() != 1 || !fullest.coordinate) return fullest.shape;
  ArrayShape lengths;
  for (const GridColumn& column : named.empty() ? columns : named) {
    if (!column.shape.empty()) lengths.push_back(column.shape[0]);
  }
  const std::size_t distinct = std::set(lengths.begin(), lengths.end()).size();
  return named.empty() && distinct == 1 ? fullest.shape : lengths;
}

std::size_t axis_of(const GridColumn& coordinate, const ArrayShape& grid, const Names& named,
                    const GridColumns& columns) {
  const std::size_t length = coordinate.shape[0];
  if (const auto axis = position_of(coordinate.name, named)) {
    if (grid[*axis] == length) return *axis;
    refuse(fmt::format("axes: {} has {} values, but axis {} has {}.", coordinate.name, length,
                       *axis, grid[*axis]),
           columns);
  }
  const auto fitting = std::ranges::count(grid, length);
  if (fitting == 0) refuse(fmt::format("{} fits no axis.", coordinate.name), columns);
  if (fitting > 1) {
    refuse(fmt::format(R"(the lengths do not tell which axis is {}. List the coordinates in the )"
                       R"(arrays' order under "axes".)",
                       coordinate.name),
           columns);
  }
  return std::ranges::find(grid, length) - grid.begin();
}

/// Nothing, unless the dimensions of one array cover those of all, and coordinates run along each.
std::optional<TableGrid> grid_by_names(const GridColumns& columns) {
  const GridColumn& fullest = *std::ranges::max_element(columns, {}, [](const GridColumn& column) {
    return std::pair(column.shape.size(), !column.coordinate);
  });
  TableGrid grid{fullest.shape};
  std::set<std::size_t> with_coordinate;
  for (const GridColumn& column : columns) {
    std::vector<std::size_t>& own = grid.axes_of.emplace_back();
    if (column.dimensions.size() != column.shape.size()) return std::nullopt;
    for (const std::string& name : column.dimensions) {
      const auto axis = position_of(name, fullest.dimensions);
      if (!axis || std::ranges::contains(own, *axis)) return std::nullopt;
      if (grid.shape[*axis] != column.shape[own.size()]) return std::nullopt;
      own.push_back(*axis);
    }
    if (column.coordinate) {
      with_coordinate.insert(own.begin(), own.end());
    } else if (!own.empty() && own.size() < grid.shape.size()) {
      refuse(fmt::format("{} does not fit the other arrays.", column.name), columns);
    }
  }
  return with_coordinate.size() == grid.shape.size() ? std::optional(grid) : std::nullopt;
}

TableGrid grid_by_lengths(const GridColumns& columns, const Names& axes) {
  const GridColumns named = named_axes(columns, axes);
  TableGrid grid{shape_of_grid(columns, named)};
  if (!axes.empty() && named.size() != grid.shape.size()) {
    refuse(fmt::format("axes: {} named, but the arrays have {}.", named.size(), grid.shape.size()),
           columns);
  }

  std::set<std::size_t> with_coordinate;
  for (const GridColumn& column : columns) {
    std::vector<std::size_t>& own = grid.axes_of.emplace_back(column.shape.size());
    if (column.coordinate && own.size() == 1) {
      own[0] = axis_of(column, grid.shape, names_of(named), columns);
    } else if (own.empty() || column.shape == grid.shape) {
      std::ranges::iota(own, 0);
    } else {
      refuse(fmt::format("{} does not fit the other arrays.", column.name), columns);
    }
    if (column.coordinate) with_coordinate.insert(own.begin(), own.end());
  }
  for (std::size_t axis = 0; axis < grid.shape.size() && columns[0].coordinate; ++axis) {
    if (with_coordinate.contains(axis)) continue;
    refuse(fmt::format(R"(no coordinate runs along the axis of length {}. To take a part of an )"
                       R"(array, write it like "u[:,0]" in "columns".)",
                       grid.shape[axis]),
           columns);
  }
  return grid;
}

}  // namespace

TableGrid find_grid(const GridColumns& columns, const Names& axes) {
  const auto named = grid_by_names(columns);
  if (!named) return grid_by_lengths(columns, axes);
  if (!axes.empty() && grid_by_lengths(columns, axes).axes_of != named->axes_of) {
    refuse("axes: the file names its dimensions in another order. Leave the key out.", columns);
  }
  return *named;
}

}  // namespace scvhost
