// One function for each command. Each returns its exit status, or throws an InputError.
#pragma once

#include <filesystem>
#include <optional>

#include "host/base/names.hpp"

namespace scvhost {

enum ExitStatus { done = 0, untrusted = 1, bad_input = 2, interrupted = 130 };

struct ManifestArguments {
  std::filesystem::path file;
  Names settings;  ///< KEY=VALUE

  /// What its run folders are named after. Many are called manifest.json, and go by their folder.
  std::string stem() const {
    const auto folder = absolute(file).lexically_normal().parent_path().filename();
    return (file.stem() == "manifest" && !folder.empty() ? folder : file.stem()).string();
  }
};

struct RunArguments {
  ManifestArguments manifest;
  std::optional<std::filesystem::path> out;
  bool resume = false;
  double checkpoint_seconds = 15;
};

struct SweepArguments {
  ManifestArguments manifest;
  std::optional<std::filesystem::path> out;
  bool resume = false;
  Names vary;  ///< KEY=A,B,C
};

struct PredictArguments {
  std::filesystem::path run, points;
  std::optional<std::filesystem::path> out;
  Names added;  ///< NAME=FORMULA
  bool extrapolate = false;
};

struct GenerateArguments {
  ManifestArguments manifest;
  std::filesystem::path out;
};

ExitStatus run_command(const RunArguments& arguments);
ExitStatus check_command(const ManifestArguments& arguments);
ExitStatus sweep_command(const SweepArguments& arguments);
ExitStatus predict_command(const PredictArguments& arguments);
ExitStatus generate_command(const GenerateArguments& arguments);

}  // namespace scvhost
