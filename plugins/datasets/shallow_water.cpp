// The unknowns are the depth and the two momenta, with g = 1. Linear reconstruction under van
// Leer's monotonised central limiter, and Rusanov's flux.
#include "finite_volume.hpp"

constexpr double reach = 2.5;

/// Of one column of cells or faces: depth, momentum along it, momentum across it.
using Line = Eigen::ArrayX3d;

static auto minmod(const auto& a, const auto& b) { return a.min(b).max(a.max(b).min(0.0)); }

/// Also gives the speed of the fastest wave at each face.
static void physical_flux(const Line& q, Line& flux, Eigen::ArrayXd& speed) {
  speed = q.col(1) / q.col(0);
  flux = q.colwise() * speed;
  flux.col(1) += 0.5 * q.col(0).square();
  speed = speed.abs() + q.col(0).sqrt();
}

/// The flow into each cell through its two faces along x. Beyond the boundary, cells repeat.
static Tendency<Cells> sweep(const Cells& q) {
  const Index n = q.rows();
  const double per_width = static_cast<double>(n) / (2 * reach);
  Tendency<Cells> result{Cells(n, 3 * n), 0};
  Line cells(n, 3), jump = Line::Zero(n + 1, 3), rise, left(n + 1, 3), right(n + 1, 3), flux, other;
  Eigen::ArrayXd speed, other_speed;
  for (Index j = 0; j < n; ++j) {
    for (Index c = 0; c < 3; ++c) cells.col(c) = unknown(q, c).col(j);
    jump.middleRows(1, n - 1) = cells.bottomRows(n - 1) - cells.topRows(n - 1);
    rise = minmod(jump.topRows(n), jump.bottomRows(n));
    rise = minmod(rise, 0.25 * (jump.topRows(n) + jump.bottomRows(n)));  // From centre to face
    left << cells.row(0), cells + rise;
    right << cells - rise, cells.row(n - 1);
    physical_flux(left, flux, speed);
    physical_flux(right, other, other_speed);
    speed = speed.max(other_speed);
    flux = 0.5 * (flux + other - (right - left).colwise() * speed);
    for (Index c = 0; c < 3; ++c)
      unknown(result.change, c).col(j) = per_width * (flux.col(c).head(n) - flux.col(c).tail(n));
    result.rate = std::max(result.rate, 2 * per_width * speed.maxCoeff());
  }
  return result;
}

/// With x and y exchanged.
static Cells mirrored(const Cells& q) {
  Cells mirror(q.rows(), q.cols());
  mirror << unknown(q, 0).transpose(), unknown(q, 2).transpose(), unknown(q, 1).transpose();
  return mirror;
}

static Tendency<Cells> tendency(const Cells& q) {
  const Tendency<Cells> x = sweep(q), y = sweep(mirrored(q));
  return {x.change + mirrored(y.change), x.rate + y.rate};
}

/// A cell on the rim holds its share of the deep water, so that no two radii give the same start.
static Cells dam(int n, double radius) {
  const Cells x2 = cell_centres(n, -reach, reach).square().replicate(1, n);
  const Cells inside = (radius - (x2 + x2.transpose()).sqrt()) * n / (2 * reach) + 0.5;
  Cells q = Cells::Zero(n, Index{3} * n);
  unknown(q, 0) = 1 + inside.max(0).min(1);
  return q;
}

static scv::Layout describe(const scv::Options& options) {
  const scv::Axis side{options.integer("resolution", 8, 2048), -reach, reach};
  return scv::trajectory(
      {{side, side}, scv::Placement::cells}, {"h"},
      frames(options.integer("snapshots", 2, 10000), 0, options.number("time", 1e-3, 100)));
}

static void solve(scv::Sample& sample) {
  const scv::Frames wanted = sample.layout().frames;
  Cells q = dam(sample.points(), 0.3 + 0.4 * sample.random().uniform());
  for (int frame = 0; frame < wanted.count; ++frame) {
    if (frame > 0) advance(q, wanted.last_time / (wanted.count - 1), tendency);
    store(unknown(q, 0), sample.frame(frame));
  }
}

SCV_PLUGIN("shallow_water", "1.0.0", plugin) {
  plugin.dataset("shallow_water", "The depth after a circular dam breaks", describe, solve)
      .integer("resolution", "Cells along each side", "64")
      .integer("snapshots", "Frames in a trajectory, from time 0", "101")
      .number("time", "Of the last frame", "1");
}
