#include "host/pinn/blind_spots.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "host/expr/calculus.hpp"
#include "host/problem/features.hpp"
#include "host/problem/foci.hpp"
#include "host/problem/sensitivity.hpp"

namespace scvhost {
namespace {

constexpr std::size_t spread_points = 4096, least_focus_points = 64;

/// A residual is concentrated in a box if it is this many times its mean there.
constexpr double concentrated = 10;

/// A feature that could not be listed in full is taken to fill this share of its term. Evenly
/// spread points see a larger one by themselves.
constexpr double unseen_share = 1e-3;

BlindSpot unresolved_feature(const Problem& problem, const Term& term,
                             std::span<const double> sizes, const Trial& solution,
                             std::uint64_t seed) {
  if (term.foci.empty()) return {};
  const UnitPoints source = random_unit_points(seed);
  Columns points = problem.points_of(term, spread_points, source);
  const std::size_t count = std::max(least_focus_points, 2 * spread_points / term.foci.size());
  std::vector ends{row_count(points)};
  std::vector<double> shares;
  for (const Focus& focus : term.foci) {
    const FocusPoints drawn = points_in(problem, term, focus, count, source);
    append_rows(points, drawn.points);
    ends.push_back(row_count(points));
    shares.push_back(drawn.share);
  }
  const Column values = weighed_residuals(term, sizes, solution, points, ends[0]);
  const double usual = mean_of({values.data(), values.data() + ends[0]});

  std::vector<double> missed(problem.features.size());  // The boxes of one feature are nested
  for (std::size_t k = 0; k < term.foci.size(); ++k) {
    const Column inside(values.data() + ends[k], values.data() + ends[k + 1]);
    const std::size_t feature = term.foci[k].feature;
    double share = shares[k] * static_cast<double>(inside.size());
    if (problem.features[feature].is_sample) share = std::max(share, unseen_share);
    missed[feature] = std::max(missed[feature], share * (mean_of(inside) - concentrated * usual));
  }
  const Feature& worst = problem.features[std::ranges::max_element(missed) - missed.begin()];
  const double relative = std::reduce(missed.begin(), missed.end());
  return {
      relative,
      fmt::format(R"({} is not resolved: around it, the term "{}" is off by {:.1e} of its whole )"
                  R"(size. Widen the feature, or put the form of the solution there in an ansatz.)",
                  describe(problem.domain, worst), term.name, relative)};
}

/// Follows short segments along one axis. Over each, a field and its lower derivatives must change
/// by the integral of the next derivative. Where they do not, halving finds the front that does it.
/// A front that stays sharp at every scale is a jump; a smooth one must meet the equation.
class FrontSearch {
 public:
  FrontSearch(const Problem& problem, const Term& equation, std::size_t axis, const Trial& networks)
      : problem_(problem), equation_(equation), axis_(axis), networks_(networks) {
    const Setting& setting = problem.regions[equation.locus.region];
    for (const Field& field : problem.fields) {
      if (field.region != equation.locus.region) continue;
      const std::size_t order = highest_order(setting.equation, field.value, axis);
      for (Expr part : field.parts()) {
        for (std::size_t k = 0; k < order; ++k) {
          changes_.push_back({field.name, k});
          exprs_.push_back(part);
          exprs_.push_back(part = differentiate(part, problem.coordinates()[axis]));
        }
      }
    }
  }

  BlindSpot run(std::span<const double> sizes, const Trial& solution, std::uint64_t seed) {
    if (exprs_.empty()) return {};
    const Axis& axis = problem_.domain.coordinates[axis_];
    double length = (axis.max - axis.min) / segments_in_range;
    Columns starts = segments(length, seed);
    const auto count = static_cast<double>(row_count(starts));
    std::vector<Gap> gaps = gaps_over(starts, length);

    std::vector<Front> open;
    for (std::size_t n = 0; n < gaps.size(); ++n) {
      if (gaps[n].size > least_gap) open.push_back({n, gaps[n]});
    }
    std::vector<Front> smooth;
    for (int level = 0; level < most_halvings && !open.empty(); ++level) {
      length /= 2;
      Columns halves = take_rows(starts, rows_of(open));
      Columns upper = halves;
      for (double& x : upper[axis_]) x += length;
      append_rows(halves, upper);
      gaps = gaps_over(halves, length);
      std::vector<Front> sharp;
      for (std::size_t n = 0; n < open.size(); ++n) {
        const std::size_t worse = gaps[n].size > gaps[n + open.size()].size ? n : n + open.size();
        const bool is_smooth = gaps[worse].size < open[n].gap.size / 64;
        starts[axis_][open[n].row] = halves[axis_][worse] + (is_smooth ? length / 2 : 0);
        (is_smooth ? smooth : sharp).push_back(open[n]);
      }
      open = std::move(sharp);
    }
    const Column unmet =
        solution(equation_, {unmet_share(sizes)}, take_rows(starts, rows_of(smooth)))[0];
    for (std::size_t n = 0; n < smooth.size(); ++n)
      smooth[n].gap.size *= std::isfinite(unmet[n]) ? unmet[n] : 0;
    open.append_range(smooth);
    // A segment may pass over a thin gap or layer, in which the network is free.
    std::erase_if(open, [&](const Front& front) { return !is_inside(starts, front.row); });

    // A front across the domain is met by many segments, and a singular corner by one or two.
    if (open.size() <= corner_segments) return {};
    std::ranges::sort(open, std::greater(), [](const Front& front) { return front.gap.size; });
    double relative = 0;
    for (const Front& front : std::span(open).subspan(corner_segments))
      relative += front.gap.size / count;
    const Front& worst = open[corner_segments];
    const auto& [field, order, usual] = changes_[worst.gap.change];
    return {
        relative,
        fmt::format(
            R"({} has a {} at {}, where no point sees that the equation fails. )"
            R"(Causes are an activation that is not smooth, "auto": false in large units, and a source that changes suddenly.)",
            field, order == 0 ? "jump" : "kink", problem_.domain.describe(starts, worst.row))};
  }

