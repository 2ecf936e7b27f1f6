// Narrow features: a short dose, a small spot, a tiny hole. Evenly spread points miss them, and a
// solution that ignores them then seems to meet every term. They are known from the formulas and
// the shapes.
#pragma once

#include "host/problem/problem.hpp"

namespace scvhost {

std::vector<Feature> find_features(const Problem& problem);

/// `the narrow feature in "equation" (t from 2 to 2.01)`
std::string describe(const Domain& domain, const Feature& feature);

}  // namespace scvhost
