// Estimates, from above, of the memory that training takes at its peak.
#include "host/pinn/footprint.hpp"

#include <ATen/Parallel.h>

#include <algorithm>

#include "host/base/memory.hpp"
#include "host/engine/simd/kernels.hpp"

namespace scvhost {
namespace {

/// For training points, fresh points and candidates.
constexpr double engines = 3;

double times(std::size_t a, std::size_t b) {
  return static_cast<double>(a) * static_cast<double>(b);
}

/// Every term holds its points, and one at a time draws new ones.
double bytes_for_points(const Problem& problem, const Settings& settings, const Program& program,
                        std::span<const std::size_t> counts) {
  double held = 0;
  double drawing = 0;
  for (std::size_t t = 0; t < counts.size(); ++t) {
    const Term& term = problem.terms[t];
    const bool is_data = term.role == Role::data;
    const std::size_t count = is_data ? row_count(term.given) : counts[t];
    const Adaptive* const adaptive = is_data ? nullptr : settings.adaptive_of(term);
    const std::size_t drawn = count * (adaptive ? adaptive->candidates : 1);
    const std::size_t point = program.terms[t].prepare.inputs;
    const std::size_t batch = program.terms[t].batch_columns();
    const std::size_t rows = program.terms[t].residuals;
    held += times(count, point + batch + 2 * rows);
    // A batch is made, cut to a shard and laid out in tiles.
    drawing = std::max({drawing, numbers_to_draw(problem.domain, term.locus, drawn),
                        times(drawn, point + 3 * batch + 2 * rows)});
  }
  return sizeof(double) * (held + drawing);
}

/// The rows that a tile leaves behind in one thread: each channel of each layer, and the slopes.
double rows_of_a_pass(const Program& program, const TermProgram& term) {
  double rows = 0;
  for (const Probe& probe : term.probes) {
    const std::size_t channels = probe.tapes.channels.size();
    std::size_t widest = 0;
    for (const Layer& layer : program.layout.networks[probe.network]) {
      rows += engines * times(channels, layer.inputs) + times(probe.tapes.slopes, layer.inputs);
      widest = std::max({widest, layer.inputs, layer.outputs});
    }
    rows += (engines + 1) * times(channels, widest);
  }
  return rows;
}

double bytes_for_network(const Settings& settings, const Program& program) {
  // Each engine unfolds a complex layer, in both directions. Training keeps snapshots.
  const double copies = (4 * engines + 12) * times(program.layout.size, sizeof(double));
  if (settings.engine.backend != Backend::simd) return copies;  // It sizes its chunks to fit

  const std::size_t vector = simd::choose_kernels<double>().lanes * sizeof(double);
  const auto threads = static_cast<std::size_t>(at::get_num_threads());
  double rows = 0;
  for (const TermProgram& term : program.terms)
    rows = std::max(rows, rows_of_a_pass(program, term));
  // For each parameter, a thread sums in one vector. Levenberg-Marquardt adds a block of J.
  const bool has_block = std::ranges::count(settings.stages, Method::lm, &Stage::method) > 0;
  const std::size_t vectors = threads + (has_block ? 64 * std::max<std::size_t>(4, threads) : 0);
  return copies + rows * times(threads, simd::tile_vectors * vector) +
         times(program.layout.size, vectors * vector);
}

}  // namespace

void refuse_large_footprint(const Problem& problem, const Settings& settings,
                            const Program& program, std::span<const std::size_t> counts) {
  const double points = bytes_for_points(problem, settings, program, counts);
  const double network = bytes_for_network(settings, program);
  const double memory = usable_memory();
  if (points + network < memory / 2) return;
  constexpr double gibibyte = 1 << 30;
  throw InputError(
      "the points need {:.2f} GiB and the network {:.2f}, and together they may use half of the "
      "{:.2f} here. Use {}.",
      points / gibibyte, network / gibibyte, memory / gibibyte,
      points > network ? "fewer points, or fewer candidates in sampling.adaptive"
                       : "a smaller network, fewer derivatives or fewer threads");
}

}  // namespace scvhost
