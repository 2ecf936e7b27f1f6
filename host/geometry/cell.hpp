#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

namespace scvhost {

/// Shapes are computed in three dimensions. Coordinates that a problem lacks are zero.
struct Vec3 : std::array<double, 3> {};

inline Vec3 padded(std::span<const double> x) {
  Vec3 v{};
  std::ranges::copy(x, v.begin());
  return v;
}

inline std::vector<double> unpadded(const Vec3& v, std::size_t dimension) {
  return {v.data(), v.data() + dimension};
}

inline Vec3 operator+(const Vec3& a, const Vec3& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}
inline Vec3 operator-(const Vec3& a, const Vec3& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}
inline Vec3 operator*(double s, const Vec3& a) { return {s * a[0], s * a[1], s * a[2]}; }
/// Elementwise.
inline Vec3 operator*(const Vec3& a, const Vec3& b) {
  return {a[0] * b[0], a[1] * b[1], a[2] * b[2]};
}
inline Vec3 abs(const Vec3& a) { return {std::abs(a[0]), std::abs(a[1]), std::abs(a[2])}; }
inline double dot(const Vec3& a, const Vec3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
inline double norm(const Vec3& a) { return std::sqrt(dot(a, a)); }
inline Vec3 normalized(const Vec3& a) { return (1 / norm(a)) * a; }
inline Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// An axis-aligned box, in space or in a surface's parameters. It may be flat, or a point.
struct Cell {
  Vec3 lo, hi;

  Vec3 size() const { return hi - lo; }
  Vec3 at(const Vec3& unit) const { return lo + unit * size(); }
  Vec3 center() const { return lo + 0.5 * size(); }
  double volume() const { return size()[0] * size()[1] * size()[2]; }
};

inline constexpr Cell unit_cell{{0, 0, 0}, {1, 1, 1}};

inline Cell around(const Vec3& center, const Vec3& half = {}) {
  return {center - half, center + half};
}

inline Cell hull(Cell a, const Cell& b) {
  for (std::size_t i = 0; i < 3; ++i) {
    a.lo[i] = std::min(a.lo[i], b.lo[i]);
    a.hi[i] = std::max(a.hi[i], b.hi[i]);
  }
  return a;
}

/// Has a negative size along an axis on which the two are apart.
inline Cell intersection(Cell a, const Cell& b) {
  for (std::size_t i = 0; i < 3; ++i) {
    a.lo[i] = std::max(a.lo[i], b.lo[i]);
    a.hi[i] = std::min(a.hi[i], b.hi[i]);
  }
  return a;
}

inline std::array<Cell, 2> split(const Cell& cell, std::size_t axis, double share = 0.5) {
  std::array parts{cell, cell};
  parts[0].hi[axis] = parts[1].lo[axis] = cell.lo[axis] + share * cell.size()[axis];
  return parts;
}

/// How a cell lies in a set. `partly` also stands for "cannot tell", but never for a point.
/// In this order, intersection is the minimum and union the maximum (Kleene's logic).
enum class Overlap { outside, partly, inside };

inline Overlap complement(Overlap overlap) {
  if (overlap == Overlap::partly) return overlap;
  return overlap == Overlap::inside ? Overlap::outside : Overlap::inside;
}

}  // namespace scvhost
