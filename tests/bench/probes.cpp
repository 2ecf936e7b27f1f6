// Our side of bench_kernel.py and bench_paths.py: each command times one piece of work, and prints
// JSON.
#include <fmt/format.h>
#include <hwy/targets.h>

#include <fstream>

#include "host/io/csv_writer.hpp"
#include "host/io/table.hpp"
#include "host/optimize/state.hpp"
#include "tests/bench/benchmarks.hpp"
#include "tests/bench/subject.hpp"
#include "tests/bench/timing.hpp"

namespace scvhost::bench {
namespace {

struct Arguments {
  std::filesystem::path file, out;
  bool avx2 = false;
};

void print_seconds(double seconds) { fmt::print("{{\"seconds\": {}}}\n", seconds); }

/// `out` takes doubles: the parameters, the points as [coordinate][point], the loss, the gradient.
void time_evaluation(const Arguments& arguments) {
  if (arguments.avx2) hwy::DisableTargets(HWY_AVX2 - 1);  // Better targets have lower bits
  Subject subject(read_manifest(arguments.file), true);
  Fit& fit = subject.fit;
  Evaluation found;
  const double seconds =
      median_seconds([&] { found = fit.objective().evaluate(fit.parameters()); });

  Columns arrays = fit.points().front();
  arrays.resize(subject.problem.coordinates().size());
  arrays.insert(arrays.begin(), to_vector(fit.parameters()));
  arrays.insert(arrays.end(), {{found.loss.item<double>()}, to_vector(found.gradient)});
  std::ofstream out(arguments.out, std::ios::binary);
  for (const Column& array : arrays) {
    out.write(reinterpret_cast<const char*>(array.data()),
              static_cast<std::streamsize>(array.size() * sizeof(double)));
  }
  print_seconds(seconds);
}

void print_product_rates(const Arguments& /*arguments*/) {
  fmt::print("{{\"float32\": {}, \"float64\": {}}}\n", product_rate(Precision::float32),
             product_rate(Precision::float64));
}

void time_sampling(const Arguments& arguments) {
  const Entry manifest = read_manifest(arguments.file);
  const Registry registry = load_plugins(manifest);
  const Problem problem = read_problem(manifest, registry);
  print_seconds(median_seconds([&] {
    for (const Term& term : problem.terms)
      problem.points_of(term, term.count.value_or(0), random_unit_points(0));
  }));
}

void time_resampling(const Arguments& arguments) {
  Subject subject(read_manifest(arguments.file));
  print_seconds(median_seconds([&] { subject.fit.resample(); }));
}

Table table_in(const std::filesystem::path& file) {
  return read_table({file}, {{"x", "t"}, {"u"}});
}

void time_reading(const Arguments& arguments) {
  print_seconds(median_seconds([&] { table_in(arguments.file); }));
}

void time_writing(const Arguments& arguments) {
  const Table table = table_in(arguments.file);
  print_seconds(median_seconds([&] {
    std::ofstream out(arguments.out, std::ios::binary);
    write_csv_rows(out, table.columns);
  }));
}

}  // namespace

void add_probes(CLI::App& app) {
  const auto given = std::make_shared<Arguments>();
  CLI::App* const probe =
      app.add_subcommand("probe", "Time one piece of work")->require_subcommand(1)->fallthrough();
  probe->add_option("--in", given->file, "A manifest, or a table of x, t and u");
  probe->add_option("--out", given->out, "The file to write");
  probe->add_flag("--avx2", given->avx2, "Evaluate with no wider vectors");
  const auto add = [&](const char* name, const char* help, void (*run)(const Arguments&)) {
    probe->add_subcommand(name, help)->fallthrough()->callback([given, run] { run(*given); });
  };
  add("evaluate", "The loss and gradient of a manifest's equation", time_evaluation);
  add("product", "The GFLOP/s of a matrix product", print_product_rates);
  add("sample", "Draw the points that each term of a manifest asks for", time_sampling);
  add("resample", "Draw a manifest's next points, with its adaptive sampler", time_resampling);
  add("read", "Read a table", time_reading);
  add("write", "Write a table as CSV", time_writing);
}

}  // namespace scvhost::bench
