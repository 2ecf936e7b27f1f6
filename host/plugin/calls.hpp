// The host's calls into plugins, one for each kind. A fault names the plugin and its block.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "host/base/columns.hpp"
#include "host/expr/scope.hpp"
#include "host/plugin/instance.hpp"
#include "host/plugin/sample_layout.hpp"

namespace scvhost {

struct NamedValue {
  std::string name;
  Value value;
};

struct Range {
  double min, max;
};

/// What equations and conditions see of the problem. The equation fills in the last three.
struct Setting {
  Scope scope;
  std::vector<Range> ranges;   ///< One per coordinate
  std::size_t components = 0;  ///< The real parts of all fields so far, which numbers the next
  std::vector<NamedValue> fields;
  std::vector<NamedValue> equation;
};

/// A new field's symbols, numbered from `components`, which is advanced.
Value make_field(const Scope& scope, const std::string& name, bool is_complex,
                 std::size_t& components);

/// The highest derivative of `field` along a coordinate in `residuals`.
std::size_t highest_order(std::span<const NamedValue> residuals, Value field, std::size_t axis);

struct Periodicity {
  std::size_t coordinate;
  bool exact;
};

struct TracedCondition {
  std::vector<NamedValue> residuals;
  std::optional<Periodicity> periodicity;
};

struct TracedActivation {
  /// One real function of local 0, or the two parts of a function of local 0 + i local 1.
  /// Trained parameters are the locals after those.
  Exprs parts;
  std::vector<double> initial_parameters;
};

void trace_equation(const Instance& instance, Setting& setting);
TracedCondition trace_condition(const Instance& instance, Setting& setting);
TracedActivation trace_activation(const Instance& instance, Graph& graph, bool for_complex = true);

/// [count][dimension], within the unit cube.
std::vector<double> sample_unit_cube(const Instance& instance, std::size_t dimension,
                                     std::size_t count, std::uint64_t seed, std::uint64_t round);

/// `count` positions in `residuals`.
std::vector<std::size_t> select_candidates(const Instance& instance,
                                           std::span<const double> residuals, std::size_t count,
                                           std::uint64_t seed, std::uint64_t round);

SampleLayout describe_samples(const Instance& instance);

/// [x][y][channel] each. A trajectory has no input, and its output is [frame][x][y][channel].
struct SolvedSample {
  std::vector<float> input, output;

  bool operator==(const SolvedSample&) const = default;
};

/// Several threads may call this at once.
SolvedSample solve_sample(const Instance& instance, const SampleLayout& layout, std::uint64_t seed,
                          std::uint64_t number);

}  // namespace scvhost
