#pragma once

#include <cstddef>
#include <vector>

#include "host/geometry/solid.hpp"

namespace scvhost {

/// A smooth piece of a solid's surface: origin + sum of local(u, v)[i] * frame[i], for u and v in
/// [0, 1]. Equal areas of parameters map to equal areas. With a = 2 pi u, `local` is
///
///   flat  (u, v, 0)                       a point, a segment or a rectangle
///   tube  (cos a, sin a, v)               a circle in 2-D
///   disc  sqrt(v) (cos a, sin a, 0)
///   dome  (s cos a, s sin a, 1 - v)       s^2 = v (2 - v): Archimedes' map of a hemisphere
struct SurfacePatch {
  enum class Kind { flat, tube, disc, dome };

  Kind kind;
  Vec3 origin;
  std::array<Vec3, 3> frame;  // for flat and disc, the last is the unit normal
  double area;
  bool overhangs = false;  // it covers more than its solid's surface, as a prism's cap does
  std::size_t side = 0;    // on a box: 2 * axis, plus 1 at the upper end

  Vec3 position(const Vec3& parameters) const;
  /// Out of the solid.
  Vec3 normal(const Vec3& parameters) const;
  /// The parameters in quarter turns, within which each local coordinate is monotonic.
  std::vector<Cell> monotonic_cells() const;
  /// The positions at (u, v) = (lo, lo), (hi, lo), (lo, hi) and (hi, hi).
  std::array<Vec3, 4> corners(const Cell& parameters) const;
  /// Encloses the image of any part of a monotonic cell.
  Cell enclosure(const Cell& parameters) const;
};

/// The solid's surface, less some of what lies beyond `bounds`.
std::vector<SurfacePatch> patches_of(const Solid& solid, const Cell& bounds, std::size_t dimension);

}  // namespace scvhost
