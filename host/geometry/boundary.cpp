#include "host/geometry/boundary.hpp"

#include "host/geometry/quadrature.hpp"

namespace scvhost {
namespace {

constexpr std::size_t surface_budget = 512;
constexpr double least_window_yield = 0.5;
constexpr double edge_margin = 1e-5;  // as a share of the window

/// A patch among the solids that trim it.
struct PatchInBody {
  const Body& body;
  std::size_t owner;
  const SurfacePatch& patch;

  SurfacePoint at(const Vec3& parameters) const {
    const double sign = body.solids[owner].op == ShapeOp::subtract ? -1 : 1;
    return {patch.position(parameters), sign * patch.normal(parameters)};
  }

  bool owns(const Vec3& parameters) const {
    const auto [position, normal] = at(parameters);
    return judge(around(position), normal) == Overlap::inside;
  }

  Overlap overlap(const Cell& parameters) const {
    // Shrunk a little, so that a surface which only touches the cell's rim does not cut it.
    const Cell box = patch.enclosure(parameters);
    Vec3 half = 0.5 * box.size();
    for (std::size_t i = 0; i < 3; ++i) half[i] = std::max(half[i] - 2 * body.tolerance[i], 0.0);
    return judge(around(box.center(), half), at(parameters.center()).normal);
  }

  std::optional<std::size_t> longest_axis(const Cell& parameters) const {
    const auto c = patch.corners(parameters);
    const double along_u = std::max(body.resolved(c[1] - c[0]), body.resolved(c[3] - c[2]));
    const double along_v = body.resolved(c[2] - c[0]);
    if (std::max(along_u, along_v) < finest_cell) return std::nullopt;
    return along_u >= along_v ? 0 : 1;
  }

  /// How much of the patch within `cell` is boundary that belongs to it.
  Overlap judge(const Cell& cell, const Vec3& normal) const {
    const Vec3 step = body.step(normal);
    const Cell behind{cell.lo - step, cell.hi - step};
    const Cell ahead{cell.lo + step, cell.hi + step};
    Overlap body_behind = Overlap::outside;
    Overlap body_ahead = Overlap::outside;
    bool cut = false;
    for (std::size_t i = 0; i < body.solids.size(); ++i) {
      const Solid& solid = body.solids[i];
      const Overlap own_side = solid.op == ShapeOp::subtract ? Overlap::outside : Overlap::inside;
      const bool known = i == owner && !patch.overhangs;
      const Overlap back = known ? own_side : scvhost::overlap(solid, behind);
      const Overlap front = known ? complement(own_side) : scvhost::overlap(solid, ahead);
      if (back == Overlap::partly || front == Overlap::partly) {
        cut = true;
      } else if (back == front) {
        if (i == owner) return Overlap::outside;
      } else if (i != owner) {
        const bool claimed = i < owner && back == own_side;
        const double excess = excess_curvature(solid, cell.center());
        // Surfaces of unlike curvature only touch. The rim of a disc that is inscribed in its box
        // keeps the place, or each wall would have a sliver as long as the root of the tolerance.
        const bool is_inscribed = excess > 0 && body.solids[owner].op == ShapeOp::intersect;
        if ((claimed || excess != 0) && !is_inscribed) return Overlap::outside;
      }
      body_behind = apply(solid.op, body_behind, back);
      body_ahead = apply(solid.op, body_ahead, front);
    }
    return std::min({body_behind, complement(body_ahead), cut ? Overlap::partly : Overlap::inside});
  }

  /// How much more curved the patch is than the other solid; zero if they are alike.
  double excess_curvature(const Solid& other, const Vec3& position) const {
    const bool planar =
        patch.kind == SurfacePatch::Kind::flat || patch.kind == SurfacePatch::Kind::disc;
    const double own =
        planar ? 0 : (patch.kind == SurfacePatch::Kind::dome ? 2 : 1) / norm(patch.frame[0]);
    const double excess = own - curvature(other, position);
    return std::abs(excess) > 1e-6 * own ? excess : 0;
  }

