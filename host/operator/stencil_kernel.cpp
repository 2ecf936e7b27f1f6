// apply_stencil, compiled once per instruction set.
#include <array>

#include "host/engine/simd/targets.hpp"
#include "host/operator/stencil.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/operator/stencil_kernel.cpp"
#include <hwy/foreach_target.h>
// This follows foreach_target.h, which includes this file again for each target.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace scvhost::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// `Count` vectors of one row, `apart` from each other in the input and `out_apart` in the output.
/// Their sums do not wait for each other.
template <std::size_t Count, typename T>
HWY_INLINE void sum_taps(const std::vector<Stencil::Tap>& taps, std::size_t inner, const T* in,
                         T* out) {
  const hn::ScalableTag<T> d;
  constexpr std::size_t lanes = hn::MaxLanes(d);
  hn::Vec<decltype(d)> sums[Count];  // NOLINT(modernize-avoid-c-arrays): kept in registers
  for (auto& sum : sums) sum = hn::Zero(d);
  for (const auto [point, weight] : taps) {
    const auto factor = hn::Set(d, static_cast<T>(weight));
    for (std::size_t v = 0; v < Count; ++v)
      sums[v] = hn::MulAdd(factor, hn::LoadU(d, in + point * inner + v * lanes), sums[v]);
  }
  for (std::size_t v = 0; v < Count; ++v) hn::StoreU(sums[v], d, out + v * lanes);
}

template <typename T>
void apply_rows(const Stencil& stencil, std::size_t inner, const T* in, T* out) {
  constexpr std::size_t lanes = hn::MaxLanes(hn::ScalableTag<T>());
  for (const std::vector<Stencil::Tap>& taps : stencil.rows) {
    std::size_t n = 0;
    for (; n + 8 * lanes <= inner; n += 8 * lanes) sum_taps<8>(taps, inner, in + n, out + n);
    for (; n + 2 * lanes <= inner; n += 2 * lanes) sum_taps<2>(taps, inner, in + n, out + n);
    for (; n + lanes <= inner; n += lanes) sum_taps<1>(taps, inner, in + n, out + n);
    for (; n < inner; ++n) {
      out[n] = 0;
      for (const auto [point, weight] : taps)
        out[n] += static_cast<T>(weight) * in[point * inner + n];
    }
    out += inner;
  }
}

}  // namespace scvhost::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace scvhost {

template <typename T>
void apply_stencil(const Stencil& stencil, std::size_t outer, std::size_t inner, const T* in,
                   T* out) {
  HWY_EXPORT_T(table, apply_rows<T>);
#pragma omp parallel for
  for (std::size_t k = 0; k < outer; ++k) {
    HWY_DYNAMIC_DISPATCH_T(table)
    (stencil, inner, in + k * stencil.points * inner, out + k * stencil.rows.size() * inner);
  }
}

template void apply_stencil(const Stencil&, std::size_t, std::size_t, const float*, float*);
template void apply_stencil(const Stencil&, std::size_t, std::size_t, const double*, double*);

}  // namespace scvhost
#endif
