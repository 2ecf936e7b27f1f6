// The cost of a Levenberg-Marquardt step, over that of its rank-k update and factorisation alone.
#include <ATen/ops/empty.h>
#include <ATen/ops/zeros.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "host/optimize/dense.hpp"
#include "host/optimize/optimizers.hpp"
#include "tests/bench/benchmarks.hpp"
#include "tests/bench/subject.hpp"
#include "tests/bench/timing.hpp"

namespace scvhost::bench {
namespace {

struct Size {
  int width, points;
};

constexpr std::array<Size, 3> sizes{{{8, 1500}, {12, 3500}, {20, 8000}}};

/// The first steps are easy ones, which need few corrections.
constexpr int untimed_steps = 10;

constexpr std::string_view row =
    "{:>10} {:>6} {:>8.1f} {:>11.1f} {:>8.1f} {:>8.1f} {:>8.1f} {:>8.1f} {:>6.2f} {:>9.2f}\n";

double cholesky_seconds(at::Tensor gram) {
  gram.diagonal().add_(gram.diagonal().mean());
  at::Tensor factor = at::empty(gram.sizes(), at::kDouble).t();
  return median_seconds([&] { factorise_in_place(factor.copy_(gram.t())); });
}

void print_row(const Size& size, int steps, double rate) {
  Subject subject(read_manifest(SCV_SOURCE_DIR "/manifests/burgers.json",
                                {fmt::format("network.hidden=[{0},{0},{0},{0}]", size.width),
                                 fmt::format("sampling.points={}", size.points), "device=cpu"}));
  auto& squares = dynamic_cast<LeastSquares&>(subject.fit.objective());
  at::Tensor& x = subject.fit.parameters();
  const auto optimizer = make_levenberg_marquardt();
  for (int k = 0; k < untimed_steps; ++k) optimizer->step(squares, x);
  double evaluations = 0;
  double step = 0;
  for (int k = 0; k < steps; ++k) {
    step += seconds_of([&] {
      evaluations += static_cast<double>(optimizer->step(squares, x).evaluations) / steps;
    });
  }
  step /= steps;

  const std::int64_t parameters = x.size(0);
  const at::Tensor jacobian = squares.jacobian(x);
  at::Tensor sum = at::zeros({parameters, parameters}, at::kDouble);
  const double stored = median_seconds([&] { add_upper_gram(sum, jacobian); });
  const double fused = median_seconds([&] { sum = squares.gram(x); });
  const double ideal = 1e-9 * static_cast<double>(parameters * parameters * squares.rows()) / rate;
  const double cholesky = cholesky_seconds(sum);
  fmt::print(row, parameters, squares.rows(), 1e3 * step, evaluations, 1e3 * stored, 1e3 * fused,
             1e3 * ideal, 1e3 * cholesky, step / (std::min(stored, fused) + cholesky),
             step / (ideal + cholesky));
  std::fflush(stdout);
}

void run(int steps, std::size_t count) {
  const double rate = product_rate(Precision::float64);
  fmt::print(
      "Burgers in float64, in milliseconds. A step is the mean of {}, with their corrections and\n"
      "failed attempts. The rank-k update is timed on a stored J, timed in the engine, where it\n"
      "includes making J, and worked out at the {:.0f} GFLOP/s of a matrix product. The ratio is\n"
      "over the faster timed one and one Cholesky factorisation.\n\n"
      "parameters   rows     step evaluations   stored   engine    ideal Cholesky  ratio to "
      "ideal\n",
      steps, rate);
  for (const Size& size : std::span(sizes).first(count)) print_row(size, steps, rate);
}

}  // namespace

void add_step(CLI::App& app) {
  const auto steps = std::make_shared<int>(20);
  const auto count = std::make_shared<std::size_t>(sizes.size());
  CLI::App* const command =
      app.add_subcommand("step", "A Levenberg-Marquardt step, beside its dense algebra");
  command->add_option("--steps", *steps, "Timed steps")
      ->check(CLI::Range(1, 10'000))
      ->capture_default_str();
  command->add_option("--sizes", *count, "Only so many, from the smallest")
      ->check(CLI::Range(std::size_t{1}, sizes.size()));
  command->callback([steps, count] { run(*steps, *count); });
}

}  // namespace scvhost::bench
