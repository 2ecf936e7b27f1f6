#include "host/pinn/uncertainty.hpp"

#include <ATen/ops/cholesky_solve.h>
#include <ATen/ops/linalg_cholesky_ex.h>
#include <ATen/ops/zeros.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "host/expr/calculus.hpp"
#include "host/optimize/state.hpp"
#include "host/pinn/collocation.hpp"
#include "host/problem/sensitivity.hpp"

namespace scvhost {
namespace {

constexpr std::size_t most_parameters = 8000;

/// A constant is not determined if doubling it, with all else following, raises the relative
/// residual by less than this.
constexpr double least_effect = 3e-4;

/// The columns C e_k, as [P][constants], with the least damping that rounding allows. The
/// constants get a thousandth of it, only so that a redundant pair has an inverse at all.
at::Tensor inverse_columns(const at::Tensor& gram, std::int64_t constants) {
  const std::int64_t first = gram.size(0) - constants;
  const at::Tensor diagonal = gram.diagonal().clone();
  const at::Tensor units = at::zeros({gram.size(0), constants}, gram.options());
  units.diagonal(-first).fill_(1);
  const at::Tensor shares = units.sum(1).mul(-0.999).add(1);
  for (int power = -13; power < 0; ++power) {
    const double damping = std::pow(10, power) * diagonal.max().item<double>();
    gram.diagonal().copy_(diagonal.add(shares, damping));
    const auto [factor, fault] = at::linalg_cholesky_ex(gram.t());
    if (fault.item<int>() == 0) return at::cholesky_solve(units, factor);
  }
  return {};
}

/// A constant of the ansatz alone is rightly traded against the network.
bool is_in_a_term(const Problem& problem, std::size_t constant) {
  return std::ranges::any_of(problem.terms, [&](const Term& term) {
    return std::ranges::any_of(symbols_in(real_parts(term), SymbolKind::unknown),
                               [&](Expr unknown) { return unknown->symbol.index == constant; });
  });
}

/// The size that the user expects of a constant is its guess. A guess of zero names none, and it is
/// then the least change that would weigh as much as the other terms of some residual.
double expected_size(const Problem& problem, const Scales& fields, std::size_t constant) {
  if (const double guess = problem.constants[constant].guess; guess != 0) return std::abs(guess);
  const Expr unknown =
      problem.graph->symbol({SymbolKind::unknown, constant, problem.constants[constant].name});
  const Trial made_up = made_up_solution(problem, fields);
  const ResidualScales sizes = residual_scales(problem, {problem, fields});
  double effect = 0;
  for (const auto& [term, of_term] : std::views::zip(problem.terms, sizes)) {
    for (const auto& [residual, size] : std::views::zip(term.residuals, of_term)) {
      const Expr slope = modulus(residual.value.map(
          [&](Expr part) { return differentiate(problem.through_ansatz(part), unknown); }));
      if (slope.is(0)) continue;
      const Columns slopes = made_up(term, {slope}, scaling_points(problem, term));
      effect = std::max(effect, mean_distance(slopes[0]) / size);
    }
  }
  return effect > 0 ? 1 / effect : 0;
}

/// Σ over each observed quantity of mean(misfit²) Σ response².
double variance_from_data(const Problem& problem, const Collocation& collocation,
                          const at::Tensor& misfit, const at::Tensor& response) {
  double variance = 0;
  std::int64_t row = 0;
  for (std::size_t t = 0; t < problem.terms.size(); ++t) {
    const auto points = static_cast<std::int64_t>(row_count(collocation.points()[t]));
    for (std::size_t r = 0; r < collocation.rows_per_point(t); ++r, row += points) {
      if (problem.terms[t].role != Role::data) continue;
      const auto squares = [&](const at::Tensor& rows) {
        return rows.narrow(0, row, points).square().sum().item<double>();
      };
      const double freedom = std::max(
          1.0, static_cast<double>(points) - static_cast<double>(problem.constants.size()));
      variance += squares(misfit) / freedom * squares(response);
    }
  }
  return variance;
}

}  // namespace

std::vector<Uncertainty> uncertainties(const Problem& problem, const Settings& settings,
                                       const Handover& solution, const ResidualScales& scales,
                                       const std::vector<std::size_t>& counts) {
  const auto& [approximation, parameters] = solution;
  if (problem.constants.empty() || parameters.size() > most_parameters) return {};
  Settings on_cpu = settings;
  on_cpu.engine = {};
  Collocation collocation(problem, on_cpu, approximation, scales, counts);
  const at::Tensor x = to_tensor(parameters);
  collocation.draw(1, x);
  LeastSquares& engine = collocation.engine();
  const at::Tensor columns = inverse_columns(engine.gram(x), std::ssize(problem.constants));
  if (!columns.defined()) return {};
  const at::Tensor misfit = engine.residuals(x);

  std::vector<Uncertainty> found;
  for (std::size_t k = 0; k < problem.constants.size(); ++k) {
    const at::Tensor column = columns.select(1, static_cast<std::int64_t>(k));
    const double h = 1e-6 / column.norm().item<double>();
    const at::Tensor response =
        engine.residuals(x.add(column, h)).sub(engine.residuals(x.sub(column, h))).div(2 * h);
    const std::size_t position = approximation.layout.first_constant + k;
    const auto [value, slope] = approximation.constant_and_slope(k, parameters[position]);
    const double size = std::max(std::abs(value), expected_size(problem, approximation.scales, k));
    const double error =
        std::abs(slope) * std::sqrt(variance_from_data(problem, collocation, misfit, response));
    const double effect = size / std::abs(slope) /
                          std::sqrt(column[static_cast<std::int64_t>(position)].item<double>());
    found.push_back({error, error < size && (effect > least_effect || !is_in_a_term(problem, k))});
  }
  return found;
}

}  // namespace scvhost
