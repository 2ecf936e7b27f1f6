#pragma once

#include <doctest/doctest.h>

#include <array>
#include <complex>

#include "host/expr/parser.hpp"
#include "host/expr/tape.hpp"
#include "tests/refusal.hpp"

namespace scvhost {

/// The coordinates x, y and t, the real fields u and v, and the unknown a.
struct Formulas {
  Formulas() {
    scope.declare("u", graph.symbol({SymbolKind::field, 0, "u"}, scope.coordinates()));
    scope.declare("v", graph.symbol({SymbolKind::field, 1, "v"}, scope.coordinates()));
    scope.declare("a", graph.symbol({SymbolKind::unknown, 0, "a"}));
  }

  Expr real(std::string_view text) { return parse_formula(text, scope).real("the formula"); }
  bool same(std::string_view one, std::string_view other) { return real(one) == real(other); }

  std::complex<double> at(std::string_view text, double x, double y = 0, double t = 0) {
    const Value value = parse_formula(text, scope);
    const Tape tape = make_tape(scope.coordinates(), std::array{value.re, value.im});
    const Columns parts = evaluate(tape, {{x}, {y}, {t}}, 1);
    return {parts[0][0], parts[1][0]};
  }

  /// The message with which a residual is refused.
  doctest::String refusal(std::string_view text) {
    return refusal_of([&] { parse_residual(text, scope); });
  }

  Graph graph;
  Scope scope{graph, {"x", "y", "t"}, 2};
};

}  // namespace scvhost
