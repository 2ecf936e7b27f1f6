#include "host/problem/pulses.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "host/problem/foci.hpp"
#include "host/problem/narrow_search.hpp"
#include "host/problem/sensitivity.hpp"
#include "host/problem/switches.hpp"

namespace scvhost {
namespace {

/// Pulses that together add less than this to the relative residuals get no windows.
constexpr double negligible_effect = 1e-4;

/// How much a made-up solution's residuals differ between a feature and the time beside it.
double effect_of(const Problem& problem, std::size_t feature, const ResidualScales& sizes,
                 const Trial& made_up) {
  constexpr std::size_t count = 64;
  const std::size_t time = *problem.domain.time;
  const Axis& axis = problem.domain.coordinates[time];
  const Interval times = problem.features[feature].box[time];
  const double step = times.width() / 100;
  const double beside = times.min - step > axis.min ? times.min - step : times.max + step;
  double effect = 0;
  for (const auto& [term, of_term] : std::views::zip(problem.terms, sizes)) {
    const auto core = std::ranges::find(term.foci, feature, &Focus::feature);
    if (core == term.foci.end()) continue;
    const auto [during, share] = points_in(problem, term, *core, count, random_unit_points(5));
    const std::size_t rows = row_count(during);
    Columns points = during;
    std::ranges::fill(points[time], beside);
    append_rows(points, during);
    const Column values = weighed_residuals(term, of_term, made_up, points, rows);
    for (std::size_t n = 0; n < rows; ++n) effect += share * std::abs(values[rows + n] - values[n]);
  }
  return effect;
}

}  // namespace

Pulses find_pulses(const Problem& problem, const Scales& scales) {
  const std::size_t time = *problem.domain.time;
  const double duration =
      problem.domain.coordinates[time].max - problem.domain.coordinates[time].min;
  Intervals strong;
  Intervals weak;
  if (!problem.features.empty()) {
    const ResidualScales sizes = residual_scales(problem, {problem, scales});
    const Trial made_up = made_up_solution(problem, scales);
    for (const auto& [k, feature] : std::views::enumerate(problem.features)) {
      const Interval times = feature.box[time];
      if (times.width() == 0 || times.width() > 2 * narrow_share * duration) continue;
      const bool is_weak = feature.is_sample || effect_of(problem, k, sizes, made_up) <
                                                    negligible_effect / problem.features.size();
      (is_weak ? weak : strong).push_back(times);
    }
  }
  if (strong.empty() && !problem.domain.space.empty()) return {};

  std::ranges::sort(strong, {}, &Interval::min);
  Intervals merged;
  for (const Interval pulse : strong) {
    if (merged.empty() || !merged.back().meets(pulse)) merged.push_back(pulse);
    merged.back() = hull(merged.back(), pulse);
  }
  Pulses found;
  if (!merged.empty()) found.first = merged.front();
  const auto near = [](double edge, Interval pulse) {
    return Interval{edge - pulse.width() / 10, edge + pulse.width() / 10};
  };
  const auto add = [&](double edge, Interval taken) {
    if (std::ranges::none_of(found.edges,
                             [&](double other) { return taken.meets({other, other}); }))
      found.edges.push_back(edge);
  };
  for (const Term& term : problem.terms) {
    for (const double edge : switches_along(problem, term, time)) {
      if (std::ranges::none_of(weak,
                               [&](Interval pulse) { return pulse.meets(near(edge, pulse)); }))
        add(edge, {edge - 1e-12 * duration, edge + 1e-12 * duration});
    }
  }
  // A switch is exact, so it stands for the edge of a pulse that it is near.
  for (const Interval pulse : merged) {
    for (const double edge : {pulse.min, pulse.max}) add(edge, near(edge, pulse));
  }
  std::ranges::sort(found.edges);
  return found;
}

}  // namespace scvhost
