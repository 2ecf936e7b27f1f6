#include "host/train/pace.hpp"

#include <algorithm>
#include <cmath>

namespace scvhost {
namespace {

constexpr double rising_steps = 100;
constexpr std::size_t far_off = 1'000'000'000;

/// The rate may be out by this share of itself, and by this share of the full rate besides.
constexpr double relative_slack = 0.05, slack = 0.004;

double share_left(const Pace& pace, std::size_t step) {
  const auto after = std::ranges::upper_bound(pace, step, {}, &Estimate::step);
  if (after == pace.begin()) return 1;
  return std::max(0.0, 1 - static_cast<double>(step) / static_cast<double>(std::prev(after)->end));
}

}  // namespace

double rate_share(const Pace& pace, std::size_t step) {
  const double left = share_left(pace, step);
  // A short stage must rise sooner: within a tenth of itself.
  const double risen = std::max(static_cast<double>(step + 1) / rising_steps, 10 * (1 - left));
  return std::min(1.0, risen) * left;
}

void revise(Pace& pace, std::size_t step, double done) {
  if (pace.empty()) pace.push_back({0, far_off});
  const double left = share_left(pace, step);
  if (step == 0 || (left > 0 && std::abs(left - (1 - done)) <= slack + relative_slack * (1 - done)))
    return;
  pace.push_back({step, static_cast<std::size_t>(static_cast<double>(step) / done) + 1});
}

}  // namespace scvhost
