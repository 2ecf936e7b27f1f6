// Whether a result is to be trusted, judged from the problem alone and never from a reference.
#pragma once

#include "host/pinn/blind_spots.hpp"

namespace scvhost {

/// One term, on fresh points: some spread evenly, and some that crowd towards boundaries and
/// corners.
struct TermCheck {
  std::string name;
  Role role;
  double residual;  ///< Root mean square, in the user's units
  /// For its worst residual: the mean size, against the size of that residual's own terms. A mean
  /// and not a root mean square, since what a singular point does to a solution goes by the mean.
  double relative;
  std::string worst_residual, worst_place;
};

/// How far a field has yet to move, against how much it varies. It is estimated from how far the
/// field moves between two solutions, and how much of the residual goes on the way.
struct Drift {
  std::string field;
  double relative = 0;
  std::string worst_place;
};

struct Evidence {
  std::vector<TermCheck> terms;
  Drift drift;
  /// The same with no credit for the residual, which an ill-posed field can leave tiny.
  Drift unknown_drift;
  std::string collapsed;  ///< A field that is flat inside, though its conditions or data are not
  BlindSpot blind_spot;
  std::string left_table;  ///< Where the solution is outside a table, if anywhere
};

/// The way that training went.
struct Course {
  std::vector<Trial> recent;  ///< The solutions at its last checks
  /// Trains a copy a little further. Absent where training was over, or that would cost too much.
  std::function<Trial()> look_ahead;
};

Evidence examine(const Problem& problem, const Scales& own_scales, const Handover& solved,
                 const Course& course, std::uint64_t seed);

/// Keeps the worse of each finding, for the windows of one model.
void merge(Evidence& all, const Evidence& window);

/// The reasons not to trust a result; none if it is to be trusted. `remedy` is what to change.
Names doubts_from(const Evidence& evidence, const std::string& remedy);

}  // namespace scvhost
