#pragma once

#include "host/model/model.hpp"
#include "host/pinn/settings.hpp"
#include "host/problem/scales.hpp"

namespace scvhost {

/// An independent seed for each purpose of a run.
enum class Purpose : std::uint64_t {
  weights,
  embedding,
  collocation,
  candidates,
  validation,
  verdict
};
std::uint64_t seed_for(std::uint64_t seed, Purpose purpose, std::uint64_t index = 0);

enum class Ansatz { applied, left_out };

/// The networks that stand for a problem's fields: one for each region, and one for each unknown
/// field. It rewrites expressions of fields and unknowns as expressions of what is trained,
/// in a graph of its own.
class Approximation {
 public:
  Approximation(const Problem& problem, const Settings& settings, std::vector<std::size_t> widths,
                Scales field_scales);

  Expr lower(Expr expr, Ansatz ansatz = Ansatz::applied) const;

  /// What the columns of a term's points stand for in lowered expressions.
  Exprs symbols_of(const Term& term) const;

  /// The linear terms of a real residual, applied to the real fields' imaginary outputs.
  Expr imaginary_residual(Expr residual) const;

  /// An unknown constant, and its derivative by the number that is trained for it.
  std::pair<double, double> constant_and_slope(std::size_t constant, double trained) const;

  std::vector<double> initial_parameters() const;

  /// The parameters that give the same fields as `parameters` gave under `earlier`, which may have
  /// other scales and narrower layers.
  std::vector<double> carried_over(const Approximation& earlier,
                                   std::span<const double> parameters) const;

  /// What it derives goes into yet another graph, which ends with it.
  Trial trial(std::vector<double> parameters, Ansatz ansatz = Ansatz::applied) const;

  Window window(std::vector<double> parameters) const;

  std::vector<std::size_t> hidden;
  Scales scales;
  std::vector<Network> networks;
  Layout layout;

 private:
  /// Where a real component comes from.
  struct Source {
    std::size_t network, neuron, row;
  };

  void add_network(const std::vector<const Field*>& fields);

  const Problem& problem_;
  const Settings& settings_;
  std::shared_ptr<Graph> graph_;
  Exprs coordinates_;
  std::vector<std::vector<double>> frequencies_;  ///< [network][feature]
  std::vector<Source> sources_;
  Exprs components_, imaginary_parts_, constants_;
};

}  // namespace scvhost
