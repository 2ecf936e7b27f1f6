#include "tests/bench/timing.hpp"

#include <ATen/ops/ones.h>

#include <algorithm>
#include <chrono>
#include <vector>

namespace scvhost::bench {

double seconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double median_seconds(const std::function<void()>& work) {
  work();
  std::vector<double> times;
  double spent = 0;
  while (times.size() < 3 || spent < 0.5) spent += times.emplace_back(seconds_of(work));
  std::ranges::sort(times);
  return times[times.size() / 2];
}

double product_rate(Precision precision) {
  constexpr std::int64_t n = 2000;
  at::Tensor result = at::ones({n, n}, precision == Precision::float32 ? at::kFloat : at::kDouble);
  const at::Tensor matrix = result.clone();
  std::vector<double> times(6);
  for (double& time : times) time = seconds_of([&] { result.addmm_(matrix, matrix); });
  return 2e-9 * n * n * n / std::ranges::min(times);
}

}  // namespace scvhost::bench
