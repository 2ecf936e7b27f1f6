#pragma once

#include <functional>
#include <limits>
#include <memory>

#include "host/optimize/optimizer.hpp"
#include "host/train/plan.hpp"
#include "host/train/task.hpp"

namespace scvhost {

/// Takes a task through its stages. Only `stop.seconds` and an interruption look at the clock, so
/// a run that is given the number of steps that another reached repeats it.
class Training {
 public:
  /// Called between steps, when the state may be saved. False interrupts the run.
  using Watcher = std::function<bool(bool reviewed)>;

  Training(std::vector<Stage> stages, StopRules stop, Task& task);

  StopReason run(const Watcher& watcher);

  /// Why `run` would take no step, if it would not. It moves on from a stage that is over.
  std::optional<StopReason> reason_to_stop();

  const Progress& progress() const { return progress_; }

  State save() const;
  void load(const State& state);

 private:
  static constexpr double infinity = std::numeric_limits<double>::infinity();

  /// What the latest step showed, or infinity. It is saved, so that a resumed run stops alike.
  struct Signs {
    double residual = infinity, gradient_norm = infinity, loss_change = infinity;
    bool is_finite = true;
  };

  bool is_stuck() const;
  bool stage_is_over() const;
  bool time_is_over() const;
  void begin_next_stage();
  double scheduled_share();
  void take_step();
  void measure_for_paper_rules(const Step& step);
  void review();

  std::vector<Stage> stages_;
  StopRules stop_;
  Task& task_;
  Progress progress_;
  std::unique_ptr<Optimizer> optimizer_;
  std::size_t stalls_ = 0;  ///< Steps in a row that found nothing
  bool exhausted_ = false;
  bool reviewed_ = false;    ///< By the latest step
  double step_seconds_ = 0;  ///< A mean over the latest few
  double previous_loss_ = infinity;
  Signs latest_;
};

}  // namespace scvhost
