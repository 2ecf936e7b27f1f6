#include <ATen/CPUGeneratorImpl.h>
#include <ATen/ops/linalg_qr.h>
#include <ATen/ops/logspace.h>
#include <ATen/ops/randn.h>
#include <ATen/ops/zeros.h>
#include <doctest/doctest.h>

#include "host/optimize/optimizers.hpp"
#include "host/train/pace.hpp"

namespace scvhost {
namespace {

/// |(W - 1) A|², for inputs A that are strongly correlated.
struct Regression : Objective {
  Evaluation evaluate(const at::Tensor& x) override {
    const at::Tensor r = x.view({4, 12}).sub(1).mm(inputs);
    return {r.square().sum(), r.mm(inputs.t()).mul(2).flatten()};
  }

  at::Tensor inputs = std::get<0>(at::linalg_qr(at::randn(
                                      {12, 12}, at::detail::createCPUGenerator(1), at::kDouble)))
                          .mul(at::logspace(0, -2, 12, 10, at::kDouble));
};

TEST_CASE("SOAP undoes correlations that Adam cannot") {
  const auto distance_left = [](bool is_soap) {
    Regression problem;
    at::Tensor x = at::randn(48, at::detail::createCPUGenerator(2), at::kDouble);
    const auto optimizer = make_adam({.rate = 0.1,
                                      .final_rate = 0.01,
                                      .steps = 300,
                                      .matrices = {{0, 4, 12}},
                                      .is_soap = is_soap});
    for (int k = 0; k < 300; ++k) optimizer->step(problem, x);
    return x.sub(1).norm().item<double>();
  };
  CHECK(distance_left(true) < distance_left(false) / 10);
}

TEST_CASE("the rate follows a clock that speeds up and slows down, with few estimates") {
  Pace pace;
  std::vector<double> shares;
  double done = 0;
  for (std::size_t step = 0; done < 1; ++step) {
    revise(pace, step, done);
    shares.push_back(rate_share(pace, step));
    if (step > 100) REQUIRE(std::abs(shares.back() - (1 - done)) < 0.005 + 0.05 * (1 - done));
    done += step / 1000 % 2 == 0 ? 1e-4 : 3e-4;
  }
  CHECK(shares.front() == doctest::Approx(0.01));
  CHECK(pace.size() < 50);
  for (std::size_t step = 0; step < shares.size(); ++step)
    REQUIRE(rate_share(pace, step) == shares[step]);
}

}  // namespace
}  // namespace scvhost
