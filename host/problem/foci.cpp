#include "host/problem/foci.hpp"

#include <algorithm>
#include <cmath>

#include "host/expr/calculus.hpp"
#include "host/problem/sensitivity.hpp"

namespace scvhost {
namespace {

/// Each box around a feature is this much wider than the last, up to this share of a patch.
constexpr double widening = 3, widest_focus = 0.1;

double volume_of(const Intervals& box) {
  return std::ranges::fold_left(box, 1.0, [](double v, Interval side) { return v * side.width(); });
}

/// A feature on a face is flat, and reaches into the domain as far as it is wide.
Intervals widened(const Domain& domain, Intervals box, double factor) {
  double narrowest = 1;
  for (std::size_t k = 0; k < box.size(); ++k) {
    if (box[k].width() > 0) narrowest = std::min(narrowest, box[k].width() / domain.extent(k));
  }
  for (std::size_t k = 0; k < box.size(); ++k) {
    const double half = factor / 2 * std::max(box[k].width(), narrowest * domain.extent(k));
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
      share *= std::min(1.0, box[k].width() / domain.extent(k));
    if (share > widest_focus) return;
    for (Intervals unit : parts) {
      if (narrow_down(unit, meets) && volume_of(unit) <= widest_focus)
        term.foci.push_back({feature, patch, std::move(unit)});
    }
  }
}

/// Σ |∂R/∂q| over the highest derivatives q in a residual.
Expr leading_coefficient(Value residual) {
  const Exprs leaves = symbols_in(Exprs{residual.re, residual.im}, SymbolKind::field);
  std::size_t order = 1;
  for (const Expr leaf : leaves) order = std::max(order, leaf->symbol.derivative.size());
  Expr sum = residual.re.graph->constant(0);
  for (const Expr leaf : leaves) {
    if (leaf->symbol.derivative.size() == order)
      sum = sum + modulus(residual.map([&](Expr part) { return differentiate(part, leaf); }));
  }
  return sum;
}

}  // namespace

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

Column weighed_residuals(const Term& term, std::span<const double> sizes, const Trial& solution,
                         const Columns& points, std::size_t usual) {
  Exprs exprs;
  for (const Residual& residual : term.residuals) {
    const Expr zero = residual.weight.graph->constant(0);  // As a weight, it gives the residual up
    exprs.push_back(apply(Op::where, {residual.weight, modulus(residual.value), zero}));
    exprs.push_back(term.role == Role::equation ? leading_coefficient(residual.value) : zero);
  }
  const Columns values = solution(term, exprs, points);
  Column sums(row_count(points));
  for (std::size_t r = 0; r < sizes.size(); ++r) {
    const Column& leading = values[2 * r + 1];
    const double mean = mean_of({leading.data(), leading.data() + usual});
    for (std::size_t n = 0; n < sums.size(); ++n) {
      const double share = mean > 0 && n >= usual ? std::clamp(leading[n] / mean, 1e-12, 1.0) : 1;
      sums[n] += values[2 * r][n] / sizes[r] / share;
    }
  }
  return sums;
}

}  // namespace scvhost
