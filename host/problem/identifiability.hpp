// Unknown constants that no observations could determine, known from the form of the terms alone.
#pragma once

#include "host/problem/problem.hpp"

namespace scvhost {

/// A solution that is known at sight, and in which some constants play no part. So it is in an
/// eigenproblem with no norm, where the fields are zero or just their values on the boundary.
struct TrivialSolution {
  Names fields, formulas, constants;
};
std::optional<TrivialSolution> trivial_solution(const Problem& problem);

/// A sentence for each of those that can change so that every residual stays, or is only multiplied
/// by a number: the factors of a product, or m, c and k in m u'' + c u' + k u = 0.
Names doubts_of_identifiability(const Problem& problem);

}  // namespace scvhost
