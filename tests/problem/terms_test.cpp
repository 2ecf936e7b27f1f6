#include <cmath>

#include "host/expr/tape.hpp"
#include "host/problem/diagnosis.hpp"
#include "tests/problem/problems.hpp"

namespace scvhost {
namespace {

using doctest::Approx;

/// The points of a condition that has these selectors, beside one that frees every face.
Columns selected(const std::string& selectors, const std::string& manifest = square) {
  return points_of(problem_of(manifest, {fmt::format(R"(conditions=["free",
      {{"type": "dirichlet", "values": {{"u": 0}}, {}}}])",
                                                     selectors)}),
                   "dirichlet");
}

TEST_CASE("a condition holds on every face by default, and carries the outward normal") {
  const Columns points = points_of(problem_of(square), "dirichlet");
  CHECK(row_count(points) == 400);
  CHECK(share(points, [](auto p) { return p[0] == 0 && p[2] == -1 && p[3] == 0; }) == 0.25);
  CHECK(share(points, [](auto p) { return p[0] == 1 && p[2] == 1 && p[3] == 0; }) == 0.25);
  CHECK(share(points, [](auto p) { return p[1] == 0 && p[2] == 0 && p[3] == -1; }) == 0.25);
  CHECK(share(points, [](auto p) { return p[1] == 1 && p[2] == 0 && p[3] == 1; }) == 0.25);
}

TEST_CASE("on, except, where and at select points") {
  CHECK(share(selected(R"("on": "x_max")"), [](auto p) { return p[0] == 1; }) == 1);
  CHECK(share(selected(R"("on": ["x_min", "y_min"])"), [](auto p) { return p[0] * p[1] == 0; }) ==
        1);
  const Columns others = selected(R"("except": ["x_min", "y_min", "y_max"])");
  CHECK(share(others, [](auto p) { return p[0] == 1; }) == 1);

  const Columns inlet = selected(R"("on": "x_min", "where": "0.4 < y < 0.41")");
  CHECK(row_count(inlet) == 400);
  CHECK(share(inlet, [](auto p) { return p[0] == 0 && p[1] > 0.4 && p[1] < 0.41; }) == 1);

  const Columns line = selected(R"("at": {"x": "1/4"})");
  CHECK(share(line, [](auto p) { return p[0] == 0.25; }) == 1);
  CHECK(share(line, [](auto p) { return p[1] < 0.5; }) == Approx(0.5).epsilon(0.1));
  CHECK(selected(R"("at": {"x": 0, "y": 0.5})") == Columns{{0}, {0.5}, {0}, {0}});
}

TEST_CASE("time is no face of the boundary, and may have another name") {
  const Problem problem = problem_of(heat, {R"(domain={"tau": [1, 2], "x": [0, 1]})", "time=tau",
                                            "equation.residuals=d(u, tau) = laplacian(u)"});
  CHECK(share(points_of(problem, "initial"), [](auto p) { return p[0] == 1; }) == 1);
  CHECK(share(points_of(problem, "dirichlet"),
              [](auto p) { return p[0] > 1 && p[2] == 2 * p[1] - 1; }) == 1);
  CHECK(formula_of(problem, problem.terms[0].residuals[0].value.re) == "u_tau - u_xx");
}

TEST_CASE("a hole is left out of the interior, and its normals point into it") {
  const Problem problem = problem_of(
      square,
      {R"(geometry={"op": "subtract", "type": "ball", "name": "hole", "center": [0.5, 0.5], "radius": 0.25})",
       R"(conditions=["free", {"type": "neumann", "on": "hole", "values": {"u": 0}}])"});
  CHECK(share(points_of(problem, "equation"),
              [](auto p) { return std::hypot(p[0] - 0.5, p[1] - 0.5) > 0.25; }) == 1);
  CHECK(share(points_of(problem, "neumann"), [](auto p) {
          return std::hypot(p[0] + 0.25 * p[2] - 0.5, p[1] + 0.25 * p[3] - 0.5) < 1e-12;
        }) == 1);
}

TEST_CASE("periodic faces leave the boundary") {
  for (const bool exact : {true, false}) {
    const Problem problem = problem_of(square, {fmt::format(R"(conditions=[
        {{"type": "dirichlet", "values": {{"u": 0}}}},
        {{"type": "periodic", "along": "x", "exact": {}}}])",
                                                            exact)});
    CHECK(share(points_of(problem, "dirichlet"), [](auto p) { return p[3] != 0; }) == 1);
    CHECK(problem.periodic[0] == exact);
    CHECK(problem.terms.size() == (exact ? 2 : 3));
    if (exact) continue;
    const Term& term = term_of(problem, "periodic");
    CHECK(names_of(term.residuals) == Names{"u", "u_x"});
    CHECK(formula_of(problem, term.residuals[1].value.re) == "u_x(x = 1) - u_x");
  }
}

