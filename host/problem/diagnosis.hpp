#pragma once

#include "host/problem/problem.hpp"

namespace scvhost {

/// A few hundred points on one patch of a locus, always the same.
Columns trial_points_on(const Domain& domain, Locus locus, const Patch& patch);

/// The part of a face that lies in one region. In one dimension, one point of it.
struct FacePart {
  std::size_t region;
  Patch patch;
  Columns points;
};

std::vector<FacePart> parts_of_face(const Domain& domain, std::size_t face);

struct FaceCoverage {
  std::string face;
  Names conditions;  ///< The terms that hold on some of it; "periodic" and "free" as such
  double share;      ///< Of the face that at least one of them covers
};

std::vector<FaceCoverage> face_coverage(const Problem& problem);

/// The fields of which only derivatives appear, so that any constant may be added to them.
Names floating_fields(const Problem& problem);

}  // namespace scvhost
