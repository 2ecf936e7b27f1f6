#include "host/engine/blends.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "host/expr/calculus.hpp"
#include "host/expr/simplify.hpp"

namespace scvhost {
namespace {

/// The slopes of the residuals by one derivative of a network's outputs, as [residual, output].
using Slopes = std::map<std::pair<std::size_t, std::size_t>, Multiple>;

/// The readings inside anything but arithmetic. Slopes do not show a jump, as of sign(u_t).
Exprs read_by_functions(const Exprs& residuals) {
  Exprs calls = postorder(residuals);
  std::erase_if(calls, [](Expr part) {
    constexpr std::array plain{Op::symbol, Op::add, Op::sub, Op::neg, Op::mul, Op::div};
    return std::ranges::count(plain, part->op) > 0;
  });
  return symbols_in(calls, SymbolKind::network);
}

/// For each derivative that may share a channel.
std::map<Derivative, Slopes> slopes_by_highest(const Exprs& residuals, const Exprs& readings,
                                               const Exprs& in_functions) {
  std::map<Derivative, Slopes> slopes;
  for (const Expr reading : readings) {
    const Derivative& own = reading->symbol.derivative;
    const auto rules_out = [&](Expr other) {
      const Derivative& theirs = other->symbol.derivative;
      return theirs == own ? std::ranges::count(in_functions, other) > 0
                           : std::ranges::includes(theirs, own);
    };
    if (own.empty() || std::ranges::any_of(readings, rules_out)) continue;
    for (std::size_t r = 0; r < residuals.size(); ++r) {
      const Expr slope = differentiate(residuals[r], reading);
      if (!slope.is(0)) slopes[own][{r, reading->symbol.output}] = as_multiple(slope);
    }
  }
  return slopes;
}

/// The number that turns `lead` into `other`, if there is one, up to the rounding of constants.
std::optional<double> ratio_of(const Slopes& other, const Slopes& lead) {
  const double ratio = other.begin()->second.factor / lead.begin()->second.factor;
  const bool holds = std::ranges::equal(other, lead, [&](const auto& a, const auto& b) {
    return a.first == b.first && a.second.of == b.second.of &&
           std::abs(a.second.factor / (ratio * b.second.factor) - 1) < 2e-15;
  });
  return holds ? std::optional(ratio) : std::nullopt;
}

/// The derivative with the largest slope leads, so that no share is over one.
Blends blends_among(std::map<Derivative, Slopes> slopes) {
  Blends blends;
  while (!slopes.empty()) {
    const auto lead = slopes.extract(std::ranges::max_element(
        slopes, {}, [](const auto& each) { return std::abs(each.second.begin()->second.factor); }));
    std::erase_if(slopes, [&](const auto& other) {
      const std::optional<double> share = ratio_of(other.second, lead.mapped());
      if (share) blends[other.first] = {lead.key(), *share};
      return share.has_value();
    });
  }
  return blends;
}

}  // namespace

std::map<Site, Blends> blend_derivatives(Exprs& residuals) {
  std::map<Site, Exprs> readings;
  for (const Expr reading : symbols_in(residuals, SymbolKind::network))
    readings[site_of(reading)].push_back(reading);
  const Exprs in_functions = read_by_functions(residuals);
  std::map<Site, Blends> blends;
  for (const auto& [site, own] : readings)
    blends[site] = blends_among(slopes_by_highest(residuals, own, in_functions));
  for (Expr& residual : residuals) {
    residual = substitute(residual, [&](Expr symbol) -> std::optional<Expr> {
      if (symbol->is(SymbolKind::network) &&
          blends[site_of(symbol)].contains(symbol->symbol.derivative))
        return symbol.graph->constant(0);
      return std::nullopt;
    });
  }
  return blends;
}

}  // namespace scvhost
