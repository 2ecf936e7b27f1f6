#pragma once

// A point of a solid's surface is on the body's boundary if the body is there one step behind the
// normal and absent one step ahead. That single test settles surfaces that coincide: the seam of a
// flush box has the body on both sides, and the outer edges of an L-shape's notch have it on none.

#include <cstddef>
#include <optional>
#include <vector>

#include "host/geometry/body.hpp"
#include "host/geometry/patch.hpp"

namespace scvhost {

/// The part of a patch that is boundary, and that no earlier solid has claimed.
struct TrimmedPatch {
  SurfacePatch patch;
  std::size_t solid;
  double measure;
  Cell window;              // the parameters that hold it
  std::vector<Cell> cells;  // what is sampled: the window, or closer cells where that is wasteful
};

/// Leaves out the patches of which nothing remains.
std::vector<TrimmedPatch> trim(const Body& body, std::size_t solid);

struct SurfacePoint {
  Vec3 position, normal;  // the normal points out of the body
};

struct SurfaceBounds {
  Cell positions, normals;
};

/// Trimmed patches laid end to end along the first coordinate of the unit square.
class Atlas {
 public:
  void add(TrimmedPatch patch);
  double sampled_area() const { return ends_.empty() ? 0 : ends_.back(); }
  /// Nothing where the point is trimmed away, or on an edge.
  std::optional<SurfacePoint> at(const Body& body, Vec3 unit) const;
  /// Encloses the image of a cell of the unit square, whether it is trimmed away or not.
  SurfaceBounds enclosure(const Body& body, const Cell& unit) const;

 private:
  struct Chart {
    std::size_t patch, cell;
  };

  std::size_t chart_at(double unit) const;
  /// How far through a chart that lies, from 0 to 1.
  double along(std::size_t chart, double unit) const;

  std::vector<TrimmedPatch> patches_;
  std::vector<Chart> charts_;
  std::vector<double> ends_;  // the area up to and including each chart
};

}  // namespace scvhost
