#pragma once

#include <string>

#include "host/pinn/solver.hpp"

namespace scvhost {

/// Plain text for people: the domain, the fields and their scales, each term with its residuals,
/// place and points, each face's conditions, and the ranges of the data.
std::string problem_as_understood(const Solver& solver);

/// Sentences on what the problem leaves open.
Names notes_on(const Problem& problem);

}  // namespace scvhost
