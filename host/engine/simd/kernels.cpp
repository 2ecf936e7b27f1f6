#include "host/engine/simd/kernels.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

#include "host/engine/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/engine/simd/kernels.cpp"
#include <hwy/foreach_target.h>
// These follow foreach_target.h, which includes this file again for each target.
#include <hwy/highway.h>

#include "host/engine/simd/products-inl.hpp"
#include "host/engine/simd/tape-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace scvhost::simd::HWY_NAMESPACE {

template <typename T>
Kernels<T> kernels() {
  return {lanes<T>, run_tape<T>, multiply<T>, correlate<T>, add_gram<T>};
}

}  // namespace scvhost::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace scvhost::simd {

template <typename T>
Kernels<T> choose_kernels() {
  HWY_EXPORT_T(table, kernels<T>);
  return HWY_DYNAMIC_DISPATCH_T(table)();
}

template Kernels<float> choose_kernels();
template Kernels<double> choose_kernels();

}  // namespace scvhost::simd
#endif
