#include "host/problem/problem.hpp"

#include <algorithm>
#include <cmath>

#include "host/expr/calculus.hpp"
#include "host/expr/tape.hpp"
#include "host/plugin/functions.hpp"
#include "host/problem/features.hpp"
#include "host/problem/foci.hpp"
#include "host/problem/reading.hpp"
#include "host/problem/sensitivity.hpp"

namespace scvhost {
namespace {

void measure_gains(Problem& problem) {
  for (Field& field : problem.fields) {
    if (!field.ansatz) continue;
    const Expr slope =
        modulus(field.ansatz->map([&](Expr part) { return differentiate(part, field.value.re); }));
    if (mentions(slope, {SymbolKind::field, SymbolKind::unknown})) continue;
    const Term& inside = problem.terms.front();
    const double gain = mean_distance(
        evaluate(problem.symbols_of(inside), Exprs{slope}, scaling_points(problem, inside))[0]);
    if (gain > 0) field.gain = gain;
  }
}

}  // namespace

bool Problem::has_data() const { return std::ranges::count(terms, Role::data, &Term::role) > 0; }

std::size_t Problem::field_of(Expr leaf) const {
  const auto later =
      std::ranges::upper_bound(fields, leaf->symbol.index, {},
                               [](const Field& field) { return field.value.re->symbol.index; });
  return static_cast<std::size_t>(later - fields.begin()) - 1;
}

Expr Problem::through_ansatz(Expr expr) const {
  Exprs values(components);
  for (const Field& field : fields) {
    const Value value = field.ansatz.value_or(field.value);
    values[field.value.re->symbol.index] = value.re;
    if (!field.value.is_real()) values[field.value.im->symbol.index] = value.im;
  }
  return substitute_fields(expr, coordinates(), values);
}

Columns Problem::points_of(const Term& term, std::size_t count, const UnitPoints& source) const {
  if (term.role == Role::data) return term.given;
  return with_observed(term, draw_points(domain, term.locus, count, source));
}

Columns with_observed(const Term& term, Columns points) {
  if (term.observe) std::ranges::move(term.observe(points), std::back_inserter(points));
  return points;
}

Problem read_problem(const Entry& manifest, const Registry& registry) {
  Problem problem{std::make_shared<Graph>(), read_domain(manifest)};
  problem.graph->callables = functions_of(registry);
  read_tables(manifest["tables"], *problem.graph);
  const Instance equation = instantiate(registry, Kind::equation, manifest["equation"]);
  read_fields(manifest, equation, problem);
  read_terms(manifest, equation, registry, problem);
  read_data(manifest, problem);
  for (const Entry& output : manifest["outputs"].items()) {
    const Value value =
        output.blame([&] { return problem.regions[0].scope.lookup(output.text()); });
    if (uses_normal(value)) output.fail("this uses a normal, which exists on faces only.");
    problem.outputs.push_back(output.text());
  }
  for (const std::string& name : problem.graph->called) {
    if (!problem.graph->callables.at(name)->grid)
      problem.plugins.push_back(record_of(registry.find(Kind::function, name)));
  }
  refuse_ill_posed(manifest, problem);
  measure_gains(problem);
  problem.features = find_features(problem);
  focus_terms(problem);
  return problem;
}

Exprs real_parts(const Term& term) {
  Exprs parts;
  for (const Residual& residual : term.residuals) {
    parts.push_back(residual.value.re);
    if (!residual.value.is_real()) parts.push_back(residual.value.im);
  }
  return parts;
}

Columns weights_at(const Problem& problem, const Term& term, const Columns& points) {
  Exprs formulas;
  for (const Residual& residual : term.residuals) formulas.push_back(residual.weight);
  Columns weights = evaluate(problem.symbols_of(term), formulas, points);
  for (const Column& column : weights) {
    for (std::size_t n = 0; n < column.size(); ++n) {
      if (column[n] >= 0 && std::isfinite(column[n])) continue;
      term.block["weight"].fail("a weight must be finite and not negative, and this is {} at {}.",
                                column[n], problem.domain.describe(points, n));
    }
  }
  return weights;
}

std::optional<Pin> as_pin(Expr residual, const Exprs& coordinates) {
  const Exprs leaves = symbols_in({&residual, 1}, SymbolKind::field);
  if (leaves.size() != 1 || mentions(residual, {SymbolKind::unknown})) return std::nullopt;
  const Expr leaf = leaves.front();
  if (!leaf->symbol.derivative.empty() || leaf->args != coordinates) return std::nullopt;
  const auto factor = differentiate(residual, leaf).constant();
  if (factor.value_or(0) == 0) return std::nullopt;
  const Expr rest = substitute(residual, [&](Expr symbol) {
    return symbol == leaf ? std::optional(leaf.graph->constant(0)) : std::nullopt;
  });
  return Pin{leaf, -1 / *factor * rest};
}

}  // namespace scvhost
