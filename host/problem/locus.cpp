#include "host/problem/locus.hpp"

#include <algorithm>
#include <cmath>
#include <scv/random.hpp>
#include <tuple>

#include "host/expr/tape.hpp"

namespace scvhost {
namespace {

/// A patch is surveyed with the first of these, and with the second if that finds next to nothing.
constexpr std::size_t survey_points = 1024, thorough_survey_points = 200'000;

/// At most so many points are tried on a patch at once.
constexpr double most_asked = 3e7;

const Geometry& geometry_of(const Domain& domain, const Patch& patch) {
  return patch.outline == 0 ? domain.geometry : domain.regions[patch.outline - 1];
}

bool is_spatial(const Domain& domain, std::size_t coordinate) {
  return std::ranges::count(domain.space, coordinate) > 0;
}

Point stepped(const Domain& domain, const BoundaryPoint& point, double direction) {
  Point moved = point.position;
  for (std::size_t k = 0; k < moved.size(); ++k) {
    const Axis& axis = domain.coordinates[domain.space[k]];
    moved[k] += direction * side_step * (axis.max - axis.min) * point.normal[k];
  }
  return moved;
}

/// Maps points of the unit cube onto one patch, and keeps those that lie in the locus.
class PatchMap {
 public:
  PatchMap(const Domain& domain, const Locus& locus, const Patch& patch)
      : domain_(domain),
        locus_(locus),
        patch_(patch),
        row_(domain.coordinates.size()),
        site_{Point(domain.space.size()), Point(domain.space.size())} {
    for (std::size_t k = 0; k < row_.size(); ++k) {
      if (patch.fixed.contains(k)) {
        pins_space_ = pins_space_ || is_spatial(domain, k);
      } else if (!patch.face || !is_spatial(domain, k)) {
        ranging_.emplace_back(k, range_of(k));
      }
    }
  }

  Columns operator()(const UnitPoints& source, std::size_t count, std::uint64_t stream) {
    const std::size_t dimension = dimension_of(domain_, patch_);
    return (*this)(dimension > 0 ? source(dimension, count, stream) : std::vector<double>());
  }

  Columns operator()(std::span<const double> unit) {
    const std::size_t dimension = dimension_of(domain_, patch_);
    Columns points(row_.size() + domain_.space.size());
    for (std::size_t n = 0; n < (dimension > 0 ? unit.size() / dimension : 1); ++n) {
      if (!place(unit.subspan(n * dimension, dimension)) || !belongs()) continue;
      for (std::size_t k = 0; k < row_.size(); ++k) points[k].push_back(row_[k]);
      for (std::size_t k = 0; k < domain_.space.size(); ++k) {
        points[row_.size() + k].push_back(site_.normal[k]);
      }
    }
    if (!locus_.where) return points;
    const Column kept = kept_by(domain_, locus_.where, points);
    std::vector<std::size_t> rows;
    for (std::size_t n = 0; n < kept.size(); ++n) {
      if (kept[n] != 0) rows.push_back(n);
    }
    return take_rows(points, rows);
  }

  Intervals enclosure(std::span<const Interval> unit) const {
    const std::size_t d = domain_.space.size();
    Intervals bounds(row_.size() + d);
    if (patch_.face) {
      Box part;
      for (const auto [min, max] : unit.first(d - 1)) {
        part.min.push_back(min);
        part.max.push_back(max);
      }
      if (d == 1) part = {{*patch_.point}, {*patch_.point}};
      const auto [positions, normals] =
          geometry_of(domain_, patch_).face_bounds(*patch_.face, part);
      for (std::size_t k = 0; k < d; ++k) {
        bounds[domain_.space[k]] = {positions.min[k], positions.max[k]};
        bounds[row_.size() + k] = {normals.min[k], normals.max[k]};
      }
      unit = unit.subspan(d - 1);
    }
    for (const auto& [k, value] : patch_.fixed) bounds[k] = {value, value};
    for (std::size_t j = 0; j < ranging_.size(); ++j) {
      const auto [k, range] = ranging_[j];
      bounds[k] = {std::lerp(range.min, range.max, unit[j].min),
                   std::lerp(range.min, range.max, unit[j].max)};
    }
    return bounds;
  }

 private:
  /// A region's points are drawn in its own bounds, however small those are.
  Interval range_of(std::size_t coordinate) const {
    const auto k = std::ranges::find(domain_.space, coordinate) - domain_.space.begin();
    const Axis& axis = locus_.region > 0 && is_spatial(domain_, coordinate)
                           ? domain_.regions[locus_.region - 1].bounds()[k]
                           : domain_.coordinates[coordinate];
    return {axis.min, axis.max};
  }

