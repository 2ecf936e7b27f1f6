#include <cmath>
#include <scv/scv.hpp>

// What every sample looks like: two fields on the periodic unit interval.
static scv::Layout describe(const scv::Options& options) {
  const scv::Axis x{options.integer("resolution", 2, 65536), 0, 1};
  return scv::steady_pair({{x}, scv::Placement::open, true}, {"before"}, {"after"});
}

// One sample: a random temperature, and what conduction has left of it at time 1. Several threads
// run this at once, so it changes nothing but its own sample.
static void solve(scv::Sample& sample) {
  const double pi = std::acos(-1.0), diffusivity = sample.number("diffusivity", 0, 1);
  for (int i = 0; i < sample.points(); ++i) {
    auto random = sample.random();  // The same numbers each time, so one function on any grid
    const double x = static_cast<double>(i) / sample.points();
    double before = 0, after = 0;
    for (int mode = 1; mode <= 4; ++mode) {
      const double k = 2 * pi * mode, amplitude = random.normal() / mode;
      const double wave = amplitude * std::sin(k * x + 2 * pi * random.uniform());
      before += wave;
      after += wave * std::exp(-diffusivity * k * k);
    }
    sample.input().set(i, before);
    sample.output().set(i, after);
  }
}

SCV_PLUGIN("@NAME@", "0.1.0", plugin) {
  plugin.dataset("@NAME@", "Heat conduction on a ring, from time 0 to 1", describe, solve)
      .integer("resolution", "Points on the ring", "32")
      .number("diffusivity", "How fast heat spreads", "0.005");
}
