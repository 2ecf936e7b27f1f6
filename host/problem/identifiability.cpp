#include "host/problem/identifiability.hpp"

#include <Eigen/QR>
#include <algorithm>
#include <cmath>
#include <scv/random.hpp>

#include "host/expr/calculus.hpp"
#include "host/expr/print.hpp"
#include "host/expr/tape.hpp"
#include "host/problem/foci.hpp"

namespace scvhost {
namespace {

/// A combination of unit columns that is shorter than this is zero, but for rounding.
constexpr double rounding = 1e-10;

/// [real residual, then its derivative by each constant][point], where each field and each of its
/// derivatives is a random number of its expected size, and the constants are near their guesses.
Columns at_random_fields(const Problem& problem, const Scales& scales, const Term& term, Expr row,
                         const Exprs& constants, std::size_t count) {
  Columns points = problem.points_of(term, count, random_unit_points(4));
  for (const Focus& focus : term.foci)
    append_rows(points,
                points_in(problem, term, focus, count / term.foci.size() + 1, random_unit_points(4))
                    .points);
  std::vector<std::size_t> rows(count);  // A term at a single point has it many times
  for (std::size_t n = 0; n < count; ++n) rows[n] = n * row_count(points) / count;
  points = take_rows(points, rows);

  Exprs inputs = problem.symbols_of(term);
  scv::Random random(4, 0);
  for (const Expr constant : constants) {
    const double guess = problem.constants[constant->symbol.index].guess;
    inputs.push_back(constant);
    points.emplace_back(count, (guess == 0 ? 0.1 : guess) * (1 + 0.1 * random.uniform()));
  }
  for (const Expr leaf : symbols_in({&row, 1}, SymbolKind::field)) {
    auto [offset, size] = scales.components[leaf->symbol.index];
    for (const std::size_t k : leaf->symbol.derivative) size *= scales.wavenumbers[k];
    inputs.push_back(leaf);
    for (double& value : points.emplace_back(count))
      value = (leaf->symbol.derivative.empty() ? offset : 0) + size * (2 * random.uniform() - 1);
  }
  Exprs outputs{row};
  for (const Expr constant : constants) outputs.push_back(differentiate(row, constant));
  return evaluate(inputs, outputs, points);
}

// A change δ in the constants leaves every solution a solution if Σ δ_k ∂R/∂θ_k = α R for each
// residual R, whatever the fields. So the columns ∂R/∂θ_k, less their parts along each R, are
// searched for a dependence.
Names interchangeable_constants(const Problem& problem) {
  Exprs all_rows;
  for (const Term& term : problem.terms) all_rows.append_range(real_parts(term));
  Exprs constants = symbols_in(all_rows, SymbolKind::unknown);
  if (constants.empty()) return {};
  std::ranges::sort(constants, {}, [](Expr constant) { return constant->symbol.index; });
  const Scales scales = infer_scales(problem);
  const Eigen::Index width = std::ssize(constants);
  const Eigen::Index count = 256 + 4 * width;

  Eigen::MatrixXd changes(0, width);
  Eigen::RowVectorXd squares = Eigen::RowVectorXd::Zero(width);
  for (const Term& term : problem.terms) {
    for (const Expr row : real_parts(term)) {
      if (!mentions(row, {SymbolKind::unknown})) continue;
      const Columns values = at_random_fields(problem, scales, term, row, constants, count);
      Eigen::MatrixXd block(count, width + 1);
      for (Eigen::Index k = 0; k <= width; ++k)
        block.col(k) = Eigen::Map<const Eigen::VectorXd>(values[k].data(), count);
      for (auto point : block.rowwise()) {
        if (!point.allFinite()) point.setZero();
      }
      if (const double size = block.col(0).norm(); size > 0) block /= size;
      const auto slopes = block.rightCols(width);
      squares += slopes.colwise().squaredNorm();
      changes.conservativeResize(changes.rows() + count, width);
      changes.bottomRows(count) = slopes - block.col(0) * (block.col(0).transpose() * slopes);
    }
  }
  // A constant that no point has felt is left to the test on the solution.
  const Eigen::Index rows = changes.rows();
  changes.conservativeResizeLike(Eigen::MatrixXd::Zero(rows + width, width));
  for (Eigen::Index k = 0; k < width; ++k) {
    if (squares[k] > 0) {
      changes.col(k) /= std::sqrt(squares[k]);
    } else {
      changes(rows + k, k) = 1;
    }
  }
  Names found;
  for (Eigen::Index k = 0; k < width; ++k) {
    Eigen::MatrixXd others = changes;
    others.col(k).setZero();
    const Eigen::VectorXd own = changes.col(k);
    const bool is_theirs =
        own.norm() < rounding ||
        (own - others * others.colPivHouseholderQr().solve(own)).norm() < rounding;
    if (is_theirs) found.push_back(constants[k]->symbol.name);
  }
  return found;
}

/// `values` has one for each component. Fields that they do not suit are left as they are.
std::optional<TrivialSolution> try_solution(const Problem& problem, Exprs values) {
  Exprs rows;
  for (const Term& term : problem.terms) {
    for (const Expr part : real_parts(term)) rows.push_back(problem.through_ansatz(part));
  }
  const auto leave = [&](const Field& field) {
    for (const Expr part : field.parts()) values[part->symbol.index] = part;
  };
  for (const Field& field : problem.fields) {
    if (!field.region) leave(field);
  }
  Exprs unmet;
  for (std::size_t before = rows.size() + 1; std::exchange(before, unmet.size()) != unmet.size();) {
    unmet = rows;
    std::erase_if(unmet, [&](Expr row) {
      return substitute_fields(row, problem.coordinates(), values).is(0);
    });
    for (const Expr leaf : symbols_in(unmet, SymbolKind::field))
      leave(problem.fields[problem.field_of(leaf)]);
  }
  TrivialSolution found;
  for (const Field& field : problem.fields) {
    const Expr value = values[field.value.re->symbol.index];
    if (value == field.value.re || position_of(field.name, found.fields)) continue;
    found.fields.push_back(field.name);
    found.formulas.push_back(to_formula(value, names_of(problem.domain.coordinates)));
  }
  const Exprs held = symbols_in(unmet, SymbolKind::unknown);
  for (const Expr constant : symbols_in(rows, SymbolKind::unknown)) {
    if (!std::ranges::contains(held, constant)) found.constants.push_back(constant->symbol.name);
  }
  if (found.fields.empty() || found.constants.empty()) return std::nullopt;
  return found;
}

}  // namespace

std::optional<TrivialSolution> trivial_solution(const Problem& problem) {
  if (problem.constants.empty()) return std::nullopt;
  const Exprs zeros(problem.components, problem.graph->constant(0));
  Exprs pinned = zeros;
  for (const Term& term : problem.terms) {
    for (const Expr part : term.role == Role::condition ? real_parts(term) : Exprs()) {
      const Expr level = substitute(part, [](Expr leaf) {  // A flat field has no flux
        return leaf->symbol.derivative.empty() ? leaf : leaf.graph->constant(0);
      });
      const auto pin = as_pin(level, problem.coordinates());
      if (!pin || mentions(pin->target, {SymbolKind::normal})) continue;
      for (const Field& field : problem.fields) {
        for (const Expr twin : field.parts()) {  // In each region
          if (twin->symbol.name == pin->component->symbol.name && !field.ansatz)
            pinned[twin->symbol.index] = pin->target;
        }
      }
    }
  }
  return try_solution(problem, zeros).or_else([&] { return try_solution(problem, pinned); });
}

Names doubts_of_identifiability(const Problem& problem) {
  const Names names = interchangeable_constants(problem);
  Names doubts;
  for (const std::string& name : names) {
    doubts.push_back(fmt::format(
        "the data do not determine {}, and no others would: {}. Move {} from unknowns to define.",
        name,
        names.size() == 1 ? "it only multiplies whole residuals"
                          : listed(names) + " can change together and leave every term met",
        names.size() == 1 ? "it" : "one of them"));
  }
  return doubts;
}

}  // namespace scvhost
