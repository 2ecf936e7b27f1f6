#pragma once

#include "host/problem/problem.hpp"

namespace scvhost {

/// The values of a coordinate, in order, at which a term's formulas go from one piece to another:
/// where a comparison, `min`, `max`, `abs` or `sign` of that coordinate alone changes sides.
/// None if there are over a thousand.
std::vector<double> switches_along(const Problem& problem, const Term& term, std::size_t axis);

}  // namespace scvhost
