// A Problem is fields, unknowns and terms. Equations, conditions and observations are all terms.
#pragma once

#include <memory>

#include "host/plugin/calls.hpp"
#include "host/problem/locus.hpp"

namespace scvhost {

struct Field {
  std::string name;
  Value value;  ///< Its symbols, whose indices number the real components of all fields
  std::optional<std::size_t> region;   ///< None for an unknown field, which spans them all
  std::vector<std::size_t> arguments;  ///< The coordinates that it depends on
  /// The field, in terms of the network's output, for which its own symbols then stand.
  std::optional<Value> ansatz;
  std::optional<double> guess;
  double gain = 1;  ///< The mean factor by which the ansatz passes the network's output on
  /// For a window of time: under this size the field is as good as zero, beside what is to come.
  double least_size = 0;

  Exprs parts() const { return value.is_real() ? Exprs{value.re} : Exprs{value.re, value.im}; }
};

struct UnknownConstant {
  std::string name;
  double guess;
  std::optional<double> min, max;
};

struct Residual {
  std::string name;
  Value value;
  Expr weight;                  ///< Of the point alone
  std::optional<double> scale;  ///< If the manifest gives one
};

enum class Role { equation, condition, data };

/// Something in a formula or a shape that is too small for evenly spread points to find.
struct Feature {
  std::string origin;
  Intervals box;   ///< In the coordinates
  bool is_sample;  ///< One of a few that stand for more than can be listed, as along a curve
};

/// A box of a patch's unit cube, at or around a feature.
struct Focus {
  std::size_t feature, patch;
  Intervals unit;
};

/// Its loss is the mean over its points of Σ weight |residual / scale|².
struct Term {
  std::string name;
  Entry block;
  Role role;
  std::vector<Residual> residuals;
  Locus locus;
  std::optional<std::size_t> count;  ///< Of points, if the manifest gives one

  /// Data come with their own points.
  Columns given;
  /// Otherwise, the observed columns for drawn points, if the residuals have any.
  std::function<Columns(const Columns& points)> observe;
  std::size_t observed = 0;

  std::vector<Focus> foci;
};

struct Problem {
  std::shared_ptr<Graph> graph;
  Domain domain;
  std::vector<Setting> regions;
  std::vector<Field> fields;
  std::size_t components = 0;
  std::vector<UnknownConstant> constants;
  std::vector<Term> terms;
  std::vector<Locus> free;     ///< Where the manifest says that no condition is needed
  std::vector<bool> periodic;  ///< For each coordinate: whether the network repeats along it
  std::vector<bool> joined;    ///< Whether its two faces are one, in the network or by penalty
  Names outputs;
  Names plugins;
  std::vector<Feature> features;
  Names units;  ///< For each file of observations that gives units, its name and those

  const Exprs& coordinates() const { return regions.front().scope.coordinates(); }
  Exprs symbols_of(const Term& term) const { return point_symbols(domain, *graph, term.observed); }
  bool has_data() const;

  /// The position in `fields` of the one that a field symbol belongs to.
  std::size_t field_of(Expr leaf) const;

  /// `expr` with each field that has an ansatz replaced by it.
  Expr through_ansatz(Expr expr) const;

  /// The term's own points, or `count` drawn from `source`.
  Columns points_of(const Term& term, std::size_t count, const UnitPoints& source) const;
};

/// Reads every block of the manifest that states the problem, and refuses one that is ill posed.
Problem read_problem(const Entry& manifest, const Registry& registry);

/// Drawn points, with the term's observed columns after their own.
Columns with_observed(const Term& term, Columns points);

/// The real part of each residual, and its imaginary part unless that is zero.
Exprs real_parts(const Term& term);

/// [residual][point]. A weight that is negative or not finite is an InputError.
Columns weights_at(const Problem& problem, const Term& term, const Columns& points);

/// A residual that only asks one component to equal something known.
struct Pin {
  Expr component;
  Expr target;
};
std::optional<Pin> as_pin(Expr residual, const Exprs& coordinates);

}  // namespace scvhost
