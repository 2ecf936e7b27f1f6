#include "host/expr/calculus.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "host/base/error.hpp"
#include "host/expr/callable.hpp"

namespace scvhost {
namespace {

Derivative once_more(Derivative derivative, std::size_t k) {
  derivative.insert(std::ranges::upper_bound(derivative, k), k);
  return derivative;
}

/// The same field or network, differentiated once more by its argument k.
Expr next_derivative(Expr function, std::size_t k) {
  Symbol symbol = function->symbol;
  if (symbol.derivative.size() == max_order) {
    throw InputError(
        "this needs a derivative of order {}, and the limit is {}. Split the equation.",
        max_order + 1, max_order);
  }
  symbol.derivative = once_more(symbol.derivative, k);
  return function.graph->symbol(std::move(symbol), function->args);
}

/// The derivative of f by its operand k.
Expr slope(Expr f, std::size_t k) {
  Graph& graph = *f.graph;
  const Expr a = f->args.front();
  const Expr b = f->args.back();
  switch (f->op) {
    case Op::symbol: return next_derivative(f, k);
    case Op::call: return apply(f->callable, f->args, once_more(f->symbol.derivative, k));
    case Op::add: return graph.constant(1);
    case Op::sub: return graph.constant(k == 0 ? 1 : -1);
    case Op::neg: return graph.constant(-1);
    case Op::mul: return k == 0 ? b : a;
    case Op::div: return k == 0 ? 1 / b : -f * (1 / b);
    case Op::pow:
      if (k == 0) return b * apply(Op::pow, {a, b - 1});
      // 0^b stays 0 as b moves, so a base of 0 takes the logarithm of 1.
      return f * apply(Op::log, {a + apply(Op::equal, {a, graph.constant(0)})});
    case Op::atan2: return (k == 0 ? b : -a) * (1 / (a * a + b * b));
    case Op::hypot: return f->args[k] * (1 / f);
    case Op::sqrt: return 0.5 / f;
    case Op::exp: return f;
    case Op::log: return 1 / a;
    case Op::sin: return apply(Op::cos, {a});
    case Op::cos: return -apply(Op::sin, {a});
    case Op::tan: return 1 + f * f;
    case Op::asin: return 1 / apply(Op::sqrt, {1 - a * a});
    case Op::acos: return -1 / apply(Op::sqrt, {1 - a * a});
    case Op::atan: return 1 / (1 + a * a);
    case Op::sinh: return apply(Op::cosh, {a});
    case Op::cosh: return apply(Op::sinh, {a});
    case Op::tanh: return 1 - f * f;
    case Op::sech: return -f * apply(Op::tanh, {a});
    case Op::erf: return 2 * std::numbers::inv_sqrtpi * apply(Op::exp, {-(a * a)});
    case Op::abs: return apply(Op::sign, {a});
    default: return graph.constant(0);
  }
}

/// The chain rule, given the derivatives `d` of the operands. A choice stays a choice, so that a
/// branch that is not taken may be infinite.
Expr chain(Expr f, const Exprs& d) {
  const Exprs& args = f->args;
  if (f->op == Op::where) return apply(Op::where, {args[0], d[1], d[2]});
  if (f->op == Op::min) return apply(Op::where, {apply(Op::less, {args[1], args[0]}), d[1], d[0]});
  if (f->op == Op::max) return apply(Op::where, {apply(Op::less, {args[0], args[1]}), d[1], d[0]});
  Expr total = f.graph->constant(0);
  for (std::size_t k = 0; k < d.size(); ++k) {
    if (!d[k].is(0)) total = total + slope(f, k) * d[k];
  }
  return total;
}

/// The terms of degree zero and of degree one.
struct LowDegrees {
  Expr free, linear;
};

LowDegrees low_degrees(Expr f, const std::vector<LowDegrees>& parts) {
  const Expr zero = f.graph->constant(0);
  if (f->is(SymbolKind::field)) return {zero, f};
  if (std::ranges::equal(parts, f->args, {}, &LowDegrees::free)) return {f, zero};
  const LowDegrees a = parts.front();
  const LowDegrees b = parts.back();
  const Exprs& args = f->args;
  switch (f->op) {
    case Op::add: return {a.free + b.free, a.linear + b.linear};
    case Op::sub: return {a.free - b.free, a.linear - b.linear};
    case Op::neg: return {-a.free, -a.linear};
    case Op::mul: return {a.free * b.free, a.free * b.linear + a.linear * b.free};
    case Op::div:
      if (b.free != args[1]) break;
      return {a.free / b.free, a.linear / b.free};
    case Op::pow:
      if (!b.free.constant() || b.free->value < 1 || std::fmod(b.free->value, 1) != 0) break;
      return {apply(Op::pow, {a.free, b.free}),
              b.free * apply(Op::pow, {a.free, b.free - 1}) * a.linear};
    case Op::where:
      if (a.free != args[0]) break;
      return {apply(Op::where, {a.free, parts[1].free, b.free}),
              apply(Op::where, {a.free, parts[1].linear, b.linear})};
    default: break;
  }
  return {zero, zero};
}

}  // namespace

Expr differentiate(Expr expr, Expr variable) {
  Graph& graph = *expr.graph;
  auto& known = graph.derivatives[variable];
  known[variable.id] = graph.constant(1);
  const auto is_known = [&](Expr part) { return known.contains(part.id); };
  for (const Expr part : postorder({&expr, 1}, is_known)) {
    if (is_known(part)) continue;
    Exprs operands;
    for (const Expr arg : part->args) operands.push_back(known.at(arg.id));
    known[part.id] = chain(part, operands);
  }
  return known.at(expr.id);
}

Expr differentiate(Expr expr, std::span<const Expr> variables, const Derivative& derivative) {
  for (const std::size_t k : derivative) expr = differentiate(expr, variables[k]);
  return expr;
}

Expr substitute_fields(Expr expr, std::span<const Expr> coordinates, std::span<const Expr> values) {
  return substitute(expr, [&](Expr leaf) -> std::optional<Expr> {
    if (!leaf->is(SymbolKind::field)) return std::nullopt;
    const Symbol& field = leaf->symbol;
    return substitute(differentiate(values[field.index], coordinates, field.derivative),
                      SymbolKind::coordinate, leaf->args);
  });
}

Expr linear_terms(Expr expr) {
  std::map<Expr, LowDegrees> degrees;
  for (const Expr part : postorder({&expr, 1})) {
    std::vector<LowDegrees> operands;
    for (const Expr arg : part->args) operands.push_back(degrees.at(arg));
    degrees[part] = low_degrees(part, operands);
  }
  return degrees.at(expr).linear;
}

}  // namespace scvhost