  bool place(std::span<const double> unit) {
    const std::size_t d = domain_.space.size();
    if (patch_.face) {
      const auto found =
          geometry_of(domain_, patch_)
              .on_face(*patch_.face, d > 1 ? unit.first(d - 1) : std::span(&*patch_.point, 1));
      if (!found) return false;
      site_ = *found;
      unit = unit.subspan(d - 1);
      for (std::size_t k = 0; k < d; ++k) row_[domain_.space[k]] = site_.position[k];
    }
    for (const auto& [k, value] : patch_.fixed) row_[k] = value;
    for (std::size_t j = 0; j < ranging_.size(); ++j) {
      const auto [k, range] = ranging_[j];
      row_[k] = std::lerp(range.min, range.max, unit[j]);
    }
    for (std::size_t k = 0; k < d; ++k) site_.position[k] = row_[domain_.space[k]];
    return true;
  }

  bool belongs() const {
    const Geometry& geometry = domain_.geometry;
    const Point& x = site_.position;
    if (x.empty()) return true;
    if (!patch_.face) {
      return (pins_space_ ? geometry.touches(x) : geometry.contains(x)) &&
             domain_.region_at(x) == locus_.region;
    }
    if (pins_space_ && !geometry_of(domain_, patch_).on_boundary(site_)) return false;
    if (domain_.regions.empty()) return true;
    if (domain_.region_at(stepped(domain_, site_, -1)) != locus_.region) return false;
    const Point ahead = stepped(domain_, site_, 1);
    return !locus_.beyond || (geometry.contains(x) && domain_.region_at(ahead) == locus_.beyond);
  }

