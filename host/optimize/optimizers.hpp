#pragma once

#include <cstddef>
#include <memory>

#include "host/optimize/eigenbases.hpp"
#include "host/optimize/optimizer.hpp"

namespace scvhost {

struct AdamOptions {
  double rate = 1e-3;
  /// The rate falls geometrically to this over `steps`.
  double final_rate = 1e-3;
  std::size_t steps = 1;

  /// The weights among the parameters, for the two options after it.
  std::vector<MatrixBlock> matrices;
  double weight_decay = 0;  ///< Apart from the gradient, as in AdamW
  bool is_soap = false;
};

std::unique_ptr<Optimizer> make_adam(const AdamOptions& options);

/// Keeps the latest `history` pairs of step and change in gradient.
std::unique_ptr<Optimizer> make_lbfgs(std::size_t history);

/// Self-scaled Broyden (Urbán et al., arXiv 2405.04230). Keeps a dense P x P matrix.
std::unique_ptr<Optimizer> make_ssbroyden();

/// Needs a LeastSquares objective.
std::unique_ptr<Optimizer> make_levenberg_marquardt();

}  // namespace scvhost
