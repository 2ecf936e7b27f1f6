#include <algorithm>
#include <cmath>

#include "host/cli/reference_check.hpp"
#include "host/expr/tape.hpp"
#include "host/report/result.hpp"

namespace scvhost {
namespace {

constexpr std::size_t reference_points = 2000;

/// A residual below this share of its scale is put down to rounding.
constexpr double rounding = 1e-6;

double scale_of(const Solver::View& view, const Term& term, std::size_t residual) {
  const auto t = position_of(term.name, names_of(view.problem.terms));
  return term.residuals[residual].scale.value_or(t ? view.residual_scales[*t][residual] : 1);
}

/// A formula may be in pieces, so on an interface each field is read just inside its own region.
Expr with_reference(Expr expr, const Term& term, const Solver& solver) {
  constexpr double step = 1e-10;
  const Problem& problem = solver.problem();
  const Domain& domain = problem.domain;
  const Exprs point = problem.symbols_of(term);
  return substitute(expr, [&](Expr leaf) {
    const Expr known = through_reference(leaf, solver.reference(), problem);
    if (!term.locus.beyond || !leaf->is(SymbolKind::field)) return known;
    const double side = problem.fields[problem.field_of(leaf)].region == term.locus.beyond ? 1 : -1;
    Exprs moved = problem.coordinates();
    for (std::size_t k = 0; k < domain.space.size(); ++k) {
      const Axis& axis = domain.coordinates[domain.space[k]];
      Expr& x = moved[domain.space[k]];
      x = x + side * step * (axis.max - axis.min) * point[moved.size() + k];
    }
    return substitute(known, SymbolKind::coordinate, moved);
  });
}

/// The root mean square, the largest value, and what to make of them.
Names reference_cells(const Solver& solver, const Term& term, std::size_t residual) {
  const Problem& problem = solver.problem();
  const Expr size = modulus(term.residuals[residual].value.map(
      [&](Expr part) { return with_reference(part, term, solver); }));
  if (mentions(size, {SymbolKind::field, SymbolKind::unknown}))
    return {"", "", "needs more than the reference's formulas"};

  const Columns points = problem.points_of(term, reference_points, random_unit_points(3));
  const Column sizes = evaluate(problem.symbols_of(term), Exprs{size}, points)[0];
  double squares = 0;
  std::size_t worst = 0;
  for (std::size_t n = 0; n < sizes.size(); ++n) {
    squares += sizes[n] * sizes[n];
    if (std::isnan(sizes[n]) || sizes[n] > sizes[worst]) worst = n;
  }
  const double typical = std::sqrt(squares / static_cast<double>(sizes.size()));
  return {fmt::format("{:.2e}", typical), fmt::format("{:.2e}", sizes[worst]),
          typical <= rounding * scale_of(solver.view(), term, residual)
              ? "met"
              : "NOT MET, least of all at " + problem.domain.describe(points, worst)};
}

}  // namespace

std::string reference_in_each_term(const Solver& solver) {
  if (solver.reference().formulas.empty()) return "";
  std::vector<Names> rows{{"term", "residual", "rms", "max", ""}};
  for (const Term& term : solver.problem().terms) {
    for (std::size_t r = 0; r < term.residuals.size(); ++r) {
      rows.push_back({term.name, term.residuals[r].name});
      std::ranges::move(reference_cells(solver, term, r), std::back_inserter(rows.back()));
    }
  }
  return "\nThe reference in each term\n" + aligned(rows);
}

}  // namespace scvhost
