#include "host/geometry/solid.hpp"

#include <limits>

namespace scvhost {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();

using Form = decltype(Solid::form);

Form prepare(const Box& box) {
  Cell cell{padded(box.min), padded(box.max)};
  for (std::size_t i = box.min.size(); i < 3; ++i) {
    cell.lo[i] = -endless;
    cell.hi[i] = endless;
  }
  return cell;
}

Form prepare(const Ball& ball) {
  if (ball.center.size() > 1) return Sphere{padded(ball.center), ball.radius, ball.center.size()};
  return prepare(Box{{ball.center[0] - ball.radius}, {ball.center[0] + ball.radius}});
}

Form prepare(const Cylinder& cylinder) {
  const Vec3 span = padded(cylinder.to) - padded(cylinder.from);
  const Vec3 axis = normalized(span);
  const Vec3 first =
      normalized(cross(axis, std::abs(axis[0]) < 0.5 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}));
  return Rod{padded(cylinder.from), {first, cross(axis, first), axis}, cylinder.radius, norm(span)};
}

Form prepare(const Polygon& polygon) {
  Prism prism{{}, {{endless, endless, -endless}, {-endless, -endless, endless}}};
  for (const Point& vertex : outline(polygon)) {
    prism.outline.push_back(padded(vertex));
    prism.bounds = hull(prism.bounds, around(prism.outline.back()));
  }
  return prism;
}

Cell bounds_of(const Cell& box) { return box; }
Cell bounds_of(const Prism& prism) { return prism.bounds; }
Cell bounds_of(const Sphere& sphere) {
  return around(sphere.center, sphere.radius * Vec3{1, 1, 1});
}

Cell bounds_of(const Rod& rod) {
  const auto& [first, second, axis] = rod.frame;
  Vec3 cap{};
  for (std::size_t i = 0; i < 3; ++i) cap[i] = rod.radius * std::hypot(first[i], second[i]);
  return hull(around(rod.base, cap), around(rod.base + rod.length * axis, cap));
}

/// How the range [least, most] lies in (min, max).
Overlap within(double least, double most, double min, double max) {
  if (most <= min || least >= max) return Overlap::outside;
  return least >= min && most <= max ? Overlap::inside : Overlap::partly;
}

/// How far a cell reaches from its centre along a direction.
double reach(const Cell& cell, const Vec3& direction) {
  return dot(abs(direction), cell.size()) / 2;
}

Overlap overlap_of(const Cell& box, const Cell& cell) {
  Overlap all = Overlap::inside;
  for (std::size_t i = 0; i < 3; ++i) {
    all = std::min(all, within(cell.lo[i], cell.hi[i], box.lo[i], box.hi[i]));
  }
  return all;
}

Overlap overlap_of(const Sphere& sphere, const Cell& cell) {
  const Vec3 offset = abs(cell.center() - sphere.center);
  Vec3 nearest = offset - 0.5 * cell.size();
  for (double& x : nearest) x = std::max(x, 0.0);
  return within(norm(nearest), norm(offset + 0.5 * cell.size()), -endless, sphere.radius);
}

Overlap overlap_of(const Rod& rod, const Cell& cell) {
  const auto& [first, second, axis] = rod.frame;
  const Vec3 offset = cell.center() - rod.base;
  const Vec3 across = dot(offset, first) * first + dot(offset, second) * second;
  const double distance = norm(across);
  const Vec3 radial = distance > 0 ? normalized(across) : first;
  const double spread = reach(cell, radial);
  const double farthest = norm({distance + spread, reach(cell, cross(axis, radial)), 0});
  const double height = dot(offset, axis);
  return std::min(within(distance - spread, farthest, -endless, rod.radius),
                  within(height - reach(cell, axis), height + reach(cell, axis), 0, rod.length));
}

/// An edge that no axis separates from the cell cuts it. Failing that, the even-odd rule decides.
Overlap overlap_of(const Prism& prism, const Cell& cell) {
  const Overlap in_bounds = overlap_of(prism.bounds, cell);
  if (in_bounds == Overlap::outside) return in_bounds;
  const Vec3 center = cell.center();
  bool odd = false;
  Vec3 a = prism.outline.back();
  for (const Vec3& b : prism.outline) {
    const Vec3 normal{b[1] - a[1], a[0] - b[0], 0};
    const double side = dot(center - a, normal);
    const auto spans = [&](std::size_t i) {
      return std::min(a[i], b[i]) < cell.hi[i] && std::max(a[i], b[i]) > cell.lo[i];
    };
    if (spans(0) && spans(1) && std::abs(side) < reach(cell, normal)) return Overlap::partly;
    if ((a[1] > center[1]) != (b[1] > center[1]) && (side < 0) == (b[1] > a[1])) odd = !odd;
    a = b;
  }
  return odd ? in_bounds : Overlap::outside;
}

}  // namespace

std::vector<Solid> make_solids(const Box& box, const std::vector<Shape>& shapes) {
  std::vector<Solid> solids{{ShapeOp::add, prepare(box)}};
  const Cell domain = bounding_box(solids[0]);
  for (const Shape& shape : shapes) {
    Form form = std::visit([](const auto& given) { return prepare(given); }, shape.form);
    // A prism cuts through everything, but adds only along the range of the domain's box.
    if (auto* prism = std::get_if<Prism>(&form); prism && shape.op == ShapeOp::add) {
      prism->bounds.lo[2] = domain.lo[2];
      prism->bounds.hi[2] = domain.hi[2];
    }
    solids.push_back({shape.op, std::move(form)});
  }
  return solids;
}

Box bounds_of(const Shape& shape, std::size_t dimension) {
  const Form form = std::visit([](const auto& given) { return prepare(given); }, shape.form);
  const auto [lo, hi] = bounding_box({shape.op, form});
  return {unpadded(lo, dimension), unpadded(hi, dimension)};
}

Cell bounding_box(const Solid& solid) {
  return std::visit([](const auto& form) { return bounds_of(form); }, solid.form);
}

Overlap overlap(const Solid& solid, const Cell& cell) {
  return std::visit([&](const auto& form) { return overlap_of(form, cell); }, solid.form);
}

double curvature(const Solid& solid, const Vec3& position) {
  if (const auto* sphere = std::get_if<Sphere>(&solid.form)) {
    return (sphere->dimension - 1) / sphere->radius;
  }
  if (const auto* rod = std::get_if<Rod>(&solid.form)) {
    const Vec3 offset = position - rod->base;
    const double height = dot(offset, rod->frame[2]);
    const double to_side = std::abs(norm(offset - height * rod->frame[2]) - rod->radius);
    const double to_cap = std::min(std::abs(height), std::abs(height - rod->length));
    if (to_side < to_cap) return 1 / rod->radius;
  }
  return 0;
}

Overlap apply(ShapeOp op, Overlap domain, Overlap solid) {
  if (op == ShapeOp::add) return std::max(domain, solid);
  return std::min(domain, op == ShapeOp::subtract ? complement(solid) : solid);
}

}  // namespace scvhost
