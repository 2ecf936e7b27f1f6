// Residual expressions lowered to real tapes: all that an engine needs to know.
#pragma once

#include <span>
#include <vector>

#include "host/engine/jets.hpp"

namespace scvhost {

/// One reading of a network: at one mapping of the point, with one set of derivatives.
struct Probe {
  std::size_t network;
  std::vector<std::size_t> arguments;  ///< The batch's columns that hold them
  JetTapes tapes;
};

/// One entry of a probe's result, which is [channel][output row].
struct Reading {
  std::size_t probe, channel, row;
};

/// The derivative of a residual by a variable: an unknown constant or, after those, a reading.
struct Partial {
  std::size_t residual, variable;
};

/// A term's residuals at a set of points. Whatever depends on the point alone is computed once
/// per set, into a batch of columns: the outputs of `prepare`, then one row scale per residual.
struct TermProgram {
  Tape prepare;
  std::size_t residuals = 0;
  std::vector<Probe> probes;
  std::vector<Reading> readings;
  std::vector<Partial> partials;  ///< Those that are not zero

  /// [batch column], [unknown constant], [reading] to [residual], each times its row scale
  Tape value;
  /// The same, to [residual] and then [partial]
  Tape linearised;

  std::size_t batch_columns() const { return prepare.outputs + residuals; }
};

struct Program {
  std::vector<Network> networks;
  Layout layout;
  std::vector<TermProgram> terms;

  Program(std::vector<Network> all_networks, std::size_t constants);

  std::size_t constants() const { return layout.size - layout.first_constant; }

  /// `point` lists the symbols that come with each point. Besides those, `residuals` may hold
  /// only `trained` and `network` symbols. Without `derivatives`, it can only be evaluated.
  void add_term(std::span<const Expr> point, Exprs residuals, bool derivatives = true);
};

/// A term's batch, from its points as [symbol][point] and row scales as [residual][point].
Columns make_batch(const TermProgram& term, const Columns& points, Columns row_scales);

}  // namespace scvhost
