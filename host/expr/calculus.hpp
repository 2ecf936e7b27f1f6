#pragma once

#include "host/expr/graph.hpp"

namespace scvhost {

/// The highest derivative of a field or a network that may be taken.
constexpr std::size_t max_order = 4;

/// The derivative by a symbol. By a coordinate it is total: u becomes u_x. By u_x, say, it is
/// partial, with u and u_xx held fixed. Jumps (of sign, where and comparisons) are ignored.
Expr differentiate(Expr expr, Expr variable);

/// Differentiates by `variables[k]` for each k in `derivative`.
Expr differentiate(Expr expr, std::span<const Expr> variables, const Derivative& derivative);

/// Puts `values[k]`, an expression of `coordinates`, in the place of field k and its derivatives.
Expr substitute_fields(Expr expr, std::span<const Expr> coordinates, std::span<const Expr> values);

/// The terms of degree one in the fields, once sums and products are expanded. Any other function
/// of a field, such as exp(u), is nonlinear as a whole.
Expr linear_terms(Expr expr);

}  // namespace scvhost
