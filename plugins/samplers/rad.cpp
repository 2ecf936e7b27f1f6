// Residual-based adaptive distribution: Algorithm 2 of the SCV-PINN paper.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <scv/scv.hpp>
#include <tuple>

/// |r|^k / mean(|r|^k) + c, with r taken relative to its largest value so that no power overflows.
static std::vector<double> weights(const scv::Selection& selection) {
  const double k = selection.number("k");
  const double c = selection.number("c");
  if (k < 0 || c < 0) throw std::invalid_argument("k and c may not be negative.");
  std::vector<double> w(selection.candidates());
  double largest = 0;
  for (std::size_t n = 0; n < w.size(); ++n)
    largest = std::max(largest, w[n] = selection.residual(n));
  for (double& each : w) each = largest > 0 ? std::pow(each / largest, k) : 1;
  const double mean = std::accumulate(w.begin(), w.end(), 0.0) / static_cast<double>(w.size());
  for (double& each : w) each = each / mean + c;
  return w;
}

/// Draws without replacement: each candidate waits an exponential time whose rate is its weight,
/// and the first to arrive are taken. Those of weight zero never arrive, and tie at random.
static void rad(scv::Selection& selection) {
  auto random = selection.random();
  std::vector<std::tuple<double, double, std::size_t>> arrivals;
  arrivals.reserve(selection.candidates());
  for (const double weight : weights(selection)) {
    const double wait = -std::log(random.uniform());
    arrivals.emplace_back(wait / weight, wait, arrivals.size());
  }
  const auto last = arrivals.begin() + static_cast<std::ptrdiff_t>(selection.count());
  std::ranges::nth_element(arrivals, last);
  std::ranges::sort(arrivals.begin(), last);
  for (std::size_t n = 0; n < selection.count(); ++n) selection.choose(n, std::get<2>(arrivals[n]));
}

SCV_PLUGIN("rad", "1.0.0", plugin) {
  plugin.adaptive_sampler("rad", "More points where the residual is large", rad)
      .number("k", "Power of the residual", "1")
      .number("c", "Weight of the uniform part", "1");
}
