// Each term gets points of its own in nested boxes around the problem's narrow features.
#pragma once

#include "host/problem/scales.hpp"

namespace scvhost {

/// Gives each term its `foci`.
void focus_terms(Problem& problem);

/// About `count` points in one of a term's foci, and the share of the term that each stands for.
struct FocusPoints {
  Columns points;
  double share;
};
FocusPoints points_in(const Problem& problem, const Term& term, const Focus& focus,
                      std::size_t count, const UnitPoints& source);

/// At each point, Σ |residual| / size. A residual of k u' = q moves u by its integral over k, so an
/// equation's is also divided by the share of its usual value to which the coefficient of its
/// highest derivatives has fallen. The first `usual` points give that value.
Column weighed_residuals(const Term& term, std::span<const double> sizes, const Trial& solution,
                         const Columns& points, std::size_t usual);

}  // namespace scvhost
