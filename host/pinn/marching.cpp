#include "host/pinn/marching.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "host/problem/pulses.hpp"

namespace scvhost {
namespace {

/// A window is as long as the solution takes to turn through this many radians. Windows of an ODE
/// cost little, and short ones are the quickest to train.
double window_radians(const Domain& domain) { return domain.space.empty() ? 8 : 12; }

/// A problem that is over within this many windows is solved whole.
double fewest_windows(const Domain& domain) { return domain.space.empty() ? 1.5 : 2; }

constexpr double most_lengthening = 8;

constexpr std::size_t most_retries = 3;

/// A window closes at the first residual, and is tried again, shorter, if it ends above the second.
constexpr double good_residual = 5e-7, poor_residual = 1e-3;

/// A problem that is solved whole, and ends above this residual, starts again in windows. Its
/// rate was misjudged, so the first of them is short.
constexpr double lost_residual = 1e-2;

/// The reviews that a window may take. One that needs under a third of them was too short.
constexpr std::size_t window_reviews = 24;

/// The verdict's look ahead costs about one more check's training, and some seconds at most.
constexpr int steps_ahead = 10, most_parameters_ahead = 3000;

/// A field may be at rest until a pulse comes. The far tail of the pulse is then all that moves it,
/// and is not worth resolving.
void allow_for_pulse(Range times, Problem& problem) {
  constexpr double negligible = 1e-2;
  const Problem pulse = within(problem, times, nullptr);
  const Scales scales = infer_scales(pulse);
  for (Field& field : problem.fields)
    field.least_size = negligible * scales.components[field.value.re->symbol.index].size;
}

}  // namespace

Marching::Marching(const Problem& problem, const Settings& settings,
                   const std::optional<Snapshot>& from)
    : whole_(problem), settings_(settings), open_(std::make_shared<Problem>(problem)) {
  if (from) {
    fit_ = std::make_unique<Fit>(*open_, settings, from->scales, from->hidden, from->parameters);
    fit_->check_start();
    return;
  }
  const Scales scales = settings.automatic ? settings.inferred : unit_scales(problem);
  chooses_windows_ =
      !settings.windows && settings.automatic && settings.open_ended && can_march(problem);
  if (chooses_windows_) {
    const auto [first, edges] = find_pulses(problem, scales);
    pulse_edges_ = edges;
    if (first) allow_for_pulse({first->min, first->max}, whole_);
  }
  if (settings.windows > 1U || chooses_windows_) {
    const auto [start, end] = open_times();
    const double length = first_length();
    marches_ = settings.windows || !pulse_edges_.empty() ||
               end - start > fewest_windows(problem.domain) * length;
    if (marches_) begin({start, start + length}, {});
  }
  if (!marches_) fit_ = std::make_unique<Fit>(*open_, settings, scales, settings.network.hidden);
  fit_->check_start();
}

Range Marching::open_times() const {
  const Axis& time = open_->domain.coordinates[*whole_.domain.time];
  return {time.min, time.max};
}

double Marching::first_length() const {
  const std::size_t time = *whole_.domain.time;
  const Axis& axis = whole_.domain.coordinates[time];
  return settings_.windows ? (axis.max - axis.min) / static_cast<double>(*settings_.windows)
                           : window_radians(whole_.domain) / settings_.inferred.wavenumbers[time];
}

double Marching::next_stop(double time) const {
  const auto edge = std::ranges::upper_bound(pulse_edges_, time);
  return edge == pulse_edges_.end() ? whole_.domain.coordinates[*whole_.domain.time].max : *edge;
}

bool Marching::is_complete() const {
  return !marches_ || open_times().max == whole_.domain.coordinates[*whole_.domain.time].max;
}

std::shared_ptr<const Problem> Marching::window(Range times, const Solved& earlier) const {
  return std::make_shared<Problem>(within(whole_, times, earlier.solution));
}

/// The open window is given up only once the next one stands, since setting that up may fail.
void Marching::begin(Range times, const Solved& earlier) {
  const bool is_last = closed_.size() + (earlier.problem == open_ ? 2 : 1) == most_windows;
  // What would be left after this window joins it, if that is little.
  const std::size_t time = *whole_.domain.time;
  const double stop = next_stop(times.min);
  if (stop - times.max < (times.max - times.min) / 4) times.max = stop;
  if (is_last) times.max = whole_.domain.coordinates[time].max;
  spdlog::debug("window from {:g} to {:g}", times.min, times.max);
  const std::shared_ptr<const Problem> next = window(times, earlier);
  Scales scales = settings_.automatic ? infer_scales(*next) : unit_scales(*next);
  std::vector<std::size_t> hidden = settings_.network.hidden;
  if (settings_.automatic && earlier.solution) {
    Motion motion = earlier.motion;
    if (std::ranges::binary_search(pulse_edges_, times.min))
      motion.wavenumbers[time] = scales.wavenumbers[time];
    scales = continued_scales(*next, scales, motion);
    hidden = earlier.solution->approximation.hidden;
  }
  fit_ = std::make_unique<Fit>(*next, settings_, std::move(scales), std::move(hidden));
  open_ = next;
}

Solved Marching::solved(const Snapshot& snapshot) const {
  return {open_, std::make_shared<Handover>(
                     Approximation(*open_, settings_, snapshot.hidden, snapshot.scales),
                     snapshot.parameters)};
}

Solved Marching::closed(const Snapshot& snapshot) const {
  Solved window = solved(snapshot);
  window.motion = motion_of(*open_, snapshot.scales, window.solution->trial());
  return window;
}

/// Moves on from a window that has had its turn. False if there is nowhere to go.
bool Marching::advance(const Review& found) {
  const auto [start, end] = open_times();
  if (!settings_.windows && found.residual > poor_residual && retries_ < most_retries) {
    ++retries_;
    begin({start, start + (end - start) / 3}, closed_.empty() ? Solved{} : closed_.back());
    return true;
  }
  if (is_complete()) return false;
  const bool was_easy = 3 * fit_->reviews() <= window_reviews;
  const Solved done = closed(fit_->result());
  const double rate =
      continued_scales(*open_, unit_scales(*open_), done.motion).wavenumbers[*whole_.domain.time];
  const double fitting = window_radians(whole_.domain) / (rate * (end - start));
  const double growth =
      settings_.windows ? 1 : std::clamp(was_easy ? 2 * fitting : fitting, 1.0, most_lengthening);
  // The pace on one side of a pulse's edge says nothing of that on the other.
  const bool is_at_edge = std::ranges::binary_search(pulse_edges_, end);
  begin({end, end + (is_at_edge ? first_length() : growth * (end - start))}, done);
  closed_.push_back(done);
  retries_ = 0;
  return true;
}

Review Marching::review(bool is_stuck) {
  Review found = fit_->review(is_stuck);
  if (!marches_ && (found.exhausted || is_stuck) && found.residual > lost_residual &&
      chooses_windows_) {
    const auto [start, end] = open_times();
    begin({start, start + (end - start) / 10}, {});
    marches_ = true;
    return {.residual = std::numeric_limits<double>::infinity(), .restarted = true};
  }
  if (!marches_) return found;
  const double wanted = std::min(good_residual, settings_.stop.residual.value_or(1));
  const Stage& stage = settings_.stages.front();
  const bool has_had_its_turn =
      stage.steps ? fit_->reviews() >= *stage.steps / (stage.review * *settings_.windows)
                  : found.exhausted || found.residual < wanted || fit_->reviews() >= window_reviews;
  const bool has_moved = (has_had_its_turn || is_stuck) && advance(found);
  found.exhausted = has_had_its_turn && !has_moved;
  found.restarted = has_moved;
  if (has_moved || !is_complete()) found.residual = std::numeric_limits<double>::infinity();
  return found;
}

std::size_t Marching::closing_steps() const {
  return fit_->parameters().size(0) <= most_parameters_ahead ? steps_ahead : 0;
}

std::vector<Solved> Marching::windows(bool best) const {
  std::vector<Solved> all = closed_;
  all.push_back(solved(best ? fit_->result() : fit_->current()));
  return all;
}

std::vector<Solved> Marching::latest_checks() const {
  return {solved(fit_->latest_checks()[0]), solved(fit_->latest_checks()[1])};
}

State Marching::save() const {
  State state;
  nest(state, "open", fit_->save());
  nest(state, "result", save_snapshot(fit_->result()));  // For start_from
  if (!marches_) return state;
  std::vector<double> ends;
  for (const auto& [problem, solution, motion] : closed_) {
    const Approximation& approximation = solution->approximation;
    nest(state, fmt::format("window_{}", ends.size()),
         save_snapshot({approximation.hidden, approximation.scales, solution->parameters}));
    ends.push_back(problem->domain.coordinates[*whole_.domain.time].max);
  }
  ends.push_back(open_times().max);
  state["ends"] = to_tensor(ends);
  state["retries"] = to_tensor(std::array{static_cast<double>(retries_)});
  return state;
}

void Marching::load(const State& state) {
  marches_ = state.contains("ends");
  fit_.reset();
  open_ = std::make_shared<Problem>(whole_);
  if (marches_) {
    const std::vector<double> ends = to_vector(state.at("ends"));
    open_ = window({open_times().min, ends.at(0)}, {});
    for (std::size_t w = 1; w < ends.size(); ++w) {
      closed_.push_back(closed(load_snapshot(nested(state, fmt::format("window_{}", w - 1)))));
      open_ = window({ends[w - 1], ends[w]}, closed_.back());
    }
    retries_ = state.at("retries").item<std::int64_t>();
  }
  const Snapshot current = load_snapshot(nested(state, "open.current"));
  fit_ = std::make_unique<Fit>(*open_, settings_, current.scales, current.hidden);
  fit_->load(nested(state, "open"));
}

}  // namespace scvhost
