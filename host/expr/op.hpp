#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace scvhost {

/// The real operations of graphs and tapes. Comparisons give 0 or 1.
enum class Op : std::uint8_t {
  // clang-format off
  constant, symbol,
  call,         ///< Of a Callable, which has its own number of operands
  add, sub, mul, div, pow, atan2, hypot, min, max, less, less_equal, equal,
  neg, sqrt, exp, log, sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, sech, erf, abs, sign,
  copy,         ///< a; in tapes only
  where,        ///< a != 0 ? b : c
  mul_add,      ///< c + a b; in tapes only
  neg_mul_add,  ///< c - a b; in tapes only
  // clang-format on
};

constexpr std::size_t arity(Op op) {
  if (op >= Op::where) return 3;
  if (op >= Op::neg) return 1;
  return op >= Op::add ? 2 : 0;
}

/// Whole powers up to this one are computed by multiplying.
constexpr double largest_multiplied_power = 64;

/// Model files store these names.
std::string_view name_of(Op op);
std::optional<Op> op_named(std::string_view name);

/// What each operation means. Every engine is tested against this.
double compute(Op op, double a, double b = 0, double c = 0);

}  // namespace scvhost
