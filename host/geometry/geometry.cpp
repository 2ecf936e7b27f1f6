#include "host/geometry/geometry.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "host/base/error.hpp"
#include "host/base/names.hpp"
#include "host/geometry/boundary.hpp"

namespace scvhost {
namespace {

double extent(const Axis& axis) { return axis.max - axis.min; }

bool within(const Axis& axis, double x, double slack = 0) {
  return axis.min - slack < x && x < axis.max + slack;
}

std::vector<Face> faces_of(const std::vector<Axis>& box) {
  std::vector<Face> faces;
  for (const Axis& axis : box) {
    if (!std::isfinite(extent(axis)) || extent(axis) <= 0) {
      throw InputError("the range of {} must be finite and increasing, but is [{}, {}]", axis.name,
                       axis.min, axis.max);
    }
    double measure = 1;
    for (const Axis& other : box) measure *= &other == &axis ? 1 : extent(other);
    faces.push_back({axis.name + "_min", measure});
    faces.push_back({axis.name + "_max", measure});
  }
  return faces;
}

BoundaryPoint on_wall(const std::vector<Axis>& box, std::size_t face,
                      std::span<const double> unit) {
  BoundaryPoint point{Point(box.size()), Point(box.size())};
  const bool upper = face % 2 == 1;
  for (std::size_t i = 0, used = 0; i < box.size(); ++i) {
    if (i == face / 2) {
      point.position[i] = upper ? box[i].max : box[i].min;
      point.normal[i] = upper ? 1 : -1;
      continue;
    }
    point.position[i] = std::lerp(box[i].min, box[i].max, unit[used++]);
  }
  return point;
}

bool on_a_wall(const std::vector<Axis>& box, const BoundaryPoint& point) {
  bool leaves = false;
  for (std::size_t i = 0; i < box.size(); ++i) {
    const Axis& axis = box[i];
    const double step =
        point.normal[i] * tolerance_for(extent(axis), std::max(-axis.min, axis.max));
    if (!within(axis, point.position[i] - step)) return false;
    leaves = leaves || !within(axis, point.position[i] + step);
  }
  return leaves;
}

/// Points are shared by measure, so sums and multiples of measures must not overflow.
void require_measurable(const std::vector<Face>& faces) {
  for (const auto& [name, measure] : faces) {
    if (measure > 1e-290 && measure < 1e290) continue;
    throw InputError("the face {} is too large or too small to compute with. Change the units.",
                     name);
  }
}

}  // namespace

struct Geometry::Carving {
  Body body;
  std::vector<Atlas> atlases;  // one for each face
};

Geometry::Geometry(std::vector<Axis> box, std::vector<Shape> shapes)
    : box_(std::move(box)), bounds_(box_), shapes_(std::move(shapes)), faces_(faces_of(box_)) {
  require_measurable(faces_);
  if (shapes_.empty()) return;
  if (box_.size() > 3) {
    throw InputError("shapes need at most 3 space coordinates, but there are {}", box_.size());
  }
  for (const Shape& shape : shapes_) {
    try {
      validate(shape, box_.size());
    } catch (const InputError& error) {
      throw InputError("shape \"{}\": {}", shape.name, error.what());
    }
    if (position_of(shape.name, names_of(faces_))) {
      throw InputError("shape \"{}\" has the name of a face of the domain's box", shape.name);
    }
  }
  carve();
  require_measurable(faces_);
}

void Geometry::carve() {
  Box corners;
  for (const Axis& axis : box_) {
    corners.min.push_back(axis.min);
    corners.max.push_back(axis.max);
  }
  Carving carving{Body(corners, shapes_), {}};
  const Body& body = carving.body;
  for (std::size_t i = 0; i < box_.size(); ++i) {
    bounds_[i] = {box_[i].name, body.bounds.lo[i], body.bounds.hi[i]};
  }

  const Names walls = names_of(std::exchange(faces_, {}));
  const auto add_to_face = [&](const std::string& name, TrimmedPatch& patch) {
    const auto face =
        static_cast<std::size_t>(std::ranges::find(faces_, name, &Face::name) - faces_.begin());
    if (face == faces_.size()) {
      faces_.push_back({name, 0});
      carving.atlases.emplace_back();
    }
    faces_[face].measure += patch.measure;
    carving.atlases[face].add(std::move(patch));
  };
  for (TrimmedPatch& patch : trim(body, 0)) add_to_face(walls[patch.patch.side], patch);
  for (std::size_t i = 0; i < shapes_.size(); ++i) {
    std::vector<TrimmedPatch> patches = trim(body, i + 1);
    if (patches.empty()) {
      throw InputError(
          "shape \"{}\" contributes no boundary: none of its surface borders the "
          "domain, except where another face already does",
          shapes_[i].name);
    }
    for (TrimmedPatch& patch : patches) add_to_face(shapes_[i].name, patch);
  }
  carving_ = std::make_shared<const Carving>(std::move(carving));
}

double Geometry::fill() const { return carving_ ? carving_->body.fill : 1; }

bool Geometry::contains(std::span<const double> x) const {
  for (std::size_t i = 0; i < bounds_.size(); ++i) {
    if (!within(bounds_[i], x[i])) return false;
  }
  if (!carving_) return true;
  const Body& body = carving_->body;
  return !body.reaches(around(padded(x.first(body.dimension)), body.tolerance), Overlap::outside,
                       3);
}

bool Geometry::touches(std::span<const double> x, double slack) const {
  for (std::size_t i = 0; i < bounds_.size(); ++i) {
    if (!within(bounds_[i], x[i], slack * extent(bounds_[i]))) return false;
  }
  if (!carving_) return true;
  const Body& body = carving_->body;
  const Vec3 reach = slack * body.bounds.size() + body.tolerance;
  return body.reaches(around(padded(x.first(body.dimension)), reach), Overlap::inside, 7);
}

bool Geometry::on_boundary(const BoundaryPoint& point) const {
  if (!carving_) return on_a_wall(box_, point);
  const Body& body = carving_->body;
  const Vec3 position = padded(point.position);
  const Vec3 step = body.step(padded(point.normal));
  return body.overlap(around(position - step)) == Overlap::inside &&
         body.overlap(around(position + step)) == Overlap::outside;
}

std::optional<BoundaryPoint> Geometry::on_face(std::size_t face,
                                               std::span<const double> unit) const {
  const std::size_t d = box_.size();
  if (!carving_) {
    const auto is_edge = [](double share) {
      return std::min(share, 1 - share) < relative_tolerance;
    };
    if (std::ranges::any_of(unit.first(d - 1), is_edge)) return std::nullopt;
    return on_wall(box_, face, unit);
  }
  const auto point = carving_->atlases[face].at(carving_->body, {unit[0], d == 3 ? unit[1] : 0, 0});
  if (!point) return std::nullopt;
  return BoundaryPoint{unpadded(point->position, d), unpadded(point->normal, d)};
}

FaceBounds Geometry::face_bounds(std::size_t face, const Box& unit) const {
  if (!carving_) {
    const BoundaryPoint low = on_wall(box_, face, unit.min);
    return {{low.position, on_wall(box_, face, unit.max).position}, {low.normal, low.normal}};
  }
  const auto [positions, normals] =
      carving_->atlases[face].enclosure(carving_->body, {padded(unit.min), padded(unit.max)});
  const std::size_t d = box_.size();
  return {{unpadded(positions.lo, d), unpadded(positions.hi, d)},
          {unpadded(normals.lo, d), unpadded(normals.hi, d)}};
}

double Geometry::yield(std::size_t face) const {
  if (!carving_) return 1;
  return std::min(1.0, faces_[face].measure / carving_->atlases[face].sampled_area());
}

std::vector<std::size_t> share_points(const std::vector<double>& measures, std::size_t total) {
  const std::size_t n = measures.size();
  if (n == 0) return {};
  const std::size_t least = std::max<std::size_t>(1, total / (4 * n));
  std::vector<std::size_t> counts(n, least);
  if (total <= n) return counts;

  // From the smallest face up, each takes its share of what the ones before it have left.
  std::vector<std::size_t> order(n);
  std::ranges::iota(order, 0);
  std::ranges::sort(order, {}, [&](std::size_t face) { return std::pair(measures[face], face); });
  double remaining = std::accumulate(measures.begin(), measures.end(), 0.0);
  for (const std::size_t face : std::span(order).first(n - 1)) {
    const auto share = static_cast<std::size_t>(std::llround(total * measures[face] / remaining));
    counts[face] = std::max(least, share);
    total -= counts[face];
    remaining -= measures[face];
  }
  counts[order.back()] = total;
  return counts;
}

}  // namespace scvhost
