// The blocks of an operator's manifest besides `dataset`. Each fills in what is left out.
#pragma once

#include "host/dataset/dataset.hpp"
#include "host/operator/surrogate.hpp"
#include "host/train/plan.hpp"

namespace scvhost {

/// Without parameters, unless the manifest names a run to start from.
Surrogate read_operator(const Entry& manifest, const Registry& registry, const Dataset& dataset);

std::vector<Stage> read_operator_stages(const Entry& train, const Dataset& dataset);

/// Against the deviation of the training inputs.
struct NoiseLevels {
  double train, test;  ///< The validation set counts as training
  std::vector<double> tests;
};
NoiseLevels read_noise(const Entry& block, const Dataset& dataset);

}  // namespace scvhost
