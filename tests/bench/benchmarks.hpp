// One file per benchmark, each with a function that adds its subcommand.
#pragma once

#include <CLI/CLI.hpp>

namespace scvhost::bench {

void add_engines(CLI::App& app);
void add_accuracy(CLI::App& app);
void add_step(CLI::App& app);
void add_probes(CLI::App& app);

}  // namespace scvhost::bench
