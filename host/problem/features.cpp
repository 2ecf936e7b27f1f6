#include "host/problem/features.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <numbers>
#include <ranges>

#include "host/expr/calculus.hpp"
#include "host/problem/narrow_search.hpp"
#include "host/problem/scales.hpp"
#include "host/problem/switches.hpp"

namespace scvhost {
namespace {

/// The operations that the search of one formula on one patch may take, and the least that one
/// evaluation counts for.
constexpr std::size_t search_operations = 3'000'000, least_operations = 30;

/// So many boxes stand for a feature that has too many to list.
constexpr std::size_t representatives = 8;

/// `expr` with the unknowns at their guesses, and the fields at zero or at values that suit
/// `scales`.
Expr with_fields_fixed(const Problem& problem, Expr expr, const Scales* scales) {
  return substitute(expr, [&](Expr leaf) -> std::optional<Expr> {
    if (leaf->is(SymbolKind::unknown))
      return leaf.graph->constant(problem.constants[leaf->symbol.index].guess);
    if (!leaf->is(SymbolKind::field)) return std::nullopt;
    if (scales == nullptr) return leaf.graph->constant(0);
    auto [offset, size] = scales->components[leaf->symbol.index];
    for (const std::size_t k : leaf->symbol.derivative) size *= scales->wavenumbers[k];
    return leaf.graph->constant((leaf->symbol.derivative.empty() ? offset : 0) +
                                size / (1.3 + static_cast<double>(leaf->symbol.index)));
  });
}

/// A term's sources, its coefficients and its `where`. A source is taken whole, since a pulse may
/// be written as the difference of two steps. The coefficient of a derivative matters as much where
/// it is small, so its reciprocal is taken too.
std::set<Expr> known_functions(const Problem& problem, const Term& term, const Scales& scales) {
  const Exprs rows = real_parts(term);
  std::set<Expr> known;
  if (term.locus.where) known.insert(*term.locus.where);
  for (const Expr row : rows) {
    const Expr at_rest = with_fields_fixed(problem, row, nullptr);
    const bool is_finite = std::ranges::all_of(
        postorder({&at_rest, 1}), [](Expr each) { return std::isfinite(each->value); });
    known.insert(is_finite ? at_rest : with_fields_fixed(problem, row, &scales));
    for (const Expr leaf : symbols_in({&row, 1}, SymbolKind::field)) {
      const Expr slope = with_fields_fixed(problem, differentiate(row, leaf), &scales);
      known.insert(slope);
      if (!leaf->symbol.derivative.empty()) known.insert(1 / slope);
    }
  }
  std::erase_if(known, [](Expr each) { return !mentions(each, {SymbolKind::coordinate}); });
  return known;
}

/// Across a curved face, the box of a feature is only as thick as the face bulges. Its effect
/// reaches as far into the domain as it is wide.
void deepen(const Domain& domain, Intervals& box) {
  std::vector<std::size_t> axes = domain.space;
  std::ranges::sort(axes, {}, [&](std::size_t k) { return box[k].width(); });
  if (axes.size() < 2 || box[axes[0]].width() == 0) return;
  const double middle = box[axes[0]].middle();
  const double half = box[axes[1]].width() / 2;
  box[axes[0]] = {middle - half, middle + half};
}

void add_from_formulas(const Problem& problem, const Term& term, const Scales& scales,
                       std::vector<Feature>& features) {
  const Domain& domain = problem.domain;
  for (const Expr known : known_functions(problem, term, scales)) {
    const IntervalFormula formula(problem.symbols_of(term), known);
    for (const Patch& patch : term.locus.patches) {
      if (dimension_of(domain, patch) == 0) continue;
      const auto image = [&](const Intervals& unit) {
        return enclosure(domain, term.locus, patch, unit);
      };
      const auto [boxes, has_more] = find_narrow_parts(
          [&](const Intervals& unit) { return formula(image(unit)); }, dimension_of(domain, patch),
          search_operations / std::max(least_operations, formula.operations()));
      for (const std::size_t k :
           spread_evenly(boxes.size(), has_more ? representatives : boxes.size())) {
        Intervals box = image(boxes[k]);
        box.resize(domain.coordinates.size());
        if (patch.face) deepen(domain, box);
        const bool is_known = std::ranges::any_of(features, [&](const Feature& feature) {
          return std::ranges::equal(feature.box, box, [](Interval a, Interval b) {
            return hull(a, b).width() <= 1.01 * std::min(a.width(), b.width());
          });
        });
        if (!is_known)
          features.push_back({fmt::format("in \"{}\"", term.name), std::move(box), has_more});
      }
    }
  }
}

/// Switches that lie close together bound a feature, whatever the pieces between them are.
void add_from_switches(const Problem& problem, const Term& term, std::vector<Feature>& features) {
  const Domain& domain = problem.domain;
  const std::string origin = fmt::format("in \"{}\"", term.name);
  for (std::size_t k = 0; k < domain.coordinates.size(); ++k) {
    const double narrow = narrow_share * domain.extent(k);
    const auto is_close = [&](double a, double b) { return b - a < narrow; };
    for (const auto cluster : switches_along(problem, term, k) | std::views::chunk_by(is_close)) {
      const Interval side{cluster.front(), cluster.back()};
      const bool is_known = std::ranges::any_of(features, [&](const Feature& feature) {
        const Interval other = feature.box[k];
        return feature.origin == origin && other.meets(side) && other.width() < 2 * narrow;
      });
      if (side.width() == 0 || side.width() > narrow || is_known) continue;
      Intervals box;
      for (const Axis& axis : domain.coordinates) box.push_back({axis.min, axis.max});
      box[k] = side;
      features.push_back({origin, std::move(box), false});
    }
  }
}

void add_from_shape(const Domain& domain, const Shape& shape, std::vector<Feature>& features) {
  const auto add_if_narrow = [&](const Box& bounds, bool is_sample) {
    Feature feature{fmt::format("of the shape \"{}\"", shape.name), {}, is_sample};
    for (const Axis& axis : domain.coordinates) feature.box.push_back({axis.min, axis.max});
    double share = 1;
    for (std::size_t k = 0; k < domain.space.size(); ++k) {
      Interval& side = feature.box[domain.space[k]];
      side = {std::max(side.min, bounds.min[k]), std::min(side.max, bounds.max[k])};
      share *= std::max(0.0, side.width()) / domain.extent(domain.space[k]);
    }
    const bool is_narrow = share > 0 && share < narrow_share;
    if (is_narrow) features.push_back(std::move(feature));
    return is_narrow;
  };
  const std::size_t dimension = domain.space.size();
  if (add_if_narrow(bounds_of(shape, dimension), false)) return;
  // A thin cylinder that is slanted has a large box. Some stretches of it stand for the whole.
  const auto* const rod = std::get_if<Cylinder>(&shape.form);
  if (rod == nullptr) return;
  double volume =
      std::numbers::pi * rod->radius * rod->radius *
      std::hypot(rod->to[0] - rod->from[0], rod->to[1] - rod->from[1], rod->to[2] - rod->from[2]);
  for (const std::size_t k : domain.space) volume /= domain.extent(k);
  for (std::size_t n = 0; n < representatives && volume < narrow_share; ++n) {
    Ball stretch{{}, rod->radius};
    for (std::size_t k = 0; k < dimension; ++k)
      stretch.center.push_back(std::lerp(rod->from[k], rod->to[k], (n + 0.5) / representatives));
    add_if_narrow(bounds_of({.form = stretch}, dimension), true);
  }
}

}  // namespace

std::vector<Feature> find_features(const Problem& problem) {
  std::vector<Feature> features;
  const Scales scales = infer_scales(problem);
  for (const Term& term : problem.terms) {
    if (term.role == Role::data) continue;
    add_from_formulas(problem, term, scales, features);
    add_from_switches(problem, term, features);
  }
  const Domain& domain = problem.domain;
  for (const Shape& shape : domain.geometry.shapes()) add_from_shape(domain, shape, features);
  for (const Geometry& region : domain.regions)
    add_from_shape(domain, region.shapes().front(), features);
  return features;
}

std::string describe(const Domain& domain, const Feature& feature) {
  Names places;
  for (std::size_t k = 0; k < feature.box.size(); ++k) {
    const Interval side = feature.box[k];
    const std::string& name = domain.coordinates[k].name;
    if (side.width() == 0) {
      places.push_back(fmt::format("{} = {:.6g}", name, side.min));
    } else if (side.width() < 0.99 * domain.extent(k)) {
      places.push_back(fmt::format("{} from {:.6g} to {:.6g}", name, side.min, side.max));
    }
  }
  return fmt::format("the narrow feature {} ({})", feature.origin, fmt::join(places, ", "));
}

}  // namespace scvhost
