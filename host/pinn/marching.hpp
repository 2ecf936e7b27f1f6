#pragma once

#include "host/pinn/fit.hpp"
#include "host/pinn/windows.hpp"

namespace scvhost {

/// A window's problem and what was found for it.
struct Solved {
  std::shared_ptr<const Problem> problem;
  std::shared_ptr<const Handover> solution;
  Motion motion;  ///< Of a closed window
};

/// The task of solving a problem: one Fit, or one for each window of time in turn.
class Marching final : public Task {
 public:
  /// The settings must outlive this. With `from`, all of time is one window.
  Marching(const Problem& problem, const Settings& settings, const std::optional<Snapshot>& from);

  Objective& objective() override { return fit_->objective(); }
  at::Tensor& parameters() override { return fit_->parameters(); }
  Review review(bool is_stuck) override;
  void resample() override { fit_->resample(); }
  /// Those of the verdict's look ahead, which only a small network gets.
  std::size_t closing_steps() const override;
  State save() const override;
  void load(const State& state) override;

  /// The windows so far, the open one included: at its best, or else as it is at this moment.
  std::vector<Solved> windows(bool best) const;

  /// The open window at its last two reviews.
  std::vector<Solved> latest_checks() const;

  const Problem& open_problem() const { return *open_; }
  const Fit& fit() const { return *fit_; }

  /// Whether the windows so far reach the end of time.
  bool is_complete() const override;

 private:
  Range open_times() const;
  double first_length() const;
  /// The next edge of a pulse after `time`, or else the end of time.
  double next_stop(double time) const;
  std::shared_ptr<const Problem> window(Range times, const Solved& earlier) const;
  void begin(Range times, const Solved& earlier);
  Solved solved(const Snapshot& snapshot) const;
  Solved closed(const Snapshot& snapshot) const;
  bool advance(const Review& found);

  Problem whole_;
  const Settings& settings_;
  bool chooses_windows_ = false;  ///< Never in a run that starts from another
  bool marches_ = false;
  std::vector<double> pulse_edges_;  ///< No window that the host chooses reaches across one
  std::vector<Solved> closed_;
  std::shared_ptr<const Problem> open_;
  std::unique_ptr<Fit> fit_;
  std::size_t retries_ = 0;  ///< Of the open window
};

}  // namespace scvhost
