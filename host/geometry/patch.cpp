#include "host/geometry/patch.hpp"

#include <numbers>

namespace scvhost {
namespace {

using std::numbers::pi;
using Kind = SurfacePatch::Kind;

Vec3 local(Kind kind, const Vec3& parameters) {
  const double u = parameters[0];
  const double v = parameters[1];
  if (kind == Kind::flat) return {u, v, 0};
  const Vec3 radial{std::cos(2 * pi * u), std::sin(2 * pi * u), 0};
  if (kind == Kind::tube) return radial + Vec3{0, 0, v};
  if (kind == Kind::disc) return std::sqrt(v) * radial;
  return std::sqrt(v * (2 - v)) * radial + Vec3{0, 0, 1 - v};
}

Vec3 combine(const std::array<Vec3, 3>& frame, const Vec3& weights) {
  return weights[0] * frame[0] + weights[1] * frame[1] + weights[2] * frame[2];
}

std::array<Vec3, 4> local_corners(Kind kind, const Cell& cell) {
  return {local(kind, cell.lo), local(kind, {cell.hi[0], cell.lo[1], 0}),
          local(kind, {cell.lo[0], cell.hi[1], 0}), local(kind, cell.hi)};
}

/// Appends a side of the box, cut to the bounds along the other axes.
void add_side(std::vector<SurfacePatch>& patches, const Cell& box, std::size_t side,
              const Cell& bounds, std::size_t dimension) {
  const std::size_t axis = side / 2;
  const bool upper = side % 2 == 1;
  const Cell cut = intersection(box, bounds);
  SurfacePatch patch{.kind = Kind::flat, .origin = cut.lo, .frame = {}, .area = 1, .side = side};
  patch.origin[axis] = upper ? box.hi[axis] : box.lo[axis];
  patch.frame[2][axis] = upper ? 1 : -1;
  for (std::size_t i = 0, parameter = 0; i < dimension; ++i) {
    if (i == axis) continue;
    patch.frame[parameter++][i] = cut.size()[i];
    patch.area *= std::max(cut.size()[i], 0.0);
  }
  if (patch.area > 0 && std::isfinite(patch.origin[axis])) patches.push_back(patch);
}

std::vector<SurfacePatch> surface(const Cell& box, const Cell& bounds, std::size_t dimension) {
  std::vector<SurfacePatch> patches;
  for (std::size_t side = 0; side < 2 * dimension; ++side) {
    add_side(patches, box, side, bounds, dimension);
  }
  return patches;
}

std::vector<SurfacePatch> surface(const Sphere& sphere, const Cell&, std::size_t dimension) {
  const double r = sphere.radius;
  const Vec3 x{r, 0, 0};
  const Vec3 y{0, r, 0};
  if (dimension == 2) return {{Kind::tube, sphere.center, {x, y, Vec3{}}, 2 * pi * r}};
  return {{Kind::dome, sphere.center, {x, y, Vec3{0, 0, -r}}, 2 * pi * r * r},
          {Kind::dome, sphere.center, {x, y, Vec3{0, 0, r}}, 2 * pi * r * r}};
}

std::vector<SurfacePatch> surface(const Rod& rod, const Cell&, std::size_t) {
  const double r = rod.radius;
  const Vec3 first = r * rod.frame[0];
  const Vec3 second = r * rod.frame[1];
  const Vec3& axis = rod.frame[2];
  return {{Kind::disc, rod.base, {first, second, -1 * axis}, pi * r * r},
          {Kind::tube, rod.base, {first, second, rod.length * axis}, 2 * pi * r * rod.length},
          {Kind::disc, rod.base + rod.length * axis, {first, second, axis}, pi * r * r}};
}

std::vector<SurfacePatch> surface(const Prism& prism, const Cell& bounds, std::size_t dimension) {
  std::vector<SurfacePatch> patches;
  add_side(patches, prism.bounds, 4, bounds, dimension);
  add_side(patches, prism.bounds, 5, bounds, dimension);
  for (SurfacePatch& cap : patches) cap.overhangs = true;

  const Cell cut = intersection(prism.bounds, bounds);
  const double height = cut.size()[2];
  if (height < 0) return patches;
  for (std::size_t i = 0; i < prism.outline.size(); ++i) {
    const Vec3 edge = prism.outline[(i + 1) % prism.outline.size()] - prism.outline[i];
    patches.push_back({Kind::flat,
                       prism.outline[i] + Vec3{0, 0, cut.lo[2]},
                       {edge, Vec3{0, 0, height}, normalized({edge[1], -edge[0], 0})},
                       norm(edge) * (dimension == 3 ? height : 1)});
  }
  return patches;
}

}  // namespace

Vec3 SurfacePatch::position(const Vec3& parameters) const {
  return origin + combine(frame, local(kind, parameters));
}

Vec3 SurfacePatch::normal(const Vec3& parameters) const {
  if (kind == Kind::flat || kind == Kind::disc) return frame[2];
  Vec3 radial = local(kind, parameters);
  if (kind == Kind::tube) radial[2] = 0;
  return normalized(combine(frame, radial));
}

std::vector<Cell> SurfacePatch::monotonic_cells() const {
  if (kind == Kind::flat) return {unit_cell};
  std::vector<Cell> quarters;
  for (const double u : {0.0, 0.25, 0.5, 0.75}) quarters.push_back({{u, 0, 0}, {u + 0.25, 1, 1}});
  return quarters;
}

std::array<Vec3, 4> SurfacePatch::corners(const Cell& parameters) const {
  auto points = local_corners(kind, parameters);
  for (Vec3& point : points) point = origin + combine(frame, point);
  return points;
}

Cell SurfacePatch::enclosure(const Cell& parameters) const {
  const auto points = local_corners(kind, parameters);
  Cell range = around(points[0]);
  for (const Vec3& point : points) range = hull(range, around(point));
  return around(origin + combine(frame, range.center()),
                combine({abs(frame[0]), abs(frame[1]), abs(frame[2])}, 0.5 * range.size()));
}

std::vector<SurfacePatch> patches_of(const Solid& solid, const Cell& bounds,
                                     std::size_t dimension) {
  return std::visit([&](const auto& form) { return surface(form, bounds, dimension); }, solid.form);
}

}  // namespace scvhost
