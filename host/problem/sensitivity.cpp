#include "host/problem/sensitivity.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "host/expr/calculus.hpp"
#include "host/expr/tape.hpp"

namespace scvhost {
namespace {

template <typename Function>
double finite_mean(const Column& values, const Function& function) {
  double sum = 0;
  double count = 0;
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    sum += function(value);
    ++count;
  }
  return count > 0 ? sum / count : 0;
}

}  // namespace

double mean_of(const Column& values) { return finite_mean(values, std::identity()); }

double mean_distance(const Column& values, double from) {
  return finite_mean(values, [&](double value) { return std::abs(value - from); });
}

Columns scaling_points(const Problem& problem, const Term& term) {
  constexpr std::size_t count = 768;
  if (term.role != Role::data) return problem.points_of(term, count, random_unit_points(3));
  return take_rows(term.given, spread_evenly(row_count(term.given), count));
}

Trial made_up_solution(const Problem& problem, const Scales& scales) {
  const std::shared_ptr<Graph> graph = empty_like(*problem.graph);
  const Exprs coordinates = copy_into(*graph, problem.coordinates());
  Exprs values(problem.components);
  for (const Field& field : problem.fields) {
    for (const Expr part : field.parts()) {
      Expr phase = graph->constant(0.7 + 1.9 * static_cast<double>(part->symbol.index));
      for (const std::size_t k : field.arguments) {
        phase =
            phase + scales.wavenumbers[k] * (coordinates[k] - problem.domain.coordinates[k].min);
      }
      const auto [offset, size] = scales.components[part->symbol.index];
      values[part->symbol.index] = offset + size * apply(Op::sin, {phase});
    }
  }
  Exprs guesses;
  for (const UnknownConstant& constant : problem.constants)
    guesses.push_back(graph->constant(constant.guess));
  return [=, &problem](const Term& term, Exprs exprs, const Columns& points) {
    for (Expr& expr : exprs) {
      expr =
          substitute_fields(copy_into(*graph, problem.through_ansatz(expr)), coordinates, values);
      expr = substitute(expr, SymbolKind::unknown, guesses);
    }
    return evaluate(copy_into(*graph, problem.symbols_of(term)), exprs, points);
  };
}

Sensitivity::Sensitivity(const Problem& problem, const Scales& scales, Trial trial, double floor)
    : problem_(problem), scales_(scales), trial_(std::move(trial)), floor_(floor) {}

Sensitivity::Sensitivity(const Problem& problem, const Scales& scales)
    : problem_(problem), scales_(scales), trial_(made_up_solution(problem, scales)) {}

const Columns& Sensitivity::points(const Term& term) {
  if (!points_.contains(&term)) points_[&term] = scaling_points(problem_, term);
  return points_[&term];
}

Columns Sensitivity::inside(const Field& field, const Exprs& exprs) {
  const auto term = std::ranges::find_if(problem_.terms, [&](const Term& each) {
    return each.role == Role::equation &&
           field.region.value_or(each.locus.region) == each.locus.region;
  });
  return term == problem_.terms.end() ? Columns(exprs.size()) : trial_(*term, exprs, points(*term));
}

/// Of the whole field, so both parts of a complex one have the same. A derivative counts as no
/// less than that of a function which varies as much over the whole domain.
double Sensitivity::amplitude(const Field& field, Expr leaf) {
  const Derivative& derivative = leaf->symbol.derivative;
  const std::size_t first = field.value.re->symbol.index;
  if (const auto known = amplitudes_.find({first, derivative}); known != amplitudes_.end())
    return known->second;
  if (!floor_) {
    double nominal = scales_.components[first].size * 2 / std::numbers::pi;  // The mean of |sin|
    for (const std::size_t k : derivative) nominal *= scales_.wavenumbers[k];
    return nominal;
  }
  Exprs parts = field.parts();
  for (Expr& part : parts) part = differentiate(part, problem_.coordinates(), derivative);
  double measured = 0;
  for (const Column& values : inside(field, parts)) {
    measured = std::max(measured, mean_distance(values, derivative.empty() ? mean_of(values) : 0));
  }
  double least = derivative.empty() ? *floor_ * scales_.components[first].size
                                    : amplitude(field, field.value.re);
  for (const std::size_t k : derivative) {
    least *= 2 / (problem_.domain.coordinates[k].max - problem_.domain.coordinates[k].min);
  }
  return amplitudes_[{first, derivative}] = std::max(measured, least);
}

std::vector<Response> Sensitivity::responses(const Term& term, const Residual& residual) {
  const auto [re, im] = residual.value;
  const Exprs leaves = symbols_in(Exprs{re, im}, SymbolKind::field);
  Exprs slopes;
  for (const Expr leaf : leaves) {
    slopes.push_back(differentiate(re, leaf));
    slopes.push_back(modulus({slopes.back(), differentiate(im, leaf)}));
  }
  const Columns values = trial_(term, slopes, points(term));
  std::vector<Response> found;
  for (std::size_t k = 0; k < leaves.size(); ++k) {
    const std::size_t field = problem_.field_of(leaves[k]);
    found.push_back({field, leaves[k], mean_distance(values[2 * k + 1]), mean_of(values[2 * k]),
                     amplitude(problem_.fields[field], leaves[k])});
  }
  return found;
}

double total_effect(const std::vector<Response>& responses,
                    const std::function<bool(const Response&)>& counts) {
  double total = 0;
  for (const Response& response : responses) {
    if (!counts || counts(response)) total = std::hypot(total, response.effect());
  }
  return total;
}

ResidualScales residual_scales(const Problem& problem, Sensitivity sensitivity) {
  ResidualScales all;
  for (const Term& term : problem.terms) {
    std::vector<double>& of_term = all.emplace_back();
    for (const Residual& residual : term.residuals) {
      const double effect = total_effect(sensitivity.responses(term, residual));
      of_term.push_back(effect > 0 && std::isfinite(effect) ? effect : 1);
    }
  }
  return all;
}

}  // namespace scvhost
