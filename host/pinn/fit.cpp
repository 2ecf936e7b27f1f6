#include "host/pinn/fit.hpp"

#include <spdlog/spdlog.h>

#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include "host/pinn/footprint.hpp"

namespace scvhost {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Scales are revised at reviews 1, 2, 4 and so on, up to this one.
constexpr std::size_t last_revision = 16;

/// Residuals keep their scales until one is out by this factor.
constexpr double rebalanced_at = 2;

/// Each time that data prove noisy, their scale grows by this factor.
constexpr double relief_factor = 5;

/// Under this relative residual, the solution has its shape.
constexpr double close_residual = 1e-2;

/// While training, a field counts as varying by at least this share of its size.
constexpr double least_trained_amplitude = 0.1;

double largest_ratio(const ResidualScales& a, const ResidualScales& b) {
  double largest = 1;
  for (std::size_t t = 0; t < a.size(); ++t) {
    for (std::size_t r = 0; r < a[t].size(); ++r)
      largest = std::max({largest, a[t][r] / b[t][r], b[t][r] / a[t][r]});
  }
  return largest;
}

}  // namespace

State save_snapshot(const Snapshot& snapshot) {
  std::vector<double> components;
  for (const auto [offset, size] : snapshot.scales.components)
    components.insert(components.end(), {offset, size});
  return {
      {"hidden", to_tensor(std::vector<double>(snapshot.hidden.begin(), snapshot.hidden.end()))},
      {"scales", to_tensor(components)},
      {"wavenumbers", to_tensor(snapshot.scales.wavenumbers)},
      {"least_gap", to_tensor({&snapshot.scales.least_gap, 1})},
      {"parameters", to_tensor(snapshot.parameters)}};
}

Snapshot load_snapshot(const State& state) {
  const std::vector<double> hidden = to_vector(state.at("hidden"));
  Snapshot snapshot{{hidden.begin(), hidden.end()},
                    {{}, to_vector(state.at("wavenumbers"))},
                    to_vector(state.at("parameters"))};
  // The first release left gaps as they are.
  snapshot.scales.least_gap =
      state.contains("least_gap") ? state.at("least_gap").item<double>() : 0;
  const std::vector<double> components = to_vector(state.at("scales"));
  for (std::size_t k = 0; k + 1 < components.size(); k += 2)
    snapshot.scales.components.push_back({components[k], components[k + 1]});
  return snapshot;
}

Fit::Fit(const Problem& problem, const Settings& settings, Scales scales,
         std::vector<std::size_t> hidden, std::span<const double> start)
    : problem_(problem),
      settings_(settings),
      densities_(problem.terms.size(), 1),
      reliefs_(densities_) {
  reshape(std::move(hidden), std::move(scales));
  if (!start.empty()) x_.copy_(to_tensor(start));
  term_scales_ = balanced({problem, approximation_->scales});
  collocate();

  misfit_ = collocation_->on_fresh_points(x_);
  best_ = current();
  latest_checks_.fill(best_);
}

void Fit::check_start() {
  collocation_->refuse_non_finite(x_);
  if (!x_.is_cpu()) collocation_->check_device(x_);
}

/// The fields stay as they are, if there are any yet.
void Fit::reshape(std::vector<std::size_t> hidden, Scales scales) {
  auto next =
      std::make_unique<Approximation>(problem_, settings_, std::move(hidden), std::move(scales));
  const std::vector<double> parameters = approximation_
                                             ? next->carried_over(*approximation_, to_vector(x_))
                                             : next->initial_parameters();
  x_ = to_tensor(parameters).to(at::Device(settings_.engine.device));
  approximation_ = std::move(next);
}

ResidualScales Fit::balanced(const Sensitivity& sensitivity) const {
  ResidualScales scales;
  for (const Term& term : problem_.terms) scales.emplace_back(term.residuals.size(), 1);
  if (!settings_.automatic) return scales;
  scales = residual_scales(problem_, sensitivity);
  for (std::size_t t = 0; t < scales.size(); ++t) {
    for (double& scale : scales[t]) scale *= reliefs_[t] / std::sqrt(emphasis(problem_.terms[t]));
  }
  return scales;
}

std::vector<std::size_t> Fit::counts() const {
  return point_counts(problem_, settings_, approximation_->layout.size, densities_);
}

void Fit::collocate() {
  const bool is_first = !collocation_;
  collocation_ =
      std::make_unique<Collocation>(problem_, settings_, *approximation_, term_scales_, counts());
  if (is_first) refuse_large_footprint(problem_, settings_, collocation_->program(), counts());
  x_at_draw_ = x_.clone();
  collocation_->draw(round_, x_);
}

void Fit::resample() {
  if (settings_.automatic && reviews() > 2) {
    densify(problem_, collocation_->on_training_points(x_).losses, misfit_.losses, densities_);
    collocation_->set_counts(counts());
  }
  x_at_draw_ = x_.clone();
  collocation_->draw(++round_, x_);
}

