#pragma once

#include <cstddef>
#include <string>
#include <variant>
#include <vector>

namespace scvhost {

using Point = std::vector<double>;

struct Box {
  Point min, max;
};

/// An interval, a disc or a solid sphere.
struct Ball {
  Point center;
  double radius;
};

/// `from` and `to` are the centres of its caps.
struct Cylinder {
  Point from, to;
  double radius;
};

/// Simple, of either winding, and maybe concave. The first vertex may be repeated at the end.
/// In 3-D it is a prism along the whole third axis.
struct Polygon {
  std::vector<Point> vertices;
};

enum class ShapeOp { subtract, intersect, add };

struct Shape {
  std::string name;
  ShapeOp op;
  std::variant<Box, Ball, Cylinder, Polygon> form;
};

/// Throws InputError with the cause unless the shape encloses a volume of that dimension.
void validate(const Shape& shape, std::size_t dimension);

/// The smallest box that holds a valid shape. A prism's is endless along the third axis.
Box bounds_of(const Shape& shape, std::size_t dimension);

/// The vertices counter-clockwise, without a repeated closing one.
std::vector<Point> outline(const Polygon& polygon);

}  // namespace scvhost
