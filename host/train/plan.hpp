// What the manifest asks of training, and what came of it.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "host/manifest/entry.hpp"
#include "host/train/pace.hpp"

namespace scvhost {

/// With set-up, the verdict and the results, a run that sets no limit ends within two minutes.
constexpr double default_seconds = 100;

/// Refuses any key but a task's `own` and those that every manifest may have. Checks the labels.
void read_common_keys(const Entry& manifest, Names own);
std::uint64_t read_seed(const Entry& manifest);

enum class Method { adam, lbfgs, ssbroyden, lm, soap };
std::string_view name_of(Method method);

struct Stage {
  Method method;
  std::optional<std::size_t> steps;  ///< None: until the task no longer improves
  std::size_t resample = 0;          ///< Steps between draws of the points; 0 for never
  std::size_t review = 1;            ///< Steps between checks on fresh points
  double rate = 0, final_rate = 0;   ///< Adam's
  std::size_t history = 0;           ///< L-BFGS's

  // An operator's
  bool anneals = false;  ///< As pace.hpp says
  std::size_t batch = 0;
  std::size_t unroll = 1;  ///< The frames that a gradient goes through
  double weight_decay = 0;
};

struct StopRules {
  std::optional<double> seconds, residual, gradient_norm, loss_change;
  std::optional<std::size_t> steps;
  std::optional<Pace> pace;  ///< Of a run to repeat
};

/// How often points are drawn anew, for stages that do not say.
struct Resampling {
  bool wanted;
  std::optional<std::size_t> every;  ///< Otherwise, what suits the method
};

std::vector<Stage> read_stages(const Entry& train, const Resampling& resampling);
StopRules read_stop_rules(const Entry& stop);

/// Refuses a stage whose matrices would not fit in this machine's memory.
void refuse_oversized(const Entry& train, const std::vector<Stage>& stages, std::size_t parameters);

enum class StopReason {
  completed,
  converged,
  stalled,
  steps,
  seconds,
  residual,
  gradient_norm,
  loss_change,
  not_finite,
  interrupted
};
std::string_view name_of(StopReason reason);

struct StageRecord {
  Method method;
  std::size_t steps = 0, evaluations = 0;
  double seconds = 0;
};

struct Progress {
  std::vector<StageRecord> stages;  ///< Those begun so far
  Pace pace;                        ///< Of the last of them

  std::size_t steps() const;
  double seconds() const;
};

/// Rewrites `stop`, so that a run ends as this one did whatever the clock says.
void stop_as_reached(const Entry& stop, const Progress& progress);

}  // namespace scvhost
