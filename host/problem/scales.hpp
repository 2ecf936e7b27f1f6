// The sizes of things, so that a problem trains alike in any units.
//
// A residual R is measured against what a typical change in the solution would do to it:
//
//     scale(R)² = Σ over the fields' derivatives q in R of (mean |∂R/∂q| · amplitude(q))²
//
// Amplitudes are taken over the interior. Before training they come from a made-up solution with
// the inferred sizes and wavenumbers, and afterwards from the network.
#pragma once

#include "host/problem/problem.hpp"

namespace scvhost {

/// A component is offset + size times the network's output.
struct FieldScale {
  double offset = 0, size = 1;

  friend bool operator==(const FieldScale&, const FieldScale&) = default;
};

struct Scales {
  std::vector<FieldScale> components;
  std::vector<double> wavenumbers;  ///< Radians per unit of each coordinate
  /// In one dimension, one network serves all the parts of a region, and must bend between them. It
  /// sees each gap as at least this share of the range.
  double least_gap = 0.2;
};

/// [term][residual]
using ResidualScales = std::vector<std::vector<double>>;

/// Evaluates expressions of fields and unknowns at points of a term, for some solution.
using Trial = std::function<Columns(const Term& term, const Exprs& exprs, const Columns& points)>;

/// No offsets, sizes of one, and one radian per half of each range.
Scales unit_scales(const Problem& problem);

/// From the conditions, data, sources and coefficients.
Scales infer_scales(const Problem& problem);

/// The scales that `trial` shows, for the fields whose present ones are far out. A solution that
/// is still poor may have collapsed, and should not be allowed to shrink them.
Scales revised_scales(const Problem& problem, const Scales& scales, const Trial& trial,
                      bool may_shrink);

/// What a solution shows of itself.
struct Motion {
  std::vector<double> variations;   ///< Of each field
  std::vector<double> wavenumbers;  ///< The highest among the fields, along each coordinate
};
Motion motion_of(const Problem& problem, const Scales& scales, const Trial& trial);

/// For a window that follows another: `inferred`, with the wavenumbers that the earlier one showed.
Scales continued_scales(const Problem& problem, Scales inferred, const Motion& earlier);

}  // namespace scvhost