/// Takes the sizes that the solution shows, where they are far from those in use.
void Fit::revise_scales(Review& found) {
  const bool is_close = misfit_.score < close_residual * close_residual;
  Scales revised = revised_scales(problem_, approximation_->scales,
                                  approximation_->trial(to_vector(x_)), is_close);
  found.reshaped = revised.components != approximation_->scales.components;
  if (found.reshaped) reshape(approximation_->hidden, std::move(revised));
  ResidualScales measured =
      balanced({problem_, approximation_->scales, approximation_->trial(to_vector(x_)),
                is_close ? least_trained_amplitude : 0.5});
  if (!found.reshaped && largest_ratio(measured, term_scales_) <= rebalanced_at) return;
  found.rescaled = true;
  rescale(std::move(measured));
}

void Fit::relieve_noisy_data(const std::vector<double>& earlier_losses, Review& found) {
  if (!problem_.has_data()) return;
  // On fresh points, an equation that already bends between its points would hide the noise.
  const std::vector<double> losses = collocation_->on_training_points(x_).losses;
  ResidualScales scales = term_scales_;
  for (std::size_t t = 0; t < scales.size(); ++t) {
    if (!is_noise(problem_, t, earlier_losses, losses, reliefs_[t])) continue;
    reliefs_[t] *= relief_factor;
    for (double& scale : scales[t]) scale *= relief_factor;
    found.rescaled = true;
  }
  if (found.rescaled) rescale(std::move(scales));
}

void Fit::rescale(ResidualScales scales) {
  term_scales_ = std::move(scales);
  collocate();
  misfit_ = collocation_->on_fresh_points(x_);
  record_.settled = reviews();
}

Review Fit::review(bool /*is_stuck*/) {
  Review found{};
  const Misfit earlier = std::exchange(misfit_, collocation_->on_fresh_points(x_));
  if (settings_.automatic) relieve_noisy_data(earlier.losses, found);
  const std::size_t number = reviews() + 1;
  if (settings_.automatic && number <= last_revision && std::has_single_bit(number))
    revise_scales(found);
  const double best =
      record_.at_reviews.empty() || found.rescaled ? infinity : record_.at_reviews.back();
  const double score = misfit_.score;
  if (score < best || (!settings_.automatic && std::isfinite(score))) best_ = current();
  record_.at_reviews.push_back(score < best ? score : best);
  latest_checks_ = {latest_checks_[1], current()};
  found.residual = std::sqrt(score);

  const Advice advice = advise(record_, settings_, approximation_->layout.size);
  found.exhausted = advice == Advice::finish;
  if (advice == Advice::grow) {
    record_.at_growths.push_back(record_.at_reviews.back());
    reshape(grown_widths(approximation_->hidden), approximation_->scales);
    collocate();
    found.reshaped = true;
    record_.settled = reviews();
    spdlog::debug("widened the network to {} parameters", approximation_->layout.size);
  }
  return found;
}

Snapshot Fit::current() const {
  return {approximation_->hidden, approximation_->scales, to_vector(x_)};
}

Snapshot Fit::result() const {
  const double best =
      record_.at_reviews.empty() || !settings_.automatic ? infinity : record_.at_reviews.back();
  return collocation_->on_fresh_points(x_).score < best ? current() : best_;
}

State Fit::save() const {
  State state = {{"counts", to_tensor(std::array{static_cast<double>(round_),
                                                 static_cast<double>(record_.settled)})},
                 {"at_draw", x_at_draw_},
                 {"reliefs", to_tensor(reliefs_)},
                 {"densities", to_tensor(densities_)},
                 {"losses", to_tensor(misfit_.losses)},
                 {"growths", to_tensor(record_.at_growths)},
                 {"best_losses", to_tensor(record_.at_reviews)}};
  for (std::size_t t = 0; t < term_scales_.size(); ++t)
    state[fmt::format("scales_{}", t)] = to_tensor(term_scales_[t]);
  nest(state, "current", save_snapshot(current()));
  nest(state, "best", save_snapshot(best_));
  nest(state, "earlier", save_snapshot(latest_checks_[0]));
  nest(state, "later", save_snapshot(latest_checks_[1]));
  return state;
}

void Fit::load(const State& state) {
  const std::vector<double> counts = to_vector(state.at("counts"));
  round_ = static_cast<std::uint64_t>(counts.at(0));
  record_.settled = static_cast<std::size_t>(counts.at(1));
  record_.at_growths = to_vector(state.at("growths"));
  record_.at_reviews = to_vector(state.at("best_losses"));
  reliefs_ = to_vector(state.at("reliefs"));
  densities_ = to_vector(state.at("densities"));
  misfit_.losses = to_vector(state.at("losses"));
  best_ = load_snapshot(nested(state, "best"));
  latest_checks_ = {load_snapshot(nested(state, "earlier")), load_snapshot(nested(state, "later"))};
  for (std::size_t t = 0; t < term_scales_.size(); ++t)
    term_scales_[t] = to_vector(state.at(fmt::format("scales_{}", t)));

  const Snapshot saved = load_snapshot(nested(state, "current"));
  approximation_.reset();
  reshape(saved.hidden, saved.scales);
  x_.copy_(state.at("at_draw"));
  collocate();
  x_.copy_(to_tensor(saved.parameters));
}

}  // namespace scvhost
