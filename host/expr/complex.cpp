#include "host/expr/complex.hpp"

#include <cmath>
#include <numbers>

#include "host/base/error.hpp"

namespace scvhost {
namespace {

Expr of(Op op, Expr x) { return apply(op, {x}); }
Value times_i(Value z) { return {-z.im, z.re}; }
Value polar(Expr radius, Expr angle) {
  return {radius * of(Op::cos, angle), radius * of(Op::sin, angle)};
}
Value logarithm(Value z) { return {of(Op::log, modulus(z)), argument(z)}; }

/// (tanh 2x + i sin 2y sech 2x) / (1 + cos 2y sech 2x), which cannot overflow.
Value complex_tanh(Value z) {
  const Expr sech = of(Op::sech, 2 * z.re);
  const Expr scale = 1 / (1 + of(Op::cos, 2 * z.im) * sech);
  return {of(Op::tanh, 2 * z.re) * scale, of(Op::sin, 2 * z.im) * sech * scale};
}

}  // namespace

Expr Value::real(std::string_view what) const {
  if (!is_real()) throw InputError("{} must be real, but is complex. Use re, im or abs.", what);
  return re;
}

Value operator+(Value a, Value b) { return {a.re + b.re, a.im + b.im}; }
Value operator-(Value a, Value b) { return {a.re - b.re, a.im - b.im}; }
Value operator-(Value a) { return {-a.re, -a.im}; }

Value operator*(Value a, Value b) {
  if (a.is_real() && b.is_real()) return a.re * b.re;
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

Value operator/(Value a, Value b) {
  if (a.is_real() && b.is_real()) return a.re / b.re;
  if (b.is_real()) return {a.re / b.re, a.im / b.re};
  return a * Value(b.re, -b.im) / Value(b.re * b.re + b.im * b.im);
}

Expr modulus(Value z) { return z.is_real() ? of(Op::abs, z.re) : apply(Op::hypot, {z.re, z.im}); }
Expr argument(Value z) { return apply(Op::atan2, {z.im, z.re}); }

Value power(Value base, Value exponent) {
  if (base.is_real() && exponent.is_real()) return apply(Op::pow, {base.re, exponent.re});
  const auto n = exponent.is_real() ? exponent.re.constant() : std::nullopt;
  if (!n || std::fmod(*n, 1) != 0 || std::abs(*n) > largest_multiplied_power) {
    return elementary(Op::exp, exponent * logarithm(base));
  }
  const Value one = base.re.graph->constant(1);
  Value result = one;
  for (int k = 0; k < std::abs(*n); ++k) result = result * base;
  return *n < 0 ? one / result : result;
}

Value elementary(Op op, Value z) {
  if (z.is_real()) return of(op, z.re);
  const auto [x, y] = z;
  const Value one = x.graph->constant(1);
  switch (op) {
    case Op::exp: return polar(of(Op::exp, x), y);
    case Op::log: return logarithm(z);
    case Op::sqrt: return polar(of(Op::sqrt, modulus(z)), 0.5 * argument(z));
    case Op::sin: return {of(Op::sin, x) * of(Op::cosh, y), of(Op::cos, x) * of(Op::sinh, y)};
    case Op::cos: return {of(Op::cos, x) * of(Op::cosh, y), -of(Op::sin, x) * of(Op::sinh, y)};
    case Op::tan: return -times_i(complex_tanh(times_i(z)));
    case Op::sinh: return {of(Op::sinh, x) * of(Op::cos, y), of(Op::cosh, x) * of(Op::sin, y)};
    case Op::cosh: return {of(Op::cosh, x) * of(Op::cos, y), of(Op::sinh, x) * of(Op::sin, y)};
    case Op::tanh: return complex_tanh(z);
    case Op::sech: return one / elementary(Op::cosh, z);
    case Op::asin: return -times_i(logarithm(times_i(z) + elementary(Op::sqrt, one - z * z)));
    case Op::acos: return Value(x.graph->constant(std::numbers::pi / 2)) - elementary(Op::asin, z);
    case Op::atan:
      return Value(x.graph->constant(0.5)) *
             times_i(logarithm(one - times_i(z)) - logarithm(one + times_i(z)));
    case Op::abs: return modulus(z);
    case Op::sign: return z / Value(modulus(z));
    default: return z.real(fmt::format("the argument of {}", name_of(op)));
  }
}

}  // namespace scvhost
