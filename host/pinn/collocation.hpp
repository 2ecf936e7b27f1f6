#pragma once

#include <memory>

#include "host/engine/engine.hpp"
#include "host/pinn/approximation.hpp"

namespace scvhost {

/// How well the terms hold on some points.
struct Misfit {
  std::vector<double> losses;  ///< Of each term
  /// The total loss, with each root mean square replaced by a mean size. The few points next to a
  /// singularity decide the loss, but this follows the error.
  double score = 0;
};

/// The points of each term, for training and for checking, and the engines that hold them.
/// Every rank draws all the points, and evaluates its shard of them.
class Collocation {
 public:
  /// The first three must outlive this. There are no training points before the first `draw`.
  Collocation(const Problem& problem, const Settings& settings, const Approximation& approximation,
              ResidualScales scales, std::vector<std::size_t> counts);

  LeastSquares& engine() { return joined_ ? *joined_ : *training_; }
  const Program& program() const { return *program_; }
  std::size_t rows_per_point(std::size_t term) const { return residual_of_[term].size(); }
  const std::vector<Columns>& points() const { return training_points_.points; }

  /// The training points of a round. After round 0, adaptive samplers follow the residuals at `x`.
  void draw(std::uint64_t round, const at::Tensor& x);

  /// Each term's loss on points that training never sees. Data have no others.
  Misfit on_fresh_points(const at::Tensor& x);

  /// The same on the training points.
  Misfit on_training_points(const at::Tensor& x);

  /// From the next draw on.
  void set_counts(std::vector<std::size_t> counts) { counts_ = std::move(counts); }

  /// An InputError that names the term and the point, if a residual is not a number.
  void refuse_non_finite(const at::Tensor& x);

  /// Throws unless the engine on a card agrees with the one on the CPU.
  void check_device(const at::Tensor& x);

 private:
  /// For each term: evenly spread points, which share it equally, and then those of its foci.
  struct PointSets {
    std::vector<Columns> points;
    Columns focus_shares;  ///< [term][point of a focus]

    void set(const Problem& problem, std::size_t term, Columns spread, const UnitPoints& source);
  };

  void add_to_program(const Term& term, const Approximation& approximation, Program& program);
  Columns batch(std::size_t term, const Columns& points, const Column& focus_shares = {}) const;
  Columns batch(std::size_t term, const PointSets& sets) const;
  Misfit misfit(Engine& engine, const PointSets& sets, const at::Tensor& x) const;
  Columns sample(std::size_t term, std::uint64_t round, const at::Tensor& x);

  const Problem& problem_;
  const Settings& settings_;
  ResidualScales scales_;
  std::shared_ptr<Program> program_;
  std::vector<std::vector<std::size_t>> residual_of_;  ///< [term][real row]
  std::vector<std::size_t> counts_;
  PointSets training_points_, fresh_points_;
  std::unique_ptr<Engine> training_, fresh_, candidates_;

  // Only in a team of several ranks. `fresh_` stays whole, for what one rank asks by itself.
  std::unique_ptr<Engine> fresh_shard_;
  std::unique_ptr<LeastSquares> joined_;
};

}  // namespace scvhost
