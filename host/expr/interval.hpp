// Interval arithmetic: bounds on all the values that a formula takes in a box.
//
// The bounds may be too wide, since x - x is not known to be zero, and they tighten as the box
// shrinks. Rounding is ignored. A plugin's function has no bounds, and is only sampled.
#pragma once

#include <algorithm>

#include "host/expr/graph.hpp"

namespace scvhost {

struct Interval {
  double min, max;

  double width() const { return max - min; }
  double middle() const { return (min + max) / 2; }
  bool meets(Interval other) const { return min <= other.max && other.min <= max; }
};

inline Interval hull(Interval a, Interval b) {
  return {std::min(a.min, b.min), std::max(a.max, b.max)};
}

/// A box: one interval for each axis.
using Intervals = std::vector<Interval>;

class IntervalFormula {
 public:
  /// `inputs` must cover every symbol below `formula`.
  IntervalFormula(std::span<const Expr> inputs, Expr formula);

  /// From one interval for each input. Where the formula has no value, the bounds are infinite.
  Interval operator()(std::span<const Interval> inputs) const;

  std::size_t operations() const { return steps_.size(); }

 private:
  struct Step {
    Expr node;
    std::vector<std::size_t> operands;  ///< Among the inputs, followed by the steps
  };

  std::vector<Step> steps_;
  std::size_t result_;
};

}  // namespace scvhost
