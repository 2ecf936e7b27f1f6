// Every run writes its own folder, and the comparison is read from those folders alone.
#include <spdlog/spdlog.h>

#include <iostream>

#include "host/cli/fingerprint.hpp"
#include "host/cli/run.hpp"
#include "host/cli/run_folder.hpp"
#include "host/cli/variants.hpp"
#include "host/io/atomic_file.hpp"
#include "host/ranks/ranks.hpp"

namespace scvhost {
namespace {

namespace fs = std::filesystem;

/// Sets every run up, so that the last one's typing error does not wait for the others to train.
/// Returns their fingerprints.
Names check_all(const std::vector<Variant>& variants, const ManifestArguments& shared) {
  const Alone alone;
  Names fingerprints;
  for (const Variant& variant : variants) {
    const auto [file, settings] = arguments_of(variant, shared);
    try {
      const Entry manifest = read_manifest(file, settings);
      fingerprints.push_back(fingerprint_of(manifest, *read_subject(manifest)));
    } catch (const InputError& error) {
      throw InputError("{}\nThis is in the run with {}. Nothing was trained.", error.what(),
                       variant.label());
    }
  }
  return fingerprints;
}

/// sweep.json records what is being swept, so that --resume cannot mix two studies in one table.
void claim(const RunFolder& folder, const std::string& plan, bool resume) {
  const fs::path file = folder / "sweep.json";
  if (!exists(file)) {
    if (exists(folder / "sweep.csv"))
      throw PlacedError(folder.path().string(), "this folder already holds sweep.csv.");
    return replace_text(file, plan);
  }
  if (!resume) {
    throw PlacedError(folder.path().string(),
                      "this folder already holds a sweep. Choose another, or add --resume.");
  }
  if (read_text(file) != plan) {
    throw PlacedError(file.string(),
                      "the manifest, the varied values, a data file or a plugin has changed since "
                      "this sweep began. Only `stop` may change.");
  }
}

/// False if the user interrupted it. A failure is left in the run's folder.
bool run_variant(const Variant& variant, const ManifestArguments& shared, const fs::path& sweep) {
  const Alone alone;
  const fs::path folder = sweep / variant.folder;
  try {
    fs::remove(folder / failure_file);
    const RunResult result =
        run_manifest(
            {.manifest = arguments_of(variant, shared), .out = folder, .resume = exists(folder)})
            .result;
    return exit_status(result) != interrupted;
  } catch (const std::exception& error) {
    spdlog::error("this run failed: {}", error.what());
    record_failure(folder, error.what());
    return true;
  }
}

/// The ranks take the runs in turn, each by itself. True if any of them was interrupted.
bool run_share(const std::vector<Variant>& variants, const ManifestArguments& shared,
               const fs::path& sweep) {
  double interruptions = 0;
  for (std::size_t k = team().rank; k < variants.size() && interruptions == 0; k += team().size) {
    const bool is_over = is_finished(sweep / variants[k].folder);
    spdlog::info("run {} of {}: {}{}", k + 1, variants.size(), variants[k].label(),
                 is_over ? " (finished before)" : "");
    if (!is_over && !run_variant(variants[k], shared, sweep)) ++interruptions;
  }
  wait_for_ranks();
  sum_over_ranks({&interruptions, 1});
  return interruptions > 0;
}

}  // namespace

ExitStatus sweep_command(const SweepArguments& arguments) {
  const auto& [shared, out, resume, vary] = arguments;
  const Entry manifest = read_manifest(shared.file, shared.settings);
  const std::vector<Variant> variants = list_variants(manifest, vary);
  if (team().rank > 0) {
    run_share(variants, shared, text_of_first_rank(""));
    return done;
  }
  const Names fingerprints = check_all(variants, shared);
  const RunFolder folder = RunFolder::of_sweep(out, shared.stem(), resume);
  claim(folder, plan_text(variants, fingerprints), resume);

  const bool is_interrupted = run_share(variants, shared, text_of_first_rank(folder.path()));

  const Comparison comparison(folder.path(), variants);
  std::cout << comparison.summary() << "\nResults are in " << folder.path().string() << '\n';
  replace_text(folder / "sweep.csv", comparison.csv());
  replace_text(folder / "report.html", comparison.page(heading_of(manifest)));
  if (is_interrupted) {
    spdlog::info("interrupted; the same command with --resume continues");
    return interrupted;
  }
  return comparison.is_all_ok() ? done : untrusted;
}

}  // namespace scvhost
