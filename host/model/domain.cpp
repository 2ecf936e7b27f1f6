#include "host/model/domain.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

namespace scvhost {

Domain::Domain(std::vector<Axis> box, std::optional<std::size_t> time_axis,
               std::size_t parameter_count, std::vector<Shape> shapes,
               const std::vector<Shape>& named_regions)
    : coordinates(std::move(box)), time(time_axis), parameters(parameter_count) {
  std::vector<Axis> spatial;
  for (std::size_t k = 0; k + parameters < coordinates.size(); ++k) {
    if (time == k) continue;
    space.push_back(k);
    spatial.push_back(coordinates[k]);
  }
  geometry = Geometry(std::move(spatial), std::move(shapes));
  for (std::size_t k = 0; k < space.size(); ++k) coordinates[space[k]] = geometry.bounds()[k];
  for (const Shape& region : named_regions) {
    regions.emplace_back(geometry.bounds(),
                         std::vector{Shape{region.name, ShapeOp::intersect, region.form}});
  }
}

std::string Domain::region_name(std::size_t region) const {
  return region == 0 ? "rest" : regions[region - 1].shapes().front().name;
}

std::size_t Domain::region_at(std::span<const double> position, double slack) const {
  std::size_t region = regions.size();
  while (region > 0 && !regions[region - 1].touches(position, slack)) --region;
  return region;
}

Intervals Domain::gaps_in(std::size_t region) const {
  if (space.size() != 1) return {};
  const Axis& axis = coordinates[space[0]];
  std::vector<Shape> shapes = geometry.shapes();
  for (const Geometry& each : regions) shapes.append_range(each.shapes());
  std::set<double> ends{axis.min, axis.max, geometry.box()[0].min, geometry.box()[0].max};
  for (const Shape& shape : shapes) {
    const auto [min, max] = bounds_of(shape, 1);
    ends.insert({min[0], max[0]});
  }
  Intervals gaps;
  std::optional<double> last;
  for (const auto [from, to] : std::views::pairwise(ends)) {
    const Point middle{(from + to) / 2};
    if (!geometry.contains(middle) || region_at(middle) != region) continue;
    if (last && *last < from) gaps.push_back({*last, from});
    last = to;
  }
  return gaps;
}

Point Domain::position(const Columns& points, std::size_t row) const {
  Point position;
  for (const std::size_t k : space) position.push_back(points[k][row]);
  return position;
}

bool Domain::holds(const Columns& points, std::size_t row, double slack) const {
  for (std::size_t k = 0; k < coordinates.size(); ++k) {
    const auto& [name, min, max] = coordinates[k];
    const double reach = slack * (max - min);
    if (points[k][row] < min - reach || points[k][row] > max + reach) return false;
  }
  return geometry.shapes().empty() || geometry.touches(position(points, row), slack);
}

std::string Domain::describe(const Columns& points, std::size_t row) const {
  Names parts;
  for (std::size_t k = 0; k < coordinates.size(); ++k) {
    parts.push_back(fmt::format("{} = {:.6g}", coordinates[k].name, points[k][row]));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

Scope Domain::make_scope(Graph& graph) const {
  return Scope(graph, names_of(coordinates), time, parameters);
}

}  // namespace scvhost
