#pragma once

#include "host/model/model.hpp"
#include "host/pinn/evaluator.hpp"

namespace scvhost {

struct NamedFormula {
  std::string name, formula;
};

/// Evaluates formulas of a model's quantities, each point in its own window and region.
class Predictor {
 public:
  /// The model must outlive this. A fault in a formula is an InputError under its name.
  Predictor(const Model& model, const std::vector<NamedFormula>& formulas);

  /// One for each real formula, and NAME.re and NAME.im for each complex one.
  const Names& columns() const { return columns_; }

  /// From [coordinate][point], perhaps with further columns, to [column][point].
  Columns operator()(const Columns& points) const;

 private:
  const Model& model_;
  Names columns_;
  std::vector<Evaluator> pieces_;  ///< [window][region]
};

/// A model answers this far outside its domain, as a share of each range. The nodes of a mesh of
/// the same part may lie so far out.
constexpr double model_reach = 1e-3;

/// Whether a point is within that reach, and not after the last window of a run that stopped short.
bool is_covered(const Model& model, const Columns& points, std::size_t row);

/// Each name as the formula for itself.
std::vector<NamedFormula> as_formulas(const Names& names);

/// The values of the model's unknown constants.
std::vector<double> identified_constants(const Model& model);

}  // namespace scvhost