  /// Whether the patch also owns the points at `margin` all around, so that this is no edge.
  bool owns_around(const Vec3& parameters, const Vec3& margin) const {
    for (std::size_t corner = 0; corner < (std::size_t{1} << (body.dimension - 1)); ++corner) {
      Vec3 near = parameters;
      for (std::size_t i = 0; i + 1 < body.dimension; ++i) {
        near[i] += (corner >> i) % 2 == 1 ? margin[i] : -margin[i];
        const bool periodic = i == 0 && patch.kind != SurfacePatch::Kind::flat;
        if (!periodic && (near[i] < 0 || near[i] > 1)) return false;
      }
      if (!owns(near)) return false;
    }
    return owns(parameters);
  }
};

}  // namespace

std::vector<TrimmedPatch> trim(const Body& body, std::size_t solid) {
  std::vector<TrimmedPatch> trimmed;
  for (const SurfacePatch& patch : patches_of(body.solids[solid], body.bounds, body.dimension)) {
    const PatchInBody placed{body, solid, patch};
    const Subset owned{.overlap = [&](const Cell& cell) { return placed.overlap(cell); },
                       .contains = [&](const Vec3& point) { return placed.owns(point); },
                       .longest_axis = [&](const Cell& cell) { return placed.longest_axis(cell); }};
    auto [cells, share] = cover(owned, patch.monotonic_cells(), surface_budget);
    if (share == 0) continue;
    Cell window = cells[0];
    for (const Cell& cell : cells) window = hull(window, cell);
    // One window keeps the pattern of a grid or a low-discrepancy sequence; many cells break it up.
    if (share >= least_window_yield * window.volume()) cells = {window};
    std::ranges::sort(cells, {},
                      [](const Cell& cell) { return std::pair(cell.lo[0], cell.lo[1]); });
    trimmed.push_back({patch, solid, share * patch.area, window, std::move(cells)});
  }
  return trimmed;
}

void Atlas::add(TrimmedPatch patch) {
  for (std::size_t i = 0; i < patch.cells.size(); ++i) {
    charts_.push_back({patches_.size(), i});
    ends_.push_back(sampled_area() + patch.cells[i].volume() * patch.patch.area);
  }
  patches_.push_back(std::move(patch));
}

std::size_t Atlas::chart_at(double unit) const {
  return std::upper_bound(ends_.begin(), ends_.end() - 1, unit * sampled_area()) - ends_.begin();
}

double Atlas::along(std::size_t chart, double unit) const {
  const double area = std::min(unit * sampled_area(), ends_[chart]);
  const double start = chart == 0 ? 0 : ends_[chart - 1];
  return area > start ? (area - start) / (ends_[chart] - start) : 0;
}

SurfaceBounds Atlas::enclosure(const Body& body, const Cell& unit) const {
  std::optional<SurfaceBounds> all;
  for (std::size_t chart = chart_at(unit.lo[0]); chart <= chart_at(unit.hi[0]); ++chart) {
    const TrimmedPatch& trimmed = patches_[charts_[chart].patch];
    const PatchInBody placed{body, trimmed.solid, trimmed.patch};
    const Cell& whole = trimmed.cells[charts_[chart].cell];
    const Cell parameters{whole.at({along(chart, unit.lo[0]), unit.lo[1], 0}),
                          whole.at({along(chart, unit.hi[0]), unit.hi[1], 0})};
    for (const Cell& quarter : trimmed.patch.monotonic_cells()) {
      const Cell part = intersection(parameters, quarter);
      if (part.size()[0] < 0) continue;
      if (!all) all = {trimmed.patch.enclosure(part), around(placed.at(part.lo).normal)};
      all->positions = hull(all->positions, trimmed.patch.enclosure(part));
      for (const Vec3& corner : {Vec3{0, 0, 0}, Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{1, 1, 0}})
        all->normals = hull(all->normals, around(placed.at(part.at(corner)).normal));
    }
  }
  return all.value();
}

std::optional<SurfacePoint> Atlas::at(const Body& body, Vec3 unit) const {
  const std::size_t chart = chart_at(unit[0]);
  unit[0] = along(chart, unit[0]);

  const TrimmedPatch& trimmed = patches_[charts_[chart].patch];
  const PatchInBody placed{body, trimmed.solid, trimmed.patch};
  const Vec3 parameters = trimmed.cells[charts_[chart].cell].at(unit);
  if (!placed.owns_around(parameters, edge_margin * trimmed.window.size())) return std::nullopt;
  return placed.at(parameters);
}

}  // namespace scvhost
