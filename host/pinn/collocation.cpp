#include "host/pinn/collocation.hpp"

#include <algorithm>
#include <cmath>

#include "host/optimize/state.hpp"
#include "host/problem/foci.hpp"
#include "host/ranks/ranks.hpp"
#include "host/ranks/sharded.hpp"

namespace scvhost {
namespace {

constexpr std::size_t fresh_inside = 8192, fresh_on_boundary = 2048;

UnitPoints from_plugin(const Instance& sampler, std::uint64_t seed, std::uint64_t round) {
  return [&sampler, seed, round](std::size_t dimension, std::size_t count, std::uint64_t stream) {
    return sample_unit_cube(sampler, dimension, count, seed + stream, round);
  };
}

double share_of(std::size_t point, std::size_t points, const Column& focus_shares) {
  const std::size_t spread = points - focus_shares.size();
  return point < spread ? 1 / static_cast<double>(spread) : focus_shares[point - spread];
}

}  // namespace

/// The foci together get about half as many points as are spread evenly.
void Collocation::PointSets::set(const Problem& problem, std::size_t t, Columns spread,
                                 const UnitPoints& source) {
  constexpr std::size_t least_in_focus = 4;
  points.resize(problem.terms.size());
  focus_shares.resize(problem.terms.size());
  const Term& term = problem.terms[t];
  const std::size_t all = row_count(spread) / 2;
  points[t] = std::move(spread);
  focus_shares[t].clear();
  for (const Focus& focus : term.foci) {
    const auto [drawn, share] =
        points_in(problem, term, focus, std::max(least_in_focus, all / term.foci.size()), source);
    append_rows(points[t], drawn);
    focus_shares[t].insert(focus_shares[t].end(), row_count(drawn), share);
  }
}

Collocation::Collocation(const Problem& problem, const Settings& settings,
                         const Approximation& approximation, ResidualScales scales,
                         std::vector<std::size_t> counts)
    : problem_(problem),
      settings_(settings),
      scales_(std::move(scales)),
      program_(std::make_shared<Program>(approximation.networks, problem.constants.size())),
      counts_(std::move(counts)) {
  for (const Term& term : problem.terms)
    term.block.blame([&] { add_to_program(term, approximation, *program_); });
  training_ = make_engine(program_, settings.engine);
  fresh_ = make_engine(program_, settings.engine);
  candidates_ = make_engine(program_, settings.engine);
  if (team().size > 1) {
    fresh_shard_ = make_engine(program_, settings.engine);
    joined_ = join_shards(*training_);
  }
  for (std::size_t t = 0; t < problem.terms.size(); ++t) {
    const Term& term = problem.terms[t];
    const std::size_t count = term.role == Role::equation ? fresh_inside : fresh_on_boundary;
    const UnitPoints source = random_unit_points(seed_for(settings.seed, Purpose::validation, t));
    fresh_points_.set(problem, t, problem.points_of(term, count, source), source);
    const Columns fresh = batch(t, fresh_points_);
    fresh_->set_batch(t, fresh);
    if (fresh_shard_) fresh_shard_->set_batch(t, shard_of(fresh));
  }
}

void Collocation::add_to_program(const Term& term, const Approximation& approximation,
                                 Program& program) {
  Exprs rows;
  std::vector<std::size_t>& residual_of = residual_of_.emplace_back();
  for (std::size_t r = 0; r < term.residuals.size(); ++r) {
    const Value value = term.residuals[r].value;
    const bool is_latent =
        settings_.network.imaginary_residual && term.role == Role::equation && value.is_real();
    const Expr imaginary =
        is_latent ? approximation.imaginary_residual(value.re) : approximation.lower(value.im);
    rows.push_back(approximation.lower(value.re));
    if (!imaginary.is(0)) rows.push_back(imaginary);
    residual_of.resize(rows.size(), r);
  }
  program.add_term(approximation.symbols_of(term), rows);
}

/// Each row is scaled by sqrt(weight × share) / scale, so that the loss is a plain sum of squares.
Columns Collocation::batch(std::size_t t, const Columns& points, const Column& focus_shares) const {
  const Term& term = problem_.terms[t];
  const Columns weights = weights_at(problem_, term, points);
  Columns row_scales;
  for (const std::size_t r : residual_of_[t]) {
    const double scale = term.residuals[r].scale.value_or(scales_[t][r]);
    Column& entries = row_scales.emplace_back(weights[r]);
    for (std::size_t n = 0; n < entries.size(); ++n)
      entries[n] = std::sqrt(entries[n] * share_of(n, entries.size(), focus_shares)) / scale;
  }
  return make_batch(program_->terms[t], points, std::move(row_scales));
}

Columns Collocation::batch(std::size_t t, const PointSets& sets) const {
  return batch(t, sets.points[t], sets.focus_shares[t]);
}

Columns Collocation::sample(std::size_t t, std::uint64_t round, const at::Tensor& x) {
  const Term& term = problem_.terms[t];
  const Instance& sampler = settings_.sampling_for(term).sampler;
  const Adaptive* const adaptive = settings_.adaptive_of(term);
  const bool adapts = adaptive && round > 0;
  const std::size_t count = counts_[t] * (adapts ? adaptive->candidates : 1);
  Columns points = problem_.points_of(
      term, count, from_plugin(sampler, seed_for(settings_.seed, Purpose::collocation, t), round));
  if (!adapts || row_count(points) <= counts_[t]) return points;

  const Shard own_part = shard_of(row_count(points));
  candidates_->set_batch(t, shard_of(batch(t, points)));
  const at::Tensor rows = candidates_->residuals(x).view(
      {std::ssize(residual_of_[t]), static_cast<std::int64_t>(own_part.size)});
  candidates_->set_batch(t, {});
  std::vector<double> sizes(row_count(points));
  std::ranges::copy(to_vector(rows.square().sum(0).sqrt_().nan_to_num_(0, 0)),
                    sizes.data() + own_part.first);
  sum_over_ranks(sizes);
  return take_rows(points,
                   select_candidates(adaptive->sampler, sizes, counts_[t],
                                     seed_for(settings_.seed, Purpose::candidates, t), round));
}

void Collocation::draw(std::uint64_t round, const at::Tensor& x) {
  const bool is_first = points().empty();
  for (std::size_t t = 0; t < problem_.terms.size(); ++t) {
    const Term& term = problem_.terms[t];
    if (term.role == Role::data && !is_first) continue;
    training_points_.set(problem_, t, sample(t, round, x),
                         from_plugin(settings_.sampling_for(term).sampler,
                                     seed_for(settings_.seed, Purpose::collocation, t), round));
    training_->set_batch(t, shard_of(batch(t, training_points_)));
  }
}

void Collocation::check_device(const at::Tensor& x) {
  std::vector<Columns> batches;
  batches.reserve(points().size());
  for (std::size_t t = 0; t < points().size(); ++t) batches.push_back(batch(t, training_points_));
  check_against_cpu(*training_, program_, settings_.engine.precision, batches, x);
  for (std::size_t t = 0; t < batches.size(); ++t) training_->set_batch(t, shard_of(batches[t]));
}

Misfit Collocation::on_fresh_points(const at::Tensor& x) {
  return misfit(team().size > 1 ? *fresh_shard_ : *fresh_, fresh_points_, x);
}

Misfit Collocation::on_training_points(const at::Tensor& x) {
  return misfit(*training_, training_points_, x);
}

Misfit Collocation::misfit(Engine& engine, const PointSets& sets, const at::Tensor& x) const {
  const std::vector<double> residuals = to_vector(engine.residuals(x));
  const std::size_t terms = problem_.terms.size();
  std::vector<double> sums;  // The mean square and the mean size, for each real row of each term
  auto next = residuals.begin();
  for (std::size_t t = 0; t < terms; ++t) {
    const std::size_t count = row_count(sets.points[t]);
    const auto [first, size] = shard_of(count);
    for (std::size_t row = 0; row < rows_per_point(t); ++row) {
      double squares = 0;
      double sizes = 0;
      for (std::size_t n = first; n < first + size; ++n, ++next) {
        squares += *next * *next;
        sizes += std::abs(*next) * std::sqrt(share_of(n, count, sets.focus_shares[t]));
      }
      sums.insert(sums.end(), {squares, sizes});
    }
  }
  sum_over_ranks(sums);
  Misfit found{std::vector<double>(terms)};
  for (std::size_t t = 0, k = 0; t < terms; ++t) {
    for (std::size_t row = 0; row < rows_per_point(t); ++row, k += 2) {
      found.losses[t] += sums[k];
      found.score += sums[k + 1] * sums[k + 1];
    }
  }
  return found;
}

void Collocation::refuse_non_finite(const at::Tensor& x) {
  for (const auto& [engine, sets] : {std::pair(fresh_.get(), &fresh_points_.points),
                                     {training_.get(), &training_points_.points}}) {
    const std::vector<double> residuals = to_vector(engine->residuals(x));
    auto next = residuals.begin();
    for (std::size_t t = 0; t < sets->size(); ++t) {
      const Term& term = problem_.terms[t];
      const std::size_t count = row_count((*sets)[t]);
      const auto [first, size] = engine == fresh_.get() ? Shard{0, count} : shard_of(count);
      for (const std::size_t r : residual_of_[t]) {
        for (std::size_t n = first; n < first + size; ++n) {
          if (std::isfinite(*next++)) continue;
          term.block.fail(
              "the residual \"{}\" is not finite at {}. Look for a logarithm, a root or a division "
              "there; if it is of a field, keep that field in range with an ansatz or abs.",
              term.residuals[r].name, problem_.domain.describe((*sets)[t], n));
        }
      }
    }
  }
}

}  // namespace scvhost
