#include <ATen/ops/arange.h>
#include <ATen/ops/complex.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/fft_fft.h>
#include <ATen/ops/real.h>
#include <ATen/ops/scalar_tensor.h>
#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>

#include "host/io/arrays.hpp"
#include "host/operator/fractional_fourier.hpp"
#include "host/operator/gradients.hpp"
#include "host/optimize/state.hpp"

namespace scvhost {
namespace {

using at::Tensor;

FractionalFourier whole_transform(std::int64_t n) {
  return {n, at::arange(n, at::kDouble), at::kDouble};
}
Tensor order(double a) { return at::scalar_tensor(a, at::kDouble); }
double distance(const Tensor& a, const Tensor& b) { return a.sub(b).abs().max().item<double>(); }

TEST_CASE("the transform is the identity at 0 and the DFT at 1, is unitary, and its orders add") {
  for (const std::int64_t n : {2, 3, 4, 5, 6, 7, 8, 16, 85, 128}) {
    CAPTURE(n);
    const FractionalFourier f = whole_transform(n);
    const Tensor identity = at::eye(n, at::kComplexDouble);
    CHECK(distance(f(order(0)), identity) < 1e-12);
    CHECK(distance(f(order(1)), at::fft_fft(identity, n, 0, "ortho")) < 1e-12);
    CHECK(distance(f(order(0.37)).mm(f(order(0.91))), f(order(1.28))) < 1e-12);
    CHECK(distance(f(order(0.37)).mm(f(order(0.37)).mH()), identity) < 1e-12);
  }
}

TEST_CASE("the modes that are kept are the rows of both signs of frequency") {
  const Tensor kept = FractionalFourier(9, lowest_frequencies(4), at::kDouble)(order(0.8));
  const Tensor whole = whole_transform(9)(order(0.8));
  CHECK(distance(kept, whole.roll(2, 0).slice(0, 0, 4)) < 1e-14);
}

TEST_CASE("the order's gradient is that of a finite difference") {
  const FractionalFourier f = whole_transform(21);
  const Tensor weights = at::arange(21 * 21, at::kDouble).sin().view({21, 21});
  const auto loss = [&](const Tensor& a) { return at::real(f(a).mul(weights).sum().square()); };
  const Tensor a = order(0.9).requires_grad_();
  const double expected =
      loss(order(0.9 + 1e-6)).sub(loss(order(0.9 - 1e-6))).item<double>() / 2e-6;
  CHECK(gradient_of(loss(a), a).item<double>() == doctest::Approx(expected).epsilon(1e-7));
}

const char* const published = std::getenv("SCV_FRFT_MATRICES");

// The two files of tunakasif/torch-frft's tests, which are not ours to ship.
TEST_CASE("the transform matches the matrices in $SCV_FRFT_MATRICES" *
          doctest::skip(published == nullptr)) {
  struct Matrix {
    const char* name;
    std::int64_t points;
    double order;
  };
  for (const auto& [name, n, a] :
       {Matrix{"dFRT_N128_a125.mat", 128, 1.25}, {"dFRT_N256_a075.mat", 256, 0.75}}) {
    const Arrays arrays = mat_arrays(std::filesystem::path(published) / name);
    const auto part = [&](std::string_view ending) {
      const auto found = std::ranges::find_if(
          arrays, [&](const Array& array) { return array.name.ends_with(ending); });
      REQUIRE(found != arrays.end());
      return to_tensor(found->read()).view({n, n}).transpose(0, 1);
    };
    const double off =
        distance(whole_transform(n)(order(a)), at::complex(part(".re"), part(".im")));
    MESSAGE(std::string(name), " differs by ", off);
    CHECK(off < 1e-11);
  }
}

}  // namespace
}  // namespace scvhost
