#pragma once

#include "host/optimize/eigenbases.hpp"
#include "host/optimize/objective.hpp"
#include "host/train/plan.hpp"

namespace scvhost {

struct Review {
  double residual;         ///< On points that training has not seen; infinite while incomplete
  bool rescaled = false;   ///< The objective changed
  bool reshaped = false;   ///< So did the number or the meaning of the parameters
  bool restarted = false;  ///< Training starts afresh, on the next part of the task
  bool exhausted = false;  ///< More steps are unlikely to help
};

/// Something to train. Training knows no more of it than this.
class Task {
 public:
  virtual ~Task() = default;

  virtual Objective& objective() = 0;
  virtual at::Tensor& parameters() = 0;

  /// The weight matrices among the parameters, if optimizers should know of them.
  virtual std::vector<MatrixBlock> matrices() const { return {}; }

  virtual void begin_stage(const Stage& /*stage*/) {}

  /// Scores the parameters, keeps them if they are the best so far, and may adapt the task.
  /// `is_stuck` says that the optimizer can get no further as things are.
  virtual Review review(bool is_stuck) = 0;

  /// False while parts of the task are still to come.
  virtual bool is_complete() const { return true; }

  /// How many steps it may take to judge a run that is cut short. A time limit leaves room for
  /// them.
  virtual std::size_t closing_steps() const { return 0; }

  /// New points, or the next batch.
  virtual void resample() = 0;

  virtual State save() const = 0;
  virtual void load(const State& state) = 0;
};

}  // namespace scvhost
