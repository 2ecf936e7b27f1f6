#include <cmath>

#include "host/problem/reading.hpp"

namespace scvhost {
namespace {

constexpr std::size_t max_coordinates = 32;
constexpr std::size_t max_shapes = 200;
constexpr std::size_t max_regions = 16;

void read_axes(const Entry& ranges, std::vector<Axis>& axes) {
  for (const std::string& name : ranges.keys()) {
    const Entry range = ranges[name];
    const std::vector<double> ends = range.numbers();
    if (ends.size() != 2 || !(ends[0] < ends[1]))
      range.fail("expected [min, max], with min < max.");
    if (!std::isnormal(ends[1] - ends[0]))
      range.fail("this range is too long or too short to compute with.");
    if (axes.size() == max_coordinates) range.fail("the limit is {} coordinates.", max_coordinates);
    axes.push_back({name, ends[0], ends[1]});
  }
}

Shape read_shape(const Entry& entry, Names keys, std::size_t dimension) {
  Shape shape{entry["name"].text(), ShapeOp::intersect};
  const auto allow = [&](const Names& own) {
    keys.insert(keys.end(), own.begin(), own.end());
    entry.allow(keys);
  };
  const std::size_t type = entry["type"].choice("shape", {"box", "ball", "cylinder", "polygon"});
  if (type == 0) {
    allow({"min", "max"});
    shape.form = Box{entry["min"].numbers(), entry["max"].numbers()};
  } else if (type == 1) {
    allow({"center", "radius"});
    shape.form = Ball{entry["center"].numbers(), entry["radius"].number()};
  } else if (type == 2) {
    allow({"from", "to", "radius"});
    shape.form = Cylinder{entry["from"].numbers(), entry["to"].numbers(), entry["radius"].number()};
  } else {
    allow({"vertices"});
    Polygon polygon;
    for (const Entry& vertex : entry["vertices"].items())
      polygon.vertices.push_back(vertex.numbers());
    shape.form = polygon;
  }
  entry.blame([&] { validate(shape, dimension); });
  return shape;
}

std::vector<Shape> read_geometry(const Entry& list, std::size_t dimension) {
  std::vector<Shape> shapes;
  for (const Entry& entry : list.items()) {
    if (shapes.size() == max_shapes) entry.fail("the limit is {} shapes.", max_shapes);
    entry["name"].or_text(fmt::format("{}{}", entry["type"].text(), shapes.size() + 1));
    shapes.push_back(read_shape(entry, {"op", "type", "name"}, dimension));
    shapes.back().op =
        static_cast<ShapeOp>(entry["op"].choice("op", {"subtract", "intersect", "add"}));
  }
  return shapes;
}

std::vector<Shape> read_regions(const Entry& list, std::size_t dimension) {
  std::vector<Shape> regions;
  for (const Entry& entry : list.items()) {
    if (regions.size() == max_regions) entry.fail("the limit is {} regions.", max_regions);
    Shape region = read_shape(entry, {"type", "name", "define"}, dimension);
    if (region.name == "rest" || position_of(region.name, names_of(regions))) {
      entry["name"].fail("the name \"{}\" is taken.", region.name);
    }
    regions.push_back(std::move(region));
  }
  return regions;
}

/// Its interfaces could not be found, and the solution would pass straight through it.
void refuse_thin_regions(const Entry& list, const Domain& domain) {
  for (std::size_t r = 0; r < domain.regions.size(); ++r) {
    for (std::size_t k = 0; k < domain.space.size(); ++k) {
      const Axis& own = domain.regions[r].bounds()[k];
      const Axis& whole = domain.coordinates[domain.space[k]];
      if (own.max - own.min > 2 * side_step * (whole.max - whole.min)) continue;
      list.items()[r].fail("a region must span more than {:g} of the range of {}.", 2 * side_step,
                           own.name);
    }
  }
}

}  // namespace

Domain read_domain(const Entry& manifest) {
  std::vector<Axis> axes;
  read_axes(manifest["domain"], axes);
  if (axes.empty()) manifest["domain"].fail(R"(give the coordinates' ranges: {{"x": [0, 1]}}.)");
  const std::size_t physical = axes.size();
  const auto time = manifest["time"] ? manifest["time"].choice("coordinate", names_of(axes))
                                     : position_of("t", names_of(axes));
  read_axes(manifest["parameters"], axes);
  Graph graph;
  manifest["domain"].blame([&] { Scope(graph, names_of(axes)); });

  const std::size_t dimension = physical - (time ? 1 : 0);
  const std::vector<Shape> shapes = read_geometry(manifest["geometry"], dimension);
  const std::vector<Shape> regions = read_regions(manifest["regions"], dimension);
  const auto build = [&](const Entry& blamed, const std::vector<Shape>& with_regions) {
    return blamed.blame(
        [&] { return Domain(axes, time, axes.size() - physical, shapes, with_regions); });
  };
  Domain domain = build(manifest[shapes.empty() ? "domain" : "geometry"], {});
  if (!regions.empty()) domain = build(manifest["regions"], regions);
  refuse_thin_regions(manifest["regions"], domain);
  return domain;
}

}  // namespace scvhost
