// The blocks of a manifest that say how to solve, and not what.
#pragma once

#include "host/engine/options.hpp"
#include "host/model/network.hpp"
#include "host/problem/scales.hpp"
#include "host/train/plan.hpp"

namespace scvhost {

struct NetworkSettings {
  bool is_complex;
  std::vector<std::size_t> hidden;  ///< At the start
  bool grows;                       ///< Whether the host may widen it
  Activation activation;
  std::size_t fourier_features = 0;
  double fourier_scale = 0;
  std::vector<std::optional<double>> frequencies;  ///< Of the first layer, by coordinate
  bool imaginary_residual;
};

struct Adaptive {
  Instance sampler;
  std::size_t candidates;  ///< For each point that is kept
};

struct Sampling {
  Instance sampler;
  std::optional<Adaptive> adaptive;
};

struct Settings {
  bool automatic;  ///< Scaling, balancing, growth, windows, and keeping the best model
  std::uint64_t seed;
  Scales inferred;  ///< For the whole problem, whether or not it is trained with them
  EngineOptions engine;
  NetworkSettings network;
  Sampling sampling;
  std::map<std::string, Sampling> sampling_of;  ///< Terms with their own, by name
  std::optional<std::size_t> points;            ///< Inside; otherwise by the network's size
  std::vector<Stage> stages;
  StopRules stop;
  bool open_ended;                     ///< One stage, which runs until it no longer improves
  std::optional<std::size_t> windows;  ///< Of equal length; otherwise the host chooses
  Names plugins;

  const Sampling& sampling_for(const Term& term) const;

  /// Null unless the term's points follow its residuals.
  const Adaptive* adaptive_of(const Term& term) const;
};

/// Fills in what the manifest leaves out.
Settings read_settings(const Entry& manifest, const Registry& registry, const Problem& problem);

}  // namespace scvhost
