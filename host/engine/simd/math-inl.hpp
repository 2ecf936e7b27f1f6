// Elementary functions on vectors, right on the whole real line.
// Highway includes this once per target, hence the toggling guard.
#if defined(SCV_MATH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SCV_MATH_INL
#undef SCV_MATH_INL
#else
#define SCV_MATH_INL
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include "host/engine/simd/erf_series.hpp"
#include "host/engine/simd/kernels.hpp"
#include "host/expr/op.hpp"

HWY_BEFORE_NAMESPACE();
namespace scvhost::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <typename T>
using Tag = hn::ScalableTag<T>;
template <typename T>
using Vector = hn::Vec<Tag<T>>;
template <typename T>
constexpr std::size_t lanes = hn::MaxLanes(Tag<T>());
template <typename T>
constexpr std::size_t tile = tile_vectors * lanes<T>;

template <typename V>
HWY_INLINE V all(double value) {
  return hn::Set(hn::DFromV<V>(), static_cast<hn::TFromV<V>>(value));
}

/// The standard library's function, for arguments outside the range that Highway's covers.
template <typename V>
HWY_NOINLINE V lane_by_lane(Op op, V a, V b) {
  using T = hn::TFromV<V>;
  HWY_ALIGN std::array<T, lanes<T>> left{};
  HWY_ALIGN std::array<T, lanes<T>> right{};
  hn::Store(a, Tag<T>(), left.data());
  hn::Store(b, Tag<T>(), right.data());
  for (std::size_t k = 0; k < lanes<T>; ++k)
    left[k] = static_cast<T>(compute(op, left[k], right[k]));
  return hn::Load(Tag<T>(), left.data());
}

/// False if any lane is not a number.
template <typename V>
HWY_INLINE bool within(V x, double least, double most) {
  return hn::AllTrue(hn::DFromV<V>(), hn::And(hn::Ge(x, all<V>(least)), hn::Le(x, all<V>(most))));
}

template <typename V, std::size_t Terms>
HWY_INLINE V polynomial(V x, const std::array<double, Terms>& coefficients) {
  V sum = all<V>(coefficients.back());
  for (std::size_t k = Terms - 1; k-- > 0;) sum = hn::MulAdd(sum, x, all<V>(coefficients[k]));
  return sum;
}

template <typename V>
HWY_INLINE V error_function(V x) {
  using Series = ErfSeries<hn::TFromV<V>>;
  const V a = hn::Min(hn::Abs(x), all<V>(Series::saturated));
  const V square = hn::Mul(a, a);
  const V u = hn::Div(hn::Sub(a, all<V>(Series::centre)),
                      hn::MulAdd(a, all<V>(Series::slope), all<V>(Series::intercept)));
  const V far = hn::NegMulAdd(hn::Exp(hn::DFromV<V>(), hn::Neg(square)),
                              polynomial(u, erf_series<hn::TFromV<V>>.far), all<V>(1));
  const V near = hn::Mul(a, polynomial(square, erf_series<hn::TFromV<V>>.near));
  const V size = hn::IfThenElse(hn::Lt(a, all<V>(Series::switch_over)), near, far);
  return hn::IfThenElse(hn::IsNaN(x), x, hn::CopySign(size, x));
}

/// `compute`, for the operations that take more than an instruction or two.
template <Op Function, typename V>
HWY_INLINE V elementary(V a, V b) {
  using T = hn::TFromV<V>;
  const Tag<T> d;
  constexpr double huge = std::numeric_limits<T>::max();
  constexpr double tiny = std::numeric_limits<T>::min();
  constexpr double growth = sizeof(T) == 4 ? 87 : 700;  // exp stays finite and normal
  constexpr double turns = 39000;
  if constexpr (Function == Op::erf) {
    return error_function(a);
  } else if constexpr (Function == Op::tanh) {
    if (within(a, -huge, huge)) return hn::Tanh(d, a);
  } else if constexpr (Function == Op::exp) {
    if (within(a, -huge, growth)) return hn::Exp(d, a);
  } else if constexpr (Function == Op::log) {
    if (within(a, tiny, huge)) return hn::Log(d, a);
  } else if constexpr (Function == Op::sin) {
    if (within(a, -turns, turns)) return hn::Sin(d, a);
  } else if constexpr (Function == Op::cos) {
    if (within(a, -turns, turns)) return hn::Cos(d, a);
  } else if constexpr (Function == Op::tan) {
    if (within(a, -turns, turns)) return hn::Div(hn::Sin(d, a), hn::Cos(d, a));
  } else if constexpr (Function == Op::asin) {
    if (within(a, -1, 1)) return hn::Asin(d, a);
  } else if constexpr (Function == Op::acos) {
    if (within(a, -1, 1)) return hn::Acos(d, a);
  } else if constexpr (Function == Op::atan) {
    if (within(a, -huge, huge)) return hn::Atan(d, a);
  } else if constexpr (Function == Op::sinh) {
    if (within(a, -growth, growth)) return hn::Sinh(d, a);
  } else if constexpr (Function == Op::cosh || Function == Op::sech) {
    if (within(a, -growth, growth)) {
      const V e = hn::Exp(d, a);
      const V cosh = hn::Mul(all<V>(0.5), hn::Add(e, hn::Div(all<V>(1), e)));
      return Function == Op::cosh ? cosh : hn::Div(all<V>(1), cosh);
    }
  } else if constexpr (Function == Op::pow) {
    const V exponent = hn::Mul(b, hn::Log(d, a));
    if (within(a, tiny, huge) && within(exponent, -growth, growth)) return hn::Exp(d, exponent);
  } else if constexpr (Function == Op::atan2) {
    if (within(hn::Abs(b), tiny, huge) && within(a, -huge, huge)) return hn::Atan2(d, a, b);
  } else {
    static_assert(Function == Op::hypot);
    const V square = hn::MulAdd(a, a, hn::Mul(b, b));
    if (within(square, tiny, huge)) return hn::Sqrt(square);
  }
  return lane_by_lane(Function, a, b);
}

}  // namespace scvhost::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
