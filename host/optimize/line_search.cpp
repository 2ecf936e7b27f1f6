#include "host/optimize/line_search.hpp"

#include <ATen/ops/stack.h>

#include <algorithm>
#include <cmath>

namespace scvhost {
namespace {

constexpr double sufficient_decrease = 1e-4;
constexpr double flat_enough = 0.9;
constexpr int most_trials = 25;

/// The minimum of the cubic through two points and their slopes, kept within [least, most].
double cubic_minimum(const LinePoint& a, const LinePoint& b, double least, double most) {
  const double d1 = a.slope + b.slope - 3 * (a.loss - b.loss) / (a.length - b.length);
  const double d2 = std::copysign(std::sqrt(d1 * d1 - a.slope * b.slope), b.length - a.length);
  const double length =
      b.length - (b.length - a.length) * (b.slope + d2 - d1) / (b.slope - a.slope + 2 * d2);
  return std::isfinite(length) ? std::clamp(length, least, most) : (least + most) / 2;
}

/// Fills in `start` too, from the same reading.
LinePoint try_length(Objective& objective, const at::Tensor& x, const at::Tensor& direction,
                     double length, LinePoint& start) {
  const Evaluation& here = start.evaluation;
  Evaluation there = objective.evaluate(x.add(direction, length));
  const at::Tensor all = at::stack({here.loss, here.gradient.dot(direction), there.loss,
                                    there.gradient.dot(direction)})
                             .cpu();
  const auto* const values = all.const_data_ptr<double>();
  start.loss = values[0];
  start.slope = values[1];
  return {length, values[2], values[3], std::move(there)};
}

}  // namespace

LineSearch search_line(Objective& objective, const at::Tensor& x, const Evaluation& here,
                       const at::Tensor& direction, double first_length) {
  LinePoint start{.evaluation = here};
  LinePoint low;                  // The lowest point so far with sufficient decrease
  std::optional<LinePoint> high;  // The other end of a bracket, once there is one
  double length = first_length;
  for (int trials = 1; trials <= most_trials; ++trials) {
    LinePoint trial = try_length(objective, x, direction, length, start);
    if (!(start.slope < 0)) return {start, std::nullopt, trials};
    if (trials == 1) low = start;
    const LinePoint previous = low;
    if (trial.loss <= start.loss + sufficient_decrease * length * start.slope &&
        trial.loss < low.loss && std::isfinite(trial.slope)) {
      if (std::abs(trial.slope) <= -flat_enough * start.slope) return {start, trial, trials};
      if (trial.slope * (high ? high->length - low.length : 1) >= 0) high = low;
      low = trial;
    } else {
      high = trial;
    }
    if (high) {
      const auto [left, right] = std::minmax(low.length, high->length);
      const double margin = 0.1 * (right - left);
      length = cubic_minimum(low, *high, left + margin, right - margin);
    } else {
      length = cubic_minimum(previous, low, 2 * length, 10 * length);
    }
  }
  return {start, low.length > 0 ? std::optional(low) : std::nullopt, most_trials};
}

}  // namespace scvhost
