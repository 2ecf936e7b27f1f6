#include <ATen/ops/arange.h>
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "host/engine/engine.hpp"

namespace scvhost {
namespace {

constexpr std::size_t checked_points = 16;

/// The first call runs directly, the second is recorded, and the third only replays.
constexpr int rounds = 3;

Columns first_points(const Columns& batch) {
  std::vector<std::size_t> rows(std::min(row_count(batch), checked_points));
  std::ranges::iota(rows, 0);
  return take_rows(batch, rows);
}

/// Numbers between -1 and 1 with no pattern that a fault could hide behind.
at::Tensor scatter(std::int64_t size, int round) {
  return at::arange(size, at::kDouble).add(round + 1).square().sin();
}

/// The largest difference, relative to the largest entry. What is not finite on the CPU either is
/// the problem's fault, and training reports it.
double difference(const at::Tensor& found, const at::Tensor& expected) {
  const at::Tensor counts = expected.isfinite();
  const at::Tensor gaps = found.cpu().sub(expected).masked_select(counts).abs();
  if (!gaps.any().item<bool>()) return 0;
  return gaps.max().div(expected.masked_select(counts).abs().max()).item<double>();
}

}  // namespace

void check_against_cpu(Engine& engine, std::shared_ptr<const Program> program, Precision precision,
                       std::span<const Columns> batches, const at::Tensor& x) {
  const auto cpu = make_engine(std::move(program), {Backend::simd, precision});
  for (std::size_t t = 0; t < batches.size(); ++t) {
    for (Engine* const each : {&engine, cpu.get()}) each->set_batch(t, first_points(batches[t]));
  }
  const double tolerance = precision == Precision::float64 ? 1e-7 : 1e-2;
  const auto compare = [&](std::string_view what, const at::Tensor& found,
                           const at::Tensor& expected) {
    const double gap = difference(found, expected);
    if (gap <= tolerance) return;
    throw std::runtime_error(fmt::format(
        "{} disagrees with the CPU engine on a small batch: the {} is off by {:.1e} of its size, "
        "and rounding explains at most {:.0e}. Set device to cpu, and report this.",
        x.device().str(), what, gap, tolerance));
  };
  for (int round = 0; round < rounds; ++round) {
    // Away from x, where the residuals of a trained network would be little but rounding.
    const at::Tensor here = x.cpu().add(scatter(x.size(0), round), 0.02);
    const at::Tensor there = here.to(x.device());
    const at::Tensor w = scatter(cpu->rows(), round);
    compare("residual", engine.residuals(there), cpu->residuals(here));
    const Evaluation found = engine.evaluate(there);
    const Evaluation expected = cpu->evaluate(here);
    compare("loss", found.loss, expected.loss);
    compare("gradient", found.gradient, expected.gradient);
    compare("pullback", engine.pullback(there, w.to(x.device())), cpu->pullback(here, w));
    if (round == 0) compare("Jacobian", engine.jacobian(there), cpu->jacobian(here));
  }
  for (std::size_t t = 0; t < batches.size(); ++t) engine.set_batch(t, batches[t]);
}

}  // namespace scvhost
