#pragma once

#include "host/cli/commands.hpp"
#include "host/manifest/entry.hpp"
#include "host/report/page.hpp"
#include "host/report/result.hpp"

namespace scvhost {

struct FinishedRun {
  RunResult result;
  std::filesystem::path folder;
};

/// Trains, and writes the run folder. SIGINT and SIGTERM end it early, with a checkpoint.
FinishedRun run_manifest(const RunArguments& arguments);

ExitStatus exit_status(const RunResult& result);

/// The manifest's name, or else its file's, and its description.
Heading heading_of(const Entry& manifest);

}  // namespace scvhost
