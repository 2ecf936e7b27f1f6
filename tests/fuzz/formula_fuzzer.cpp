// Any text is refused with an InputError, or is a formula that prints, differentiates and runs.
#include "host/expr/calculus.hpp"
#include "host/expr/parser.hpp"
#include "host/expr/print.hpp"
#include "host/expr/tape.hpp"
#include "tests/fuzz/entry_point.hpp"

namespace scvhost {
namespace {

void use(Expr expr, const Scope& scope) {
  to_formula(expr, scope.coordinate_names());
  const Exprs outputs{expr, differentiate(expr, scope.coordinates()[0]), linear_terms(expr)};
  const auto is_symbol = [](Expr part) { return part->op == Op::symbol; };
  Exprs inputs = postorder(outputs, is_symbol);
  std::erase_if(inputs, std::not_fn(is_symbol));
  evaluate(make_tape(inputs, outputs), Columns(inputs.size(), {0, -1.5, 1e300}), 3);
}

}  // namespace

/// The first line is a residual. What follows it defines f.
void fuzz(std::string_view text) {
  Graph graph;
  Scope scope(graph, {"x", "y", "t", "mu"}, 2, 1);
  const auto field = [&](std::size_t index, const char* name) {
    return graph.symbol({SymbolKind::field, index, name}, scope.coordinates());
  };
  scope.declare("u", field(0, "u"));
  scope.declare("psi", Value(field(1, "re(psi)"), field(2, "im(psi)")));
  scope.declare("a", graph.symbol({SymbolKind::unknown, 0, "a"}));
  const std::size_t end = std::min(text.find('\n'), text.size());
  scope.define("f", std::string(text.substr(end)), "f");
  const Value value = parse_residual(text.substr(0, end), scope);
  use(value.re, scope);
  use(value.im, scope);
}

}  // namespace scvhost
