#pragma once

#include <optional>
#include <span>
#include <vector>

#include "host/base/columns.hpp"
#include "host/expr/interval.hpp"
#include "host/expr/scope.hpp"
#include "host/geometry/geometry.hpp"

namespace scvhost {

/// Where a problem is posed: space, perhaps time, and perhaps parameters of a family.
class Domain {
 public:
  Domain() = default;

  /// The last `parameters` of `box` are not space. `regions` are shapes with any op.
  Domain(std::vector<Axis> box, std::optional<std::size_t> time, std::size_t parameters,
         std::vector<Shape> shapes, const std::vector<Shape>& regions);

  /// Every coordinate and its range. For space, that is the bounding box of the geometry.
  std::vector<Axis> coordinates;
  std::optional<std::size_t> time;
  std::size_t parameters = 0;
  std::vector<std::size_t> space;  ///< Positions among the coordinates
  Geometry geometry;

  /// The bounding box, cut to each named region's shape. A later region overrides an earlier one.
  std::vector<Geometry> regions;

  double extent(std::size_t k) const { return coordinates[k].max - coordinates[k].min; }

  /// Region 0 is all that no named region covers; region k is `regions[k - 1]`.
  std::size_t region_count() const { return regions.size() + 1; }
  std::string region_name(std::size_t region) const;
  std::size_t region_at(std::span<const double> position, double slack = file_rounding) const;

  /// In one dimension: the stretches between the separate parts of a region, in order.
  Intervals gaps_in(std::size_t region) const;

  /// The spatial part of one row of points, which are [coordinate][point].
  Point position(const Columns& points, std::size_t row) const;

  /// Whether that row lies in the domain or on its boundary, to within that share of each range.
  bool holds(const Columns& points, std::size_t row, double slack = file_rounding) const;

  /// "x = 0.5, t = 1"
  std::string describe(const Columns& points, std::size_t row) const;

  Scope make_scope(Graph& graph) const;
};

}  // namespace scvhost
