#include "host/problem/features.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <numbers>
#include <numeric>

#include "host/expr/calculus.hpp"
#include "host/problem/narrow_search.hpp"

namespace scvhost {
namespace {

/// The operations that the search of one formula on one patch may take, and the least that one
/// evaluation counts for.
constexpr std::size_t search_operations = 3'000'000, least_operations = 30;

/// So many boxes stand for a feature that has too many to list.
constexpr std::size_t representatives = 8;

/// Each box around a feature is this much wider than the last, up to this share of a patch.
constexpr double widening = 3, widest_focus = 0.1;

double volume_of(const Intervals& box) {
  return std::ranges::fold_left(box, 1.0, [](double v, Interval side) { return v * side.width(); });
}

double extent_of(const Domain& domain, std::size_t k) {
  return domain.coordinates[k].max - domain.coordinates[k].min;
}

/// `expr` with the unknowns at their guesses, and each field and derivative a multiple of `level`.
Expr with_fields_at(const Problem& problem, Expr expr, double level) {
  return substitute(expr, [&](Expr leaf) -> std::optional<Expr> {
    if (leaf->is(SymbolKind::unknown))
      return leaf.graph->constant(problem.constants[leaf->symbol.index].guess);
    if (!leaf->is(SymbolKind::field)) return std::nullopt;
    return leaf.graph->constant(level / (1.3 + static_cast<double>(leaf->symbol.index)));
  });
}

/// A term's sources, its coefficients and its `where`. A source is taken whole, since a pulse may
/// be written as the difference of two steps.
std::set<Expr> known_functions(const Problem& problem, const Term& term) {
  std::set<Expr> known;
  if (term.locus.where) known.insert(*term.locus.where);
  const Exprs parts = real_parts(term);
  if (parts_free_of(parts, {SymbolKind::field}).empty()) return known;
  for (const Expr part : parts) {
    const Expr at_rest = with_fields_at(problem, part, 0);
    const bool is_finite = std::ranges::all_of(
        postorder({&at_rest, 1}), [](Expr each) { return std::isfinite(each->value); });
    known.insert(is_finite ? at_rest : with_fields_at(problem, part, 1));
    for (const Expr leaf : symbols_in({&part, 1}, SymbolKind::field))
      known.insert(with_fields_at(problem, differentiate(part, leaf), 1));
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

void add_from_formulas(const Problem& problem, const Term& term, std::vector<Feature>& features) {
  const Domain& domain = problem.domain;
  for (const Expr known : known_functions(problem, term)) {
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

void add_from_shape(const Domain& domain, const Shape& shape, std::vector<Feature>& features) {
  const auto add_if_narrow = [&](const Box& bounds, bool is_sample) {
    Feature feature{fmt::format("of the shape \"{}\"", shape.name), {}, is_sample};
    for (const Axis& axis : domain.coordinates) feature.box.push_back({axis.min, axis.max});
    double share = 1;
    for (std::size_t k = 0; k < domain.space.size(); ++k) {
      Interval& side = feature.box[domain.space[k]];
      side = {std::max(side.min, bounds.min[k]), std::min(side.max, bounds.max[k])};
      share *= std::max(0.0, side.width()) / extent_of(domain, domain.space[k]);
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
  for (const std::size_t k : domain.space) volume /= extent_of(domain, k);
  for (std::size_t n = 0; n < representatives && volume < narrow_share; ++n) {
    Ball stretch{{}, rod->radius};
    for (std::size_t k = 0; k < dimension; ++k)
      stretch.center.push_back(std::lerp(rod->from[k], rod->to[k], (n + 0.5) / representatives));
    add_if_narrow(bounds_of({.form = stretch}, dimension), true);
  }
}

/// A feature on a face is flat, and reaches into the domain as far as it is wide.
Intervals widened(const Domain& domain, Intervals box, double factor) {
  double narrowest = 1;
  for (std::size_t k = 0; k < box.size(); ++k) {
    if (box[k].width() > 0) narrowest = std::min(narrowest, box[k].width() / extent_of(domain, k));
  }
  for (std::size_t k = 0; k < box.size(); ++k) {
    const double half = factor / 2 * std::max(box[k].width(), narrowest * extent_of(domain, k));
    box[k] = {box[k].middle() - half, box[k].middle() + half};
  }
  return box;
}

/// Shaves off the ends of `unit` all that `meets` rules out. False if nothing is left.
bool narrow_down(Intervals& unit, const std::function<bool(const Intervals&)>& meets) {
  for (std::size_t turn = 0; turn < 4 * unit.size(); ++turn) {
    if (!meets(unit)) return false;
    Interval& side = unit[turn / 2 % unit.size()];
    const bool is_lower = turn % 2 == 0;
    for (double share = 0.5; share > 0.02 && side.width() > 1e-14;) {
      const Interval whole = side;
      const double cut = std::lerp(whole.min, whole.max, is_lower ? share : 1 - share);
      (is_lower ? side.max : side.min) = cut;
      const bool is_needed = meets(unit);
      side = whole;
      if (is_needed) {
        share /= 2;
      } else {
        (is_lower ? side.min : side.max) = cut;
        share = 0.5;
      }
    }
  }
  return meets(unit);
}

void add_foci(const Problem& problem, std::size_t feature, std::size_t patch, Term& term) {
  const Domain& domain = problem.domain;
  const Patch& place = term.locus.patches[patch];
  // A face may close on itself, and a feature on the seam then lies at both ends.
  std::vector<Intervals> parts{Intervals(dimension_of(domain, place), {0, 1})};
  if (parts[0].empty()) return;
  if (place.face && domain.space.size() > 1) {
    parts.push_back(parts[0]);
    parts[0][0].max = parts[1][0].min = 0.5;
  }
  const Intervals& core = problem.features[feature].box;
  for (double factor = 1;; factor *= widening) {
    const Intervals box = widened(domain, core, factor);
    const auto meets = [&](const Intervals& unit) {
      return std::ranges::equal(
          box,
          std::span<const Interval>(enclosure(domain, term.locus, place, unit)).first(box.size()),
          &Interval::meets);
    };
    double share = 1;
    for (std::size_t k = 0; k < box.size(); ++k)
      share *= std::min(1.0, box[k].width() / extent_of(domain, k));
    if (share > widest_focus) return;
    for (Intervals unit : parts) {
      if (narrow_down(unit, meets) && volume_of(unit) <= widest_focus)
        term.foci.push_back({feature, patch, std::move(unit)});
    }
  }
}

}  // namespace

std::vector<Feature> find_features(const Problem& problem) {
  std::vector<Feature> features;
  for (const Term& term : problem.terms) {
    if (term.role != Role::data) add_from_formulas(problem, term, features);
  }
  const Domain& domain = problem.domain;
  for (const Shape& shape : domain.geometry.shapes()) add_from_shape(domain, shape, features);
  for (const Geometry& region : domain.regions)
    add_from_shape(domain, region.shapes().front(), features);
  return features;
}

void focus_terms(Problem& problem) {
  for (Term& term : problem.terms) {
    term.foci.clear();
    if (term.role == Role::data) continue;
    for (std::size_t feature = 0; feature < problem.features.size(); ++feature) {
      for (std::size_t patch = 0; patch < term.locus.patches.size(); ++patch)
        add_foci(problem, feature, patch, term);
    }
  }
}

FocusPoints points_in(const Problem& problem, const Term& term, const Focus& focus,
                      std::size_t count, const UnitPoints& source) {
  const std::vector<Patch>& patches = term.locus.patches;
  const Patch& patch = patches[focus.patch];
  const auto stream = patches.size() + static_cast<std::size_t>(&focus - term.foci.data());
  std::vector<double> unit = source(focus.unit.size(), count, stream);
  for (std::size_t n = 0; n < unit.size(); ++n) {
    const auto [min, max] = focus.unit[n % focus.unit.size()];
    unit[n] = std::lerp(min, max, unit[n]);
  }
  const double measure = std::ranges::fold_left(
      patches, 0.0, [](double sum, const Patch& each) { return sum + each.measure; });
  return {
      with_observed(term, place_points(problem.domain, term.locus, patch, unit)),
      volume_of(focus.unit) / patch.yield * patch.measure / measure / static_cast<double>(count)};
}

std::vector<double> pulse_edges(const Problem& problem) {
  const auto time = problem.domain.time;
  if (!time) return {};
  Intervals pulses;
  for (const Feature& feature : problem.features) {
    const Interval times = feature.box[*time];
    const double share = times.width() / extent_of(problem.domain, *time);
    if (!feature.is_sample && share > 0 && share < 2 * narrow_share) pulses.push_back(times);
  }
  std::ranges::sort(pulses, {}, &Interval::min);
  std::vector<double> edges;
  for (const auto [start, end] : pulses) {
    if (edges.empty() || start > edges.back()) edges.append_range(std::array{start, end});
    edges.back() = std::max(edges.back(), end);
  }
  return edges;
}

std::string describe(const Domain& domain, const Feature& feature) {
  Names places;
  for (std::size_t k = 0; k < feature.box.size(); ++k) {
    const Interval side = feature.box[k];
    const std::string& name = domain.coordinates[k].name;
    if (side.width() == 0) {
      places.push_back(fmt::format("{} = {:.6g}", name, side.min));
    } else if (side.width() < 0.99 * extent_of(domain, k)) {
      places.push_back(fmt::format("{} from {:.6g} to {:.6g}", name, side.min, side.max));
    }
  }
  return fmt::format("the narrow feature {} ({})", feature.origin, fmt::join(places, ", "));
}

}  // namespace scvhost
