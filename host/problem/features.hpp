// Narrow features: a short dose, a small spot, a tiny hole. Evenly spread points miss them, and a
// solution that ignores them then seems to meet every term. They are known from the formulas and
// the shapes, so each term gets points of its own in nested boxes around them.
#pragma once

#include "host/problem/problem.hpp"

namespace scvhost {

std::vector<Feature> find_features(const Problem& problem);

/// Gives each term its `foci`, around the problem's features.
void focus_terms(Problem& problem);

/// About `count` points in one of a term's foci, and the share of the term that each stands for.
struct FocusPoints {
  Columns points;
  double share;
};
FocusPoints points_in(const Problem& problem, const Term& term, const Focus& focus,
                      std::size_t count, const UnitPoints& source);

/// The times at which a feature that is short in time begins or ends, in order.
std::vector<double> pulse_edges(const Problem& problem);

/// `the narrow feature in "equation" (t from 2 to 2.01)`
std::string describe(const Domain& domain, const Feature& feature);

}  // namespace scvhost
