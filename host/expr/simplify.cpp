// Nodes are simplified as they are made: constants fold, identities vanish, and constant factors
// move to the front of a product, where they merge. That keeps high derivatives small.
#include "host/expr/simplify.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace scvhost {
namespace {

Expr node(Op op, Exprs args) {
  Graph& graph = *args.front().graph;
  return graph.intern({op, std::move(args)});
}

Expr times(double factor, Expr expr) {
  const auto [inner, base] = as_multiple(expr);
  factor *= inner;
  if (factor == 0 || base.is(1)) return expr.graph->constant(factor);
  if (factor == 1) return base;
  if (factor == -1) return node(Op::neg, {base});
  return node(Op::mul, {expr.graph->constant(factor), base});
}

/// a + sign b
Expr sum(Expr a, double sign, Expr b) {
  if (b.is(0)) return a;
  if (a.is(0)) return times(sign, b);
  const Multiple left = as_multiple(a);
  const Multiple right = as_multiple(b);
  const double factor = sign * right.factor;
  if (left.of == right.of) return times(left.factor + factor, left.of);
  const Expr size = times(std::abs(factor), right.of);
  if (factor < 0) return node(Op::sub, {a, size});
  return a->op == Op::neg ? node(Op::sub, {size, left.of}) : node(Op::add, {a, size});
}

Expr product(Expr a, Expr b) {
  if (a.constant()) return times(a->value, b);
  if (b.constant()) return times(b->value, a);
  const Multiple left = as_multiple(a);
  const Multiple right = as_multiple(b);
  return times(left.factor * right.factor, node(Op::mul, {left.of, right.of}));
}

Expr quotient(Expr a, Expr b) {
  if (a.is(0)) return a;
  if (b.constant()) return times(1 / b->value, a);
  const Multiple left = as_multiple(a);
  const Multiple right = as_multiple(b);
  return times(left.factor / right.factor, node(Op::div, {left.of, right.of}));
}

Expr power(Expr base, Expr exponent) {
  Graph& graph = *base.graph;
  if (exponent.is(0)) return graph.constant(1);
  if (exponent.is(1)) return base;
  if (exponent.is(0.5)) return node(Op::sqrt, {base});
  // Even powers of a modulus are smooth at zero; the modulus itself is not.
  if (exponent.constant() && std::fmod(exponent->value, 2) == 0) {
    if (base->op == Op::abs) return power(base->args[0], exponent);
    if (base->op == Op::hypot) {
      const Expr two = graph.constant(2);
      return power(power(base->args[0], two) + power(base->args[1], two), 0.5 * exponent);
    }
  }
  return node(Op::pow, {base, exponent});
}

}  // namespace

Multiple as_multiple(Expr expr) {
  if (const auto value = expr.constant()) return {*value, expr.graph->constant(1)};
  if (expr->op == Op::neg) return {-1, expr->args[0]};
  if (expr->op == Op::mul && expr->args[0].constant()) return {expr->args[0]->value, expr->args[1]};
  return {1, expr};
}

Expr apply(Op op, Exprs args) {
  if (std::ranges::all_of(args, [](Expr arg) { return arg->op == Op::constant; })) {
    std::array<double, 3> values{};
    std::ranges::transform(args, values.begin(), [](Expr arg) { return arg->value; });
    return args[0].graph->constant(compute(op, values[0], values[1], values[2]));
  }
  switch (op) {
    case Op::add: return sum(args[0], 1, args[1]);
    case Op::sub: return sum(args[0], -1, args[1]);
    case Op::mul: return product(args[0], args[1]);
    case Op::div: return quotient(args[0], args[1]);
    case Op::neg: return times(-1, args[0]);
    case Op::pow: return power(args[0], args[1]);
    case Op::where:
      if (args[0].constant()) return args[0].is(0) ? args[2] : args[1];
      if (args[1] == args[2]) return args[1];
      break;
    default: break;
  }
  return node(op, std::move(args));
}

Expr operator+(Expr a, Expr b) { return apply(Op::add, {a, b}); }
Expr operator-(Expr a, Expr b) { return apply(Op::sub, {a, b}); }
Expr operator*(Expr a, Expr b) { return apply(Op::mul, {a, b}); }
Expr operator/(Expr a, Expr b) { return apply(Op::div, {a, b}); }
Expr operator-(Expr a) { return apply(Op::neg, {a}); }

}  // namespace scvhost
