#include "host/train/training.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "host/optimize/optimizers.hpp"
#include "host/ranks/ranks.hpp"

namespace scvhost {
namespace {

/// Where new points may free an optimizer that is stuck, it gets this many sets of them.
constexpr std::size_t most_stalls = 3;

std::unique_ptr<Optimizer> make_optimizer(const Stage& stage, const Task& task) {
  switch (stage.method) {
    case Method::adam:
    case Method::soap:
      return make_adam({stage.rate, stage.final_rate, stage.steps.value_or(1), task.matrices(),
                        stage.weight_decay, stage.method == Method::soap});
    case Method::lbfgs: return make_lbfgs(stage.history);
    case Method::ssbroyden: return make_ssbroyden();
    case Method::lm: break;
  }
  return make_levenberg_marquardt();
}

bool is_finite(const at::Tensor& values) { return values.isfinite().all().item<bool>(); }

/// The clock and an interruption are rank 0's. So are the parameters, which would drift apart on
/// ranks that round differently.
void follow_first_rank(at::Tensor& x, double& seconds, bool& go_on) {
  std::vector<double> message = to_vector(x);
  const std::size_t size = message.size();
  message.insert(message.end(), {seconds, go_on ? 1.0 : 0.0});
  take_from_first_rank(message);
  x.copy_(to_tensor({message.data(), size}));
  seconds = message[size];
  go_on = message[size + 1] != 0;
}

}  // namespace

Training::Training(std::vector<Stage> stages, StopRules stop, Task& task)
    : stages_(std::move(stages)), stop_(std::move(stop)), task_(task) {
  begin_next_stage();
}

void Training::begin_next_stage() {
  const Stage& stage = stages_.at(progress_.stages.size());
  progress_.stages.push_back({stage.method});
  optimizer_ = make_optimizer(stage, task_);
  task_.begin_stage(stage);
  stalls_ = 0;
  exhausted_ = false;
}

bool Training::is_stuck() const {
  return stalls_ >= (stages_[progress_.stages.size() - 1].resample > 0 ? most_stalls : 1);
}

bool Training::stage_is_over() const {
  const Stage& stage = stages_[progress_.stages.size() - 1];
  return is_stuck() || (stage.steps ? progress_.stages.back().steps >= *stage.steps : exhausted_);
}

bool Training::time_is_over() const {
  if (!stop_.seconds) return false;
  const double closing = static_cast<double>(task_.closing_steps()) * step_seconds_;
  return progress_.seconds() + std::min(closing, *stop_.seconds / 4) >= *stop_.seconds;
}

std::optional<StopReason> Training::reason_to_stop() {
  const auto meets = [](double value, std::optional<double> limit) {
    return limit && value <= *limit;
  };
  if (!latest_.is_finite) return StopReason::not_finite;
  if (meets(latest_.residual, stop_.residual)) return StopReason::residual;
  if (meets(latest_.gradient_norm, stop_.gradient_norm)) return StopReason::gradient_norm;
  if (meets(latest_.loss_change, stop_.loss_change)) return StopReason::loss_change;
  while (stage_is_over() && progress_.stages.size() < stages_.size()) begin_next_stage();
  if (is_stuck()) return StopReason::stalled;
  if (stage_is_over()) return stages_.back().steps ? StopReason::completed : StopReason::converged;
  if (stop_.steps && progress_.steps() >= *stop_.steps) return StopReason::steps;
  if (time_is_over()) return StopReason::seconds;
  return std::nullopt;
}

StopReason Training::run(const Watcher& watcher) {
  using Clock = std::chrono::steady_clock;
  bool go_on = true;
  for (Clock::time_point mark = Clock::now();;) {
    if (const auto reason = reason_to_stop()) return *reason;
    if (!go_on) return StopReason::interrupted;
    try {
      take_step();
    } catch (const OutOfRange&) {
      latest_.is_finite = reviewed_ = false;
    }
    const Clock::time_point now = Clock::now();
    const double before = progress_.seconds();
    progress_.stages.back().seconds +=
        std::chrono::duration<double>(now - std::exchange(mark, now)).count();
    go_on = watcher(reviewed_);
    if (team().size > 1)
      follow_first_rank(task_.parameters(), progress_.stages.back().seconds, go_on);
    step_seconds_ = std::lerp(step_seconds_, progress_.seconds() - before, 0.3);
  }
}

/// A stage that has no steps of its own takes what `stop` leaves it. A recorded pace is followed,
/// unless `stop` has since been made to go past its end.
double Training::scheduled_share() {
  const Stage& stage = stages_[progress_.stages.size() - 1];
  const StageRecord& record = progress_.stages.back();
  if (stage.steps) return rate_share({{0, *stage.steps}}, record.steps);
  const std::size_t earlier = progress_.steps() - record.steps;
  if (const auto& pace = stop_.pace;
      pace && !pace->empty() && !stop_.seconds && stop_.steps <= earlier + pace->back().end)
    return rate_share(progress_.pace = *pace, record.steps);
  const auto done = [](double own, double all, double limit) {
    return own / (limit - (all - own));
  };
  const double of_steps =
      stop_.steps ? done(static_cast<double>(record.steps), static_cast<double>(progress_.steps()),
                         static_cast<double>(*stop_.steps))
                  : 0;
  const double of_seconds =
      stop_.seconds ? done(record.seconds, progress_.seconds(), *stop_.seconds) : 0;
  revise(progress_.pace, record.steps, std::max(of_steps, of_seconds));
  return rate_share(progress_.pace, record.steps);
}

void Training::take_step() {
  const Stage& stage = stages_[progress_.stages.size() - 1];
  StageRecord& record = progress_.stages.back();
  if (stage.anneals) optimizer_->scale_rate(scheduled_share());
  const Step step = optimizer_->step(task_.objective(), task_.parameters());
  ++record.steps;
  record.evaluations += static_cast<std::size_t>(step.evaluations);
  latest_ = {};

  // One unlucky point must not end a run, so a fault too is given its sets of new points.
  const bool is_due =
      record.steps % stage.review == 0 || record.steps == stage.steps || step.stalled;
  const bool is_faulty = is_due && !is_finite(step.loss.add(step.gradient.sum()));
  const bool has_stalled = step.stalled || is_faulty;

  stalls_ = has_stalled ? stalls_ + 1 : (step.is_unchecked && !is_due ? stalls_ : 0);
  reviewed_ = is_due && !is_faulty && is_finite(task_.parameters());
  latest_.is_finite = is_faulty ? !stage_is_over() : reviewed_ == is_due;
  if (!latest_.is_finite) return;

  if (task_.is_complete()) measure_for_paper_rules(step);
  if (reviewed_) review();
  if (stage.resample > 0 && (record.steps % stage.resample == 0 || has_stalled)) {
    task_.resample();
    optimizer_->objective_changed();
  }
}

/// Equations 91 and 92 of the SCV-PINN paper. Each waits for the device, so only if asked for.
void Training::measure_for_paper_rules(const Step& step) {
  if (stop_.gradient_norm) latest_.gradient_norm = step.gradient.norm().item<double>();
  if (stop_.loss_change && !step.stalled) {
    const auto loss = step.loss.item<double>();
    latest_.loss_change = std::abs(loss - std::exchange(previous_loss_, loss));
  }
}

void Training::review() {
  const Review found = task_.review(is_stuck());
  if (found.restarted) optimizer_ = make_optimizer(stages_[progress_.stages.size() - 1], task_);
  if (found.rescaled) optimizer_->objective_changed();
  if (found.reshaped) optimizer_->parameters_changed();
  if (found.reshaped || found.restarted) stalls_ = 0;
  exhausted_ = found.exhausted;
  latest_.residual = found.residual;
}

State Training::save() const {
  std::vector<double> records;
  for (const StageRecord& record : progress_.stages) {
    records.insert(records.end(), {static_cast<double>(record.steps),
                                   static_cast<double>(record.evaluations), record.seconds});
  }
  State state = {
      {"stages", to_tensor(records).view({-1, 3})},
      {"rules",
       to_tensor(std::array{static_cast<double>(stalls_), exhausted_ ? 1.0 : 0.0, previous_loss_})},
      {"latest", to_tensor(std::array{latest_.residual, latest_.gradient_norm, latest_.loss_change,
                                      latest_.is_finite ? 1.0 : 0.0})}};
  std::vector<double> estimates;
  for (const auto [step, end] : progress_.pace)
    estimates.insert(estimates.end(), {static_cast<double>(step), static_cast<double>(end)});
  state["step_seconds"] = to_tensor({&step_seconds_, 1});
  state["pace"] = to_tensor(estimates);
  nest(state, "optimizer", optimizer_->save());
  nest(state, "task", task_.save());
  return state;
}

void Training::load(const State& state) {
  progress_.stages.clear();
  for (const at::Tensor& row : state.at("stages").unbind()) {
    const std::vector<double> record = to_vector(row);
    begin_next_stage();
    progress_.stages.back() = {progress_.stages.back().method,
                               static_cast<std::size_t>(record.at(0)),
                               static_cast<std::size_t>(record.at(1)), record.at(2)};
  }
  const std::vector<double> rules = to_vector(state.at("rules"));
  stalls_ = static_cast<std::size_t>(rules.at(0));
  exhausted_ = rules.at(1) != 0;
  previous_loss_ = rules.at(2);
  const std::vector<double> latest = to_vector(state.at("latest"));
  latest_ = {latest.at(0), latest.at(1), latest.at(2), latest.at(3) != 0};
  const std::vector<double> estimates = to_vector(state.at("pace"));
  for (std::size_t k = 0; k + 1 < estimates.size(); k += 2)
    progress_.pace.push_back(
        {static_cast<std::size_t>(estimates[k]), static_cast<std::size_t>(estimates[k + 1])});
  if (state.contains("step_seconds")) step_seconds_ = state.at("step_seconds").item<double>();
  optimizer_->load(nested(state, "optimizer"));
  task_.load(nested(state, "task"));
}

}  // namespace scvhost
