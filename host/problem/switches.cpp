#include "host/problem/switches.hpp"

#include <algorithm>
#include <cmath>

namespace scvhost {
namespace {

constexpr std::size_t most_switches = 1000, most_stretches = 100'000;

/// What must change its sign for this node to switch, if it is one that does.
std::optional<Expr> switching_part(Expr node) {
  switch (node->op) {
    case Op::less:
    case Op::less_equal:
    case Op::min:
    case Op::max: return node->args[0] - node->args[1];
    case Op::abs:
    case Op::sign: return node->args[0];
    default: return std::nullopt;
  }
}

void add_roots(const IntervalFormula& formula, Interval range, std::vector<double>& roots) {
  const auto over = [&](Interval stretch) { return formula({&stretch, 1}); };
  const auto sign_at = [&](double x) { return compute(Op::sign, over({x, x}).min); };
  Intervals open{range};
  for (std::size_t n = 0; n < most_stretches && !open.empty(); ++n) {
    const Interval stretch = open.back();
    open.pop_back();
    const Interval bounds = over(stretch);
    if (!bounds.meets({0, 0}) || bounds.width() == 0) continue;
    const double middle = stretch.middle();
    if (stretch.width() > 1e-15 * range.width() && stretch.min < middle && middle < stretch.max) {
      open.insert(open.end(), {{stretch.min, middle}, {middle, stretch.max}});
    } else if (sign_at(stretch.min) != sign_at(stretch.max)) {
      roots.push_back(middle);
    }
  }
}

}  // namespace

std::vector<double> switches_along(const Problem& problem, const Term& term, std::size_t axis) {
  const Expr x = problem.coordinates()[axis];
  const auto& [name, min, max] = problem.domain.coordinates[axis];
  Exprs formulas = real_parts(term);
  if (term.locus.where) formulas.push_back(*term.locus.where);
  std::vector<double> roots;
  for (const Expr node : postorder(formulas)) {
    const std::optional<Expr> part = switching_part(node);
    if (!part) continue;
    Exprs symbols = postorder({&*part, 1});
    std::erase_if(symbols, [](Expr each) { return each->op != Op::symbol; });
    if (symbols == Exprs{x}) add_roots(IntervalFormula({&x, 1}, *part), {min, max}, roots);
    if (roots.size() > 4 * most_switches) return {};
  }
  const double rounding = 1e-12 * (max - min);
  std::erase_if(roots, [&](double root) { return std::min(root - min, max - root) < rounding; });
  std::ranges::sort(roots);
  const auto is_same = [&](double a, double b) { return std::abs(b - a) < rounding; };
  roots.erase(std::ranges::unique(roots, is_same).begin(), roots.end());
  if (roots.size() > most_switches) return {};
  return roots;
}

}  // namespace scvhost
