// One loss-and-gradient evaluation of Burgers' residual: each engine, beside nested autograd.
#include <ATen/Parallel.h>
#include <fmt/format.h>

#include <algorithm>

#include "host/engine/device.hpp"
#include "tests/bench/benchmarks.hpp"
#include "tests/bench/timing.hpp"
#include "tests/engine/lowered.hpp"
#include "tests/engine/oracle.hpp"

namespace scvhost::bench {
namespace {

using namespace test;

struct Settings {
  bool all = false;
  std::size_t repeats = 7;
  std::string device = "auto";
};

struct Size {
  std::size_t depth, width;
  Unit unit;
  std::size_t points;
};

constexpr std::array<Size, 4> sizes{{{8, 20, Unit::tanh, 10'000},
                                     {4, 50, Unit::tanh, 10'000},
                                     {3, 30, Unit::gelu, 10'000},
                                     {4, 128, Unit::gelu, 20'000}}};

struct Timing {
  double milliseconds;
  at::Tensor gradient;
};

/// The median, after two runs that warm caches and let a card record its work. Fetching the
/// gradient waits for the device.
Timing measure(const std::function<Evaluation()>& evaluate, std::size_t repeats) {
  evaluate();
  at::Tensor gradient = evaluate().gradient.cpu();
  std::vector<double> times(repeats);
  for (double& time : times) time = 1e3 * seconds_of([&] { gradient = evaluate().gradient.cpu(); });
  std::ranges::sort(times);
  return {times[repeats / 2], gradient};
}

void print_rows(const Size& size, Precision precision, const Settings& settings) {
  const Problem problem{{{true, std::vector(size.depth, size.width), size.unit}},
                        0,
                        {random_term(Equation::burgers, size.points)}};
  const Lowered lowered = lower(problem);
  const bool is_single = precision == Precision::float32;
  const at::Tensor x = lowered.x.to(settings.device);
  const at::Tensor rounded = x.to(is_single ? at::kFloat : at::kDouble);
  const Timing autograd =
      measure([&] { return oracle::evaluate(problem, rounded); }, settings.repeats);
  for (const Backend backend : {Backend::simd, Backend::torch}) {
    if (backend == Backend::simd && !x.is_cpu()) continue;
    const auto engine =
        lowered.loaded(make_engine(lowered.program, {backend, precision, settings.device}));
    const Timing timing = measure([&] { return engine->evaluate(x); }, settings.repeats);
    const at::Tensor difference = timing.gradient.sub(autograd.gradient).norm();
    fmt::print(
        "{:<12}{:>7}  {:<11}{:<7}{:>10.2f}{:>13.2f}{:>8.1f}x{:>12.0e}\n",
        fmt::format("{}x{} {}", size.depth, size.width, size.unit == Unit::tanh ? "tanh" : "GELU"),
        size.points, is_single ? "float32" : "float64", backend == Backend::simd ? "simd" : "torch",
        timing.milliseconds, autograd.milliseconds, autograd.milliseconds / timing.milliseconds,
        difference.div(autograd.gradient.norm()).item<double>());
  }
}

void run(const Settings& settings) {
  fmt::print("Loss and gradient of Burgers' residual, complex network, on {} with {} threads\n",
             settings.device, at::get_num_threads());
  fmt::print("{:<12}{:>7}  {:<11}{:<7}{:>10}{:>13}{:>9}{:>12}\n", "network", "points", "precision",
             "engine", "ms", "autograd ms", "ratio", "difference");
  for (const Size& size : std::span(sizes).first(settings.all ? sizes.size() : 1)) {
    print_rows(size, Precision::float32, settings);
    print_rows(size, Precision::float64, settings);
  }
}

}  // namespace

void add_engines(CLI::App& app) {
  const auto settings = std::make_shared<Settings>();
  CLI::App* const command =
      app.add_subcommand("engines", "Each engine's loss and gradient, beside nested autograd");
  command->add_flag("--all", settings->all, "Four networks instead of the first");
  command->add_option("--repeats", settings->repeats, "Timed runs, of which the median counts")
      ->check(CLI::Range(1, 10'000))
      ->capture_default_str();
  command->add_option("--device", settings->device, "auto, cpu, cuda or cuda:N")
      ->capture_default_str();
  command->callback([settings] {
    settings->device = choose_device(settings->device);
    run(*settings);
  });
}

}  // namespace scvhost::bench