  const Domain& domain_;
  const Locus& locus_;
  const Patch& patch_;
  bool pins_space_ = false;
  /// The coordinates that neither the face nor `fixed` gives, and their ranges.
  std::vector<std::pair<std::size_t, Interval>> ranging_;
  std::vector<double> row_;
  BoundaryPoint site_;
};

/// Asks for more than `count` where some will be rejected, and thins any surplus evenly.
Columns draw_on_patch(const Domain& domain, const Locus& locus, const Patch& patch,
                      std::size_t count, const UnitPoints& source, std::uint64_t stream) {
  constexpr int most_attempts = 6;
  PatchMap map(domain, locus, patch);
  Columns points;
  // Without a margin, half of the draws that lose points would fall short and be made again.
  double asked = static_cast<double>(count) / patch.yield * (patch.yield < 1 ? 1.03 : 1);
  for (int attempt = 0; attempt < most_attempts && row_count(points) < count; ++attempt) {
    points = map(source, static_cast<std::size_t>(std::min(asked, most_asked)), stream);
    if (dimension_of(domain, patch) == 0) return points;
    asked *= (1.02 * static_cast<double>(count) + 4) / (static_cast<double>(row_count(points)) + 1);
  }
  if (row_count(points) <= count) return points;
  return take_rows(points, spread_evenly(row_count(points), count));
}

std::vector<Patch> with_points_apart(const Domain& domain, const std::vector<Patch>& patches) {
  std::vector<Patch> apart;
  for (const Patch& patch : patches) {
    if (!patch.face || patch.point || domain.space.size() > 1) {
      apart.push_back(patch);
      continue;
    }
    const long count = std::lround(geometry_of(domain, patch).faces()[*patch.face].measure);
    for (long n = 0; n < count; ++n) apart.emplace_back(patch).point = (n + 0.5) / count;
  }
  return apart;
}

}  // namespace

UnitPoints random_unit_points(std::uint64_t seed) {
  return [seed](std::size_t dimension, std::size_t count, std::uint64_t stream) {
    scv::Random random(seed, stream);
    std::vector<double> unit(dimension * count);
    for (double& x : unit) x = random.uniform();
    return unit;
  };
}

Exprs point_symbols(const Domain& domain, Graph& graph, std::size_t observed) {
  Scope scope = domain.make_scope(graph);
  Exprs symbols = scope.coordinates();
  for (const Value x : scope.space()) symbols.push_back(call(scope, "normal", {&x, 1}).re);
  for (std::size_t k = 0; k < observed; ++k) {
    symbols.push_back(graph.symbol({SymbolKind::observed, k, "observed"}));
  }
  return symbols;
}

Value last_observed(const Domain& domain, Graph& graph, std::size_t observed, std::size_t parts) {
  const Exprs symbols = point_symbols(domain, graph, observed);
  return parts == 1 ? Value(symbols.back()) : Value(symbols[symbols.size() - 2], symbols.back());
}

std::size_t dimension_of(const Domain& domain, const Patch& patch) {
  std::size_t dimension = domain.coordinates.size() - (patch.face ? 1 : 0);
  for (const auto& [k, value] : patch.fixed)
    dimension -= patch.face && is_spatial(domain, k) ? 0 : 1;
  return dimension;
}

Column kept_by(const Domain& domain, std::optional<Expr> where, const Columns& points) {
  if (!where) return Column(row_count(points), 1);
  return evaluate(point_symbols(domain, *where->graph), Exprs{*where}, points)[0];
}

std::vector<std::size_t> spread_evenly(std::size_t total, std::size_t most) {
  std::vector<std::size_t> positions(std::min(total, most));
  for (std::size_t n = 0; n < positions.size(); ++n) positions[n] = n * total / positions.size();
  return positions;
}

void survey(const Domain& domain, Locus& locus) {
  locus.patches = with_points_apart(domain, locus.patches);
  for (Patch& patch : locus.patches) {
    PatchMap map(domain, locus, patch);
    const bool is_point = dimension_of(domain, patch) == 0;
    for (const std::size_t asked : {survey_points, thorough_survey_points}) {
      const std::size_t found = row_count(map(random_unit_points(0), asked, 0));
      patch.yield = static_cast<double>(found) / static_cast<double>(is_point ? 1 : asked);
      if (found >= 16 || is_point) break;
    }
    const Geometry& geometry = geometry_of(domain, patch);
    patch.measure = patch.yield;
    if (patch.face && !patch.point)
      patch.measure *= geometry.faces()[*patch.face].measure / geometry.yield(*patch.face);
  }
  std::erase_if(locus.patches, [](const Patch& patch) { return patch.yield == 0; });
}

Columns draw_points(const Domain& domain, const Locus& locus, std::size_t count,
                    const UnitPoints& source) {
  std::vector<double> measures;
  measures.reserve(locus.patches.size());
  for (const Patch& patch : locus.patches) measures.push_back(patch.measure);
  const std::vector<std::size_t> shares = share_points(measures, count);
  Columns points(domain.coordinates.size() + domain.space.size());
  for (std::size_t p = 0; p < shares.size(); ++p) {
    append_rows(points, draw_on_patch(domain, locus, locus.patches[p], shares[p], source, p));
  }
  return points;
}

Columns place_points(const Domain& domain, const Locus& locus, const Patch& patch,
                     std::span<const double> unit) {
  return PatchMap(domain, locus, patch)(unit);
}

Intervals enclosure(const Domain& domain, const Locus& locus, const Patch& patch,
                    const Intervals& unit) {
  return PatchMap(domain, locus, patch).enclosure(unit);
}

double numbers_to_draw(const Domain& domain, const Locus& locus, std::size_t count) {
  const auto wanted = static_cast<double>(count);
  const auto columns = static_cast<double>(domain.coordinates.size() + domain.space.size());
  double asked = 0;
  for (const Patch& patch : locus.patches)
    asked = std::max(asked, std::min(wanted / patch.yield, most_asked));
  // Columns grow by doubling, and `where` thins them only afterwards.
  const double placed = locus.where ? asked : wanted;
  return asked * static_cast<double>(domain.coordinates.size()) +
         columns * (2 * placed + 2 * wanted);
}

std::vector<bool> covered(const Domain& domain, const Locus& locus, const Patch& from,
                          const Columns& points) {
  const Column kept = kept_by(domain, locus.where, points);
  std::vector<bool> inside(kept.size());
  for (std::size_t n = 0; n < inside.size(); ++n) {
    const auto holds = [&](const Patch& patch) {
      if (patch.face && std::tie(patch.face, patch.outline, patch.point) !=
                            std::tie(from.face, from.outline, from.point))
        return false;
      return std::ranges::all_of(patch.fixed, [&](const auto& pin) {
        const Axis& axis = domain.coordinates[pin.first];
        return std::abs(points[pin.first][n] - pin.second) <= 1e-9 * (axis.max - axis.min);
      });
    };
    inside[n] = kept[n] != 0 && std::ranges::any_of(locus.patches, holds);
  }
  return inside;
}

}  // namespace scvhost
