#pragma once

#include "host/pinn/solver.hpp"

namespace scvhost {

/// A table of how well the reference's formulas meet each term. Empty if it has none.
std::string reference_in_each_term(const Solver& solver);

}  // namespace scvhost
