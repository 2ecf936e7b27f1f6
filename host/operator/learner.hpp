// From an operator's manifest to a trained surrogate. This is all that the commands know of it.
#pragma once

#include "host/operator/learning.hpp"
#include "host/operator/settings.hpp"
#include "host/train/training.hpp"

namespace scvhost {

struct NamedScore {
  std::string name;
  Score score;
};

/// What a trained operator is worth.
struct Assessment {
  Surrogate surrogate;
  std::vector<NamedScore> scores;  ///< Of the validation set, the test set, and the further tests
  /// On the validation set, of answering with the mean output, or in a trajectory with the last
  /// frame given.
  double error_of_guess = 0;
  std::vector<double> orders;  ///< Of the fractional transforms
};

class Learner {
 public:
  /// Reads and checks everything, and trains nothing. Defaults are written into the manifest.
  Learner(const Entry& manifest, const Registry& registry);

  const Dataset& dataset() const { return dataset_; }
  const EngineOptions& engine() const { return engine_; }
  const Learning& task() const { return task_; }
  Training& training() { return training_; }

  /// As it was before training.
  const Surrogate& untrained() const { return surrogate_; }

  /// With the parameters that were the best at a review.
  Surrogate best() const;

  /// The present parameters have their chance too. Only this reads the test sets.
  Assessment assess() const;

 private:
  Surrogate with(const at::Tensor& parameters) const;

  Dataset dataset_;
  Surrogate surrogate_;
  EngineOptions engine_;
  std::uint64_t seed_;
  NoiseLevels noise_;
  std::vector<Stage> stages_;
  StopRules stop_;
  Learning task_;
  Training training_;
};

}  // namespace scvhost
