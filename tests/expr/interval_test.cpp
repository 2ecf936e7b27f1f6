#include "host/expr/interval.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <random>

namespace scvhost {
namespace {

TEST_CASE("the bounds of each operation hold all of its values, and close in on a point") {
  std::mt19937 random(1);
  const auto uniform = [&](double min, double max) {
    return std::uniform_real_distribution(min, max)(random);
  };
  Graph graph;
  const Exprs inputs{graph.local(0), graph.local(1), graph.local(2)};
  for (int code = std::to_underlying(Op::add); code <= std::to_underlying(Op::where); ++code) {
    const auto op = static_cast<Op>(code);
    if (op == Op::copy) continue;
    INFO(name_of(op));
    const IntervalFormula formula(inputs, apply(op, {inputs.data(), inputs.data() + arity(op)}));
    int escapes = 0;
    for (int trial = 0; trial < 2000; ++trial) {
      Intervals box;
      Intervals point;
      for (int k = 0; k < 3; ++k) {
        // Whole numbers too, for powers, comparisons and choices.
        const bool is_whole = random() % 4 == 0;
        const double min = is_whole ? std::round(uniform(-3, 3)) : uniform(-4, 4);
        box.push_back({min, is_whole ? min : min + std::exp(uniform(-4, 2))});
        const double x = uniform(box[k].min, box[k].max);
        point.push_back({x, x});
      }
      const double value = compute(op, point[0].min, point[1].min, point[2].min);
      if (!std::isfinite(value)) continue;
      escapes += formula(box).meets({value, value}) ? 0 : 1;
      const bool is_on_cut = op == Op::atan2 && point[0].min == 0;
      escapes += formula(point).width() == 0 || is_on_cut ? 0 : 1;
    }
    CHECK(escapes == 0);
  }
}

}  // namespace
}  // namespace scvhost
