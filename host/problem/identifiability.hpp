// Unknown constants that no observations could determine, known from the form of the terms alone.
#pragma once

#include "host/problem/problem.hpp"

namespace scvhost {

/// Those that drop out of every term when some fields are zero, where zero meets all the terms of
/// those fields. That is an eigenproblem with no norm.
struct ZeroSolution {
  Names fields, constants;
};
ZeroSolution zero_solution(const Problem& problem);

/// A sentence for each of those that can change so that every residual stays, or is only multiplied
/// by a number: the factors of a product, or m, c and k in m u'' + c u' + k u = 0.
Names doubts_of_identifiability(const Problem& problem);

}  // namespace scvhost
