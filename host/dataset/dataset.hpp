#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "host/dataset/layout.hpp"
#include "host/dataset/samples.hpp"
#include "host/manifest/entry.hpp"
#include "host/plugin/registry.hpp"

namespace scvhost {

/// What an operator is given and what it is asked for, after `stride` and `frames`: `input.frames`
/// go in and `output.frames` come out. The two grids have the same axes, but may differ in points.
struct Pairs {
  Samples input, output;
  /// The outputs continue the inputs in time, with the same grid and channels, so that a model
  /// can be rolled out.
  bool is_trajectory = false;

  std::size_t count() const { return input.count; }
};

/// It has the main set's axes, channels and input frames, and its output frames too unless both
/// are trajectories.
struct TestSet {
  std::string name;
  Pairs pairs;
};

struct Dataset {
  Pairs pairs;
  std::vector<std::size_t> train, validation, test;  ///< Positions in `pairs`; `test` may be empty
  std::vector<TestSet> tests;
  DataLayout layout;
  Names plugins;  ///< As record_of gives them
};

/// Reads a manifest's `dataset` block, generating what it needs, and writes the defaults into it.
/// The key `noise` is left to the caller. Samples stay on disk past `memory`
/// bytes, which is half of the usable memory by default.
Dataset read_dataset(const Entry& block, const Registry& registry,
                     std::optional<double> memory = {});

}  // namespace scvhost
