#include "host/problem/wavenumbers.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "host/expr/calculus.hpp"
#include "host/expr/tape.hpp"
#include "host/problem/narrow_search.hpp"
#include "host/problem/sensitivity.hpp"

namespace scvhost {
namespace {

/// How fast the known functions in a term vary along its patches.
void raise_wavenumbers(const Problem& problem, const Term& term, std::vector<double>& wavenumbers) {
  const Domain& domain = problem.domain;
  Exprs known = parts_free_of(real_parts(term), {SymbolKind::field, SymbolKind::unknown});
  std::erase_if(known, [](Expr part) {
    return mentions(part, {SymbolKind::observed}) || part->op == Op::symbol;
  });
  for (const Patch& patch : known.empty() ? std::vector<Patch>() : term.locus.patches) {
    Term piece = term;
    piece.locus.patches = {patch};
    const Columns points = scaling_points(problem, piece);
    for (std::size_t k = 0; k < domain.coordinates.size(); ++k) {
      const auto axis = std::ranges::find(domain.space, k) - domain.space.begin();
      const bool crosses = axis < std::ssize(domain.space) &&
                           mean_distance(points[domain.coordinates.size() + axis]) > 0;
      if (crosses || patch.fixed.contains(k)) continue;
      for (const Expr part : known) {
        const Columns values =
            evaluate(problem.symbols_of(term),
                     Exprs{part, differentiate(part, problem.coordinates()[k])}, points);
        const double variation = mean_distance(values[0], mean_of(values[0]));
        if (variation <= 1e-6 * mean_distance(values[0])) continue;
        // The tail of a narrow feature is steep, and says nothing of the rest of the solution.
        const auto varied = std::ranges::count_if(
            values[0],
            [&, mean = mean_of(values[0])](double v) { return std::abs(v - mean) > variation; });
        if (!problem.features.empty() && varied < narrow_share * std::ssize(values[0])) continue;
        wavenumbers[k] = std::max(wavenumbers[k], mean_distance(values[1]) / variation);
      }
    }
  }
}

std::ptrdiff_t order_in_time(const Problem& problem, const Response& response) {
  const auto time = problem.domain.time;
  return time ? std::ranges::count(response.leaf->symbol.derivative, *time) : 0;
}

/// The wavenumbers of the standing waves that a steady equation has, as u_xx + k² u does.
std::vector<double> natural_wavenumbers(const Problem& problem,
                                        const std::vector<Response>& responses) {
  std::vector<double> wavenumbers(problem.domain.coordinates.size());
  const auto value_of = [&](const Response& response) {
    return std::ranges::find_if(responses, [&](const Response& each) {
      return each.leaf->symbol.derivative.empty() &&
             each.leaf->symbol.index == response.leaf->symbol.index;
    });
  };
  const bool is_steady = std::ranges::all_of(
      responses, [&](const Response& each) { return order_in_time(problem, each) == 0; });
  for (const Response& response : responses) {
    const Derivative& derivative = response.leaf->symbol.derivative;
    if (derivative.empty() || derivative.front() != derivative.back() || !(response.effect() > 0))
      continue;
    double& wavenumber = wavenumbers[derivative.front()];
    if (is_steady && derivative.size() == 2 && value_of(response) != responses.end()) {
      wavenumber =
          std::max(wavenumber, std::sqrt(std::max(0.0, value_of(response)->lean / response.lean)));
    }
  }
  return wavenumbers;
}

/// The factor by which the time derivatives would have to be faster to match the other terms.
double pace(const Problem& problem, const std::vector<Response>& responses) {
  const double rest = total_effect(
      responses, [&](const Response& each) { return order_in_time(problem, each) == 0; });
  double least = std::numeric_limits<double>::infinity();
  for (const Response& response : responses) {
    const auto order = static_cast<double>(order_in_time(problem, response));
    if (order == 0 || !(response.effect() > 0)) continue;
    least = std::min(least, std::pow(rest / response.effect(), 1 / order));
  }
  return std::isfinite(least) ? least : 0;
}

template <typename Use>
void for_each_equation(const Problem& problem, const Scales& scales, const Use& use) {
  Sensitivity sensitivity(problem, scales);
  for (const Term& term : problem.terms) {
    if (term.role != Role::equation) continue;
    for (const Residual& residual : term.residuals) use(sensitivity.responses(term, residual));
  }
}

}  // namespace

void raise_to_known_functions(const Problem& problem, Scales& scales) {
  for (const Term& term : problem.terms) raise_wavenumbers(problem, term, scales.wavenumbers);
}

void raise_to_standing_waves(const Problem& problem, Scales& scales) {
  for_each_equation(problem, Scales(scales), [&](const std::vector<Response>& responses) {
    const std::vector<double> natural = natural_wavenumbers(problem, responses);
    std::ranges::transform(natural, scales.wavenumbers, scales.wavenumbers.begin(),
                           std::ranges::max);
  });
}

double pace_in_time(const Problem& problem, const Scales& scales) {
  double faster = 1;
  for_each_equation(problem, scales, [&](const auto& responses) {
    faster = std::max(faster, pace(problem, responses));
  });
  return faster;
}

}  // namespace scvhost
