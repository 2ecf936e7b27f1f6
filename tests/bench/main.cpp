#include <malloc.h>

#include <iostream>

#include "tests/bench/benchmarks.hpp"

int main(int argc, char** argv) try {
  // As in scvhost, which keeps freed memory.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
  CLI::App app(
      "The benchmarks that need no peer. ./scv bench also has kernel, race, operator, paths, "
      "busy.");
  app.require_subcommand(1);
  scvhost::bench::add_engines(app);
  scvhost::bench::add_accuracy(app);
  scvhost::bench::add_step(app);
  scvhost::bench::add_probes(app);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error);
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << "scvbench: " << error.what() << '\n';
  return 2;
}
