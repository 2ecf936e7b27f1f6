#pragma once

#include <filesystem>
#include <optional>

#include "host/dataset/layout.hpp"
#include "host/model/model.hpp"
#include "host/operator/architecture.hpp"

namespace scvhost {

/// Of each channel, over the training set.
struct Moments {
  std::vector<double> mean, deviation;
};

/// A trained operator. Like a Model, it stands alone.
struct Surrogate {
  Architecture architecture;
  std::shared_ptr<Graph> graph;  ///< Of the activation
  Activation activation;
  DataLayout layout;
  FieldGrid input_grid, grid;  ///< Of the training set's inputs and outputs
  std::size_t frames_out = 1;
  /// Then the network gives the change to the next frame, and `output` is that change's.
  bool is_trajectory = false;
  Moments input, output;
  Names plugins;
  std::vector<double> parameters;

  /// Of the output fields themselves.
  const Moments& fields() const { return is_trajectory ? input : output; }
};

void save_surrogate(const std::filesystem::path& file, const Surrogate& surrogate,
                    const Checkpoint& checkpoint);

/// None if the file holds the solution of one problem. A damaged file is an InputError.
std::optional<Surrogate> load_surrogate(const std::filesystem::path& file);

}  // namespace scvhost
