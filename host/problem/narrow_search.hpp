// Finds the small parts of the unit cube where a function leaves its usual range.
//
// The usual range is what the function keeps to at all but a hundredth of some random points,
// widened by its own width on each side. Interval bounds prove most of the cube to be within it.
// The cell whose bounds stand out furthest is halved until a point of it stands out as well. A box
// is grown around that point, and taken out of the search.
#pragma once

#include "host/expr/interval.hpp"

namespace scvhost {

/// Something is narrow if it takes up less than this share.
constexpr double narrow_share = 0.01;

struct NarrowParts {
  std::vector<Intervals> boxes;
  bool has_more = false;  ///< The search ran out of effort while it was still finding some
};

/// `bounds` encloses the function over a box. It is called about `effort` times at most.
/// Poles are left out: they have no width, and ordinary points see their tails.
NarrowParts find_narrow_parts(const std::function<Interval(const Intervals&)>& bounds,
                              std::size_t dimension, std::size_t effort);

}  // namespace scvhost