TEST_CASE("a parameter ranges in every term, and is not space") {
  const Problem problem = problem_of(square, {R"(parameters={"k": [2, 3]})", "equation.source=k"});
  CHECK(problem.domain.geometry.faces().size() == 4);
  CHECK(share(points_of(problem, "dirichlet"), [](auto p) { return std::abs(p[2] - 2.5) < 0.5; }) ==
        1);
  CHECK(formula_of(problem, problem.terms[0].residuals[0].value.re) == "-(u_xx + u_yy) - k");
}

TEST_CASE("each region has its own fields, definitions and points") {
  const Problem problem = problem_of(layers);
  CHECK(share(points_of(problem, "equation in top"), [](auto p) { return p[1] > 0.75; }) == 1);
  CHECK(share(points_of(problem, "dirichlet in rest"), [](auto p) { return p[1] < 0.75; }) == 1);
  CHECK(share(points_of(problem, "interface in top and rest"),
              [](auto p) { return p[1] == 0.75 && p[3] == -1; }) == 1);
  const auto equation = [&](const char* name) {
    return formula_of(problem, term_of(problem, name).residuals[0].value.re);
  };
  CHECK(equation("equation in top").find('5') != std::string::npos);
  CHECK(equation("equation in rest").find('5') == std::string::npos);
  CHECK(problem.components == 2);
}

TEST_CASE("on an interface the normal points out of the region that is named") {
  for (const auto& [region, outwards] : {std::pair("top", -1.0), {"rest", 1.0}}) {
    const Problem problem = problem_of(layers, {fmt::format("conditions.1.on={}", region),
                                                "conditions.1.continuous.0=u + k*normal(y)"});
    const Term& term = problem.terms.back();
    const Expr without_fields = substitute(term.residuals[0].value.re, SymbolKind::field,
                                           Exprs(2, problem.graph->constant(0)));
    const double own_less_other = outwards < 0 ? 5 - 1 : 1 - 5;
    CHECK(evaluate(problem.symbols_of(term), Exprs{without_fields},
                   points_of(problem, term.name, 1))[0][0] == own_less_other * outwards);
  }
}

TEST_CASE("two named regions that touch are joined by one term") {
  const Problem both = problem_of(layers, {R"(conditions.1.on=["top", "rest"])"});
  CHECK(names_of(both.terms) == names_of(problem_of(layers).terms));
}

TEST_CASE("an ansatz replaces the field and its derivatives") {
  const Problem problem = problem_of(heat, {"ansatz.u=x^2 + t*net(u)"});
  const Expr residual = problem.through_ansatz(problem.terms[0].residuals[0].value.re);
  const Expr at_values = substitute(residual, [&](Expr leaf) {
    if (!leaf->is(SymbolKind::field)) return problem.graph->constant(3);
    const std::map<Derivative, double> values{{{}, 5}, {{1}, 7}, {{0, 0}, 11}};
    return problem.graph->constant(values.at(leaf->symbol.derivative));
  });
  CHECK(at_values.constant() == (5 + 3 * 7) - (2 + 3 * 11));
}

TEST_CASE("weights, scales and points are read for a term, or for each residual") {
  const Problem problem = problem_of(
      heat, {"equation.residuals=u_tt = u_xx", "conditions.0.rates.u=0", "conditions.0.points=9",
             R"(conditions.0.weight={"u_t": "2*x"})", "conditions.0.scale=4"});
  const Term& term = term_of(problem, "initial");
  CHECK(term.count == 9);
  CHECK(term.residuals[1].scale == 4);
  CHECK(weights_at(problem, term, {{0.25}, {0}, {0}}) == Columns{{1}, {0.5}});
  CHECK(refusal_of([&] { weights_at(problem, term, {{-1}, {0}, {0}}); }) ==
        doctest::Contains("not negative, and this is -2 at x = -1"));
}

TEST_CASE("unknowns are constants with a guess inside their bounds, or fields") {
  const Problem problem = problem_of(
      square,
      {R"(unknowns={"a": 2, "b": {"min": 1, "max": 2}, "c": {"guess": 0, "min": 0}, "q": {"of": "y"}})",
       "equation.source=a + b + c + q"});
  CHECK(problem.constants[0].guess == 2);
  CHECK(problem.constants[1].guess == 1.5);
  CHECK(problem.constants[2].guess > 0);
  CHECK(problem.fields[0].name == "q");
  CHECK(problem.fields[0].arguments == std::vector<std::size_t>{1});
}

TEST_CASE("coverage gives the share of each face, and a floating field is found") {
  const Problem problem = problem_of(
      square,
      {"ansatz.u=net(u)",
       R"(conditions={"type": "neumann", "on": "x_min", "where": "y < 0.25", "values": {"u": 0}})"});
  const std::vector<FaceCoverage> faces = face_coverage(problem);
  CHECK(faces[0].share == Approx(0.25).epsilon(0.08));
  CHECK(faces[0].conditions == Names{"neumann"});
  CHECK(faces[1].share == 0);
  CHECK(floating_fields(problem) == Names{"u"});
  CHECK(floating_fields(problem_of(square)).empty());
}

}  // namespace
}  // namespace scvhost
