#include "host/expr/callable.hpp"

#include <algorithm>
#include <cmath>

#include "host/base/error.hpp"

namespace scvhost {

Column Callable::operator()(const Derivative& derivative, const Columns& points) const {
  return has(derivative) ? evaluate(derivative, points) : Column(row_count(points), std::nan(""));
}

Expr apply(std::shared_ptr<const Callable> callable, Exprs args, Derivative derivative) {
  Graph& graph = *args.front().graph;
  graph.called.insert(callable->name);
  const auto is_trained = [](Expr arg) {
    using enum SymbolKind;
    return mentions(arg, {field, unknown, network, trained});
  };
  if (callable->continued && std::ranges::any_of(args, is_trained)) callable = callable->continued;
  if (callable->has(derivative) &&
      std::ranges::all_of(args, [](Expr arg) { return arg.constant().has_value(); })) {
    Columns point;
    for (const Expr arg : args) point.push_back({arg->value});
    return graph.constant(callable->evaluate(derivative, point)[0]);
  }
  return graph.intern(
      {Op::call, std::move(args), 0, {.derivative = std::move(derivative)}, std::move(callable)});
}

Expr require_derivatives(Expr expr) {
  if (expr.graph->called.empty()) return expr;
  for (const Expr part : postorder({&expr, 1})) {
    if (part->op != Op::call || part->callable->has(part->symbol.derivative)) continue;
    throw InputError(
        "this needs a derivative of order {} of {}, which has them up to order {}. Training takes "
        "one more than the formula if an argument holds a field or an unknown.",
        part->symbol.derivative.size(), part->callable->name, part->callable->highest_derivative);
  }
  return expr;
}

}  // namespace scvhost
