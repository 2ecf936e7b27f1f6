#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "host/geometry/shape.hpp"

namespace scvhost {

/// A share of an axis's extent: six digits in a file may put a point this far outside.
inline constexpr double file_rounding = 1e-6;

struct Axis {
  std::string name;
  double min, max;
};

struct Face {
  std::string name;
  double measure;  // the length or area that is really boundary; 1 for each point in 1-D
};

struct BoundaryPoint {
  Point position;
  Point normal;  // of unit length, out of the domain and so into a hole
};

struct FaceBounds {
  Box positions, normals;
};

/// The space of a problem: a box, and shapes applied to it in order. Immutable, so any thread may
/// query it. Points have one coordinate for each axis.
class Geometry {
 public:
  /// No space at all, as for an ordinary differential equation.
  Geometry() = default;
  /// A plain box may have any dimension; shapes need 1 to 3. Shapes that share a name share a face.
  /// Where surfaces coincide, the box's face has the piece, or else the earliest shape's.
  /// Throws InputError for an invalid shape, an empty domain, a shape that contributes no boundary,
  /// or one named like a face of the box.
  Geometry(std::vector<Axis> box, std::vector<Shape> shapes);

  const std::vector<Axis>& box() const { return box_; }
  const std::vector<Shape>& shapes() const { return shapes_; }
  /// The box, grown by `add` and shrunk to the bounding boxes of `intersect`.
  const std::vector<Axis>& bounds() const { return bounds_; }
  /// x_min, x_max, y_min, ..., then the shapes' names. Faces with nothing left are omitted.
  const std::vector<Face>& faces() const { return faces_; }
  /// The share of bounds() that is inside.
  double fill() const;

  /// In the open interior.
  bool contains(std::span<const double> x) const;
  /// In the closure, to within that share of each axis's extent.
  bool touches(std::span<const double> x, double slack = file_rounding) const;
  /// Inside just behind the normal, and outside just ahead of it.
  bool on_boundary(const BoundaryPoint& point) const;

  /// Maps the unit cube of dimension max(1, d - 1), uniformly by area, onto a surface that holds
  /// the face. Gives nothing off the face, and on its edges and corners.
  std::optional<BoundaryPoint> on_face(std::size_t face, std::span<const double> unit) const;
  /// Encloses all that on_face gives for a box of the unit cube.
  FaceBounds face_bounds(std::size_t face, const Box& unit) const;
  /// The share of the unit cube for which on_face gives a point.
  double yield(std::size_t face) const;

 private:
  struct Carving;

  void carve();

  std::vector<Axis> box_, bounds_;
  std::vector<Shape> shapes_;
  std::vector<Face> faces_;
  std::shared_ptr<const Carving> carving_;  // null for a plain box
};

/// Splits `total` points over faces by their positive measures, but gives each at least a quarter
/// of an equal share, and at least 1. The counts sum to `total` unless there are more faces.
std::vector<std::size_t> share_points(const std::vector<double>& measures, std::size_t total);

}  // namespace scvhost
