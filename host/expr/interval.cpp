#include "host/expr/interval.hpp"

#include <cmath>
#include <limits>
#include <numbers>

#include "host/expr/spline.hpp"

namespace scvhost {
namespace {

using std::numbers::pi;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr Interval everything{-infinity, infinity};

Interval spanning(std::initializer_list<double> values) {
  if (std::ranges::any_of(values, [](double value) { return std::isnan(value); }))
    return everything;
  return {std::min(values), std::max(values)};
}

bool holds_zero(Interval a) { return a.meets({0, 0}); }

/// Whether phase + n period lies in `a` for some whole n.
bool holds_phase(Interval a, double phase, double period) {
  return phase + period * std::ceil((a.min - phase) / period) <= a.max;
}

Interval truth(bool always, bool ever) { return {always ? 1.0 : 0.0, ever ? 1.0 : 0.0}; }

Interval magnitude(Interval a) { return {std::max({0.0, a.min, -a.max}), std::max(-a.min, a.max)}; }

Interval clipped(Interval a, double min, double max) {
  return {std::clamp(a.min, min, max), std::clamp(a.max, min, max)};
}

/// For an operation that is monotonic in each operand while the other is held.
Interval at_corners(Op op, Interval a, Interval b = {}) {
  const auto at = [op](double x, double y) {
    return op == Op::mul && (x == 0 || y == 0) ? 0 : compute(op, x, y);
  };
  if (arity(op) == 1) return spanning({at(a.min, 0), at(a.max, 0)});
  return spanning({at(a.min, b.min), at(a.min, b.max), at(a.max, b.min), at(a.max, b.max)});
}

Interval wave(Op op, Interval a, double crest) {
  const Interval ends = at_corners(op, a);
  return {holds_phase(a, crest + pi, 2 * pi) ? -1 : ends.min,
          holds_phase(a, crest, 2 * pi) ? 1 : ends.max};
}

Interval power(Interval a, Interval b) {
  if (b.width() != 0 || std::fmod(b.min, 1) != 0)
    return at_corners(Op::pow, clipped(a, 0, infinity), b);
  if (std::fmod(b.min, 2) == 0) return at_corners(Op::pow, magnitude(a), b);
  return b.min < 0 && holds_zero(a) ? everything : at_corners(Op::pow, a, b);
}

Interval enclose(Op op, Interval a, Interval b, Interval c) {
  switch (op) {
    case Op::div: return holds_zero(b) ? everything : at_corners(op, a, b);
    case Op::pow: return power(a, b);
    case Op::atan2: return holds_zero(a) && b.min <= 0 ? Interval{-pi, pi} : at_corners(op, a, b);
    case Op::hypot: return at_corners(op, magnitude(a), magnitude(b));
    case Op::equal: return truth(a.width() + b.width() == 0 && a.min == b.min, a.meets(b));
    case Op::sqrt:
    case Op::log: return at_corners(op, clipped(a, 0, infinity));
    case Op::asin:
    case Op::acos: return at_corners(op, clipped(a, -1, 1));
    case Op::sin: return wave(op, a, pi / 2);
    case Op::cos: return wave(op, a, 0);
    case Op::tan: return holds_phase(a, pi / 2, pi) ? everything : at_corners(op, a);
    case Op::cosh:
    case Op::sech:
    case Op::abs: return at_corners(op, magnitude(a));
    case Op::where:
      if (!holds_zero(a)) return b;
      return a.width() == 0 ? c : hull(b, c);
    default: return at_corners(op, a, b);
  }
}

/// The values of a table at its knots within `box`, along `axis` and the later ones.
void include_knots(const Grid& grid, const Intervals& box, std::size_t axis, std::size_t position,
                   Interval& bounds) {
  if (axis == box.size()) {
    bounds = hull(bounds, {grid.values[position], grid.values[position]});
    return;
  }
  const Column& knots = grid.knots[axis];
  for (auto knot = std::ranges::lower_bound(knots, box[axis].min);
       knot != knots.end() && *knot <= box[axis].max; ++knot) {
    include_knots(grid, box, axis + 1, position * knots.size() + (knot - knots.begin()), bounds);
  }
}

Interval enclose_call(Expr call, const Intervals& box) {
  Columns points;
  for (const Interval side : box) points.push_back({side.min, side.middle(), side.max});
  const Callable& callable = *call->callable;
  const Derivative& derivative = call->symbol.derivative;
  const Column values = (callable.continued ? *callable.continued : callable)(derivative, points);
  Interval bounds = spanning({values[0], values[1], values[2]});
  if (callable.grid && derivative.empty()) include_knots(*callable.grid, box, 0, 0, bounds);
  return bounds;
}

}  // namespace

IntervalFormula::IntervalFormula(std::span<const Expr> inputs, Expr formula) {
  std::map<Expr, std::size_t> positions;
  for (std::size_t k = 0; k < inputs.size(); ++k) positions[inputs[k]] = k;
  for (const Expr node : postorder({&formula, 1})) {
    if (node->op == Op::symbol) continue;
    positions[node] = inputs.size() + steps_.size();
    Step& step = steps_.emplace_back(node);
    for (const Expr arg : node->args) step.operands.push_back(positions.at(arg));
  }
  result_ = positions.at(formula);
}

Interval IntervalFormula::operator()(std::span<const Interval> inputs) const {
  Intervals values;
  values.reserve(inputs.size() + steps_.size());
  values.append_range(inputs);
  for (const auto& [node, operands] : steps_) {
    if (node->op == Op::constant) {
      values.push_back(spanning({node->value}));
    } else if (node->op == Op::call) {
      Intervals box;
      for (const std::size_t operand : operands) box.push_back(values[operand]);
      values.push_back(enclose_call(node, box));
    } else if (node->op == Op::mul && operands[0] == operands[1]) {
      values.push_back(power(values[operands[0]], {2, 2}));
    } else {
      values.push_back(enclose(node->op, values[operands.front()],
                               values[operands[operands.size() / 2]], values[operands.back()]));
    }
  }
  return values[result_];
}

}  // namespace scvhost