 private:
  static constexpr double segments_in_range = 256, least_gap = 1e-3;
  static constexpr int most_halvings = 30;
  static constexpr std::size_t corner_segments = 2;

  /// One derivative of a field. `exprs_` holds it, and the next.
  struct Change {
    std::string field;
    std::size_t order;
    double usual = 0;  ///< Over a whole segment
  };

  /// The largest change that the next derivative does not account for, against its usual size.
  struct Gap {
    double size = 0;
    std::size_t change = 0;
  };

  struct Front {
    std::size_t row;
    Gap gap;
  };

  static std::vector<std::size_t> rows_of(const std::vector<Front>& fronts) {
    return {std::from_range, fronts | std::views::transform(&Front::row)};
  }

  bool is_inside(const Columns& points, std::size_t row) const {
    const Domain& domain = problem_.domain;
    return domain.holds(points, row) &&
           domain.region_at(domain.position(points, row)) == equation_.locus.region;
  }

  /// The starts of segments that end in the same region.
  Columns segments(double length, std::uint64_t seed) const {
    const Columns starts = problem_.points_of(equation_, spread_points, random_unit_points(seed));
    Columns ends = starts;
    std::vector<std::size_t> kept;
    for (std::size_t n = 0; n < row_count(ends); ++n) {
      ends[axis_][n] += length;
      if (is_inside(ends, n)) kept.push_back(n);
    }
    return take_rows(starts, kept);
  }

  /// By Simpson's rule. The first call measures the usual changes.
  std::vector<Gap> gaps_over(const Columns& starts, double length) {
    const std::size_t count = row_count(starts);
    Columns points = starts;
    for (const double step : {length / 2, length}) {
      Columns moved = starts;
      for (double& x : moved[axis_]) x += step;
      append_rows(points, moved);
    }
    const Columns values = networks_(equation_, exprs_, points);
    std::vector<Gap> gaps(count);
    for (std::size_t c = 0; c < changes_.size(); ++c) {
      const Column& value = values[2 * c];
      const Column& slope = values[2 * c + 1];
      double& usual = changes_[c].usual;
      if (usual == 0) {
        // No less than if the next lower derivative changed as much over the whole range.
        usual = changes_[c].order > 0 ? changes_[c - 1].usual / (segments_in_range * length)
                                      : 1e-9 * (1 + mean_distance(value));
        for (std::size_t n = 0; n < count; ++n)
          usual += std::abs(value[2 * count + n] - value[n]) / static_cast<double>(count);
      }
      for (std::size_t n = 0; n < count; ++n) {
        const double integral =
            length / 6 * (slope[n] + 4 * slope[count + n] + slope[2 * count + n]);
        const double size = std::abs(value[2 * count + n] - value[n] - integral) / usual;
        if (size > gaps[n].size) gaps[n] = {size, c};
      }
    }
    return gaps;
  }

  /// The residuals at a point, against the terms that should cancel in them there.
  Expr unmet_share(std::span<const double> sizes) const {
    Expr residual = problem_.graph->constant(0);
    Expr terms = residual;
    for (std::size_t r = 0; r < sizes.size(); ++r) {
      const Value value = equation_.residuals[r].value;
      residual = residual + 1 / sizes[r] * modulus(value);
      for (const Expr leaf : symbols_in(Exprs{value.re, value.im}, SymbolKind::field)) {
        const Value effect = value.map([&](Expr part) { return differentiate(part, leaf) * leaf; });
        if (!leaf->symbol.derivative.empty()) terms = terms + 1 / sizes[r] * modulus(effect);
      }
    }
    return residual / (residual + terms);
  }

  const Problem& problem_;
  const Term& equation_;
  std::size_t axis_;
  const Trial& networks_;
  std::vector<Change> changes_;
  Exprs exprs_;
};

}  // namespace

BlindSpot worst_blind_spot(const Problem& problem, const Scales& scales, const Handover& solution,
                           std::uint64_t seed) {
  const Trial fields = solution.trial();
  const Trial networks = solution.approximation.trial(solution.parameters, Ansatz::left_out);
  // With no floor under the amplitudes: the scales know nothing of what a missed feature does.
  const ResidualScales sizes = residual_scales(problem, {problem, scales, fields, 0});
  BlindSpot worst;
  const auto note = [&](BlindSpot found) {
    if (found.relative > worst.relative) worst = std::move(found);
  };
  for (std::size_t t = 0; t < problem.terms.size(); ++t) {
    const Term& term = problem.terms[t];
    note(unresolved_feature(problem, term, sizes[t], fields, seed));
    for (std::size_t k = 0; term.role == Role::equation && k < problem.coordinates().size(); ++k)
      note(FrontSearch(problem, term, k, networks).run(sizes[t], fields, seed));
  }
  return worst;
}

}  // namespace scvhost
