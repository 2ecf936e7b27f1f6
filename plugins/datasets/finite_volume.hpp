// Explicit finite volumes on a square of equal cells.
#pragma once

#include "fields.hpp"

/// n x n cells for each unknown, side by side, with a row for each x.
using Cells = Eigen::ArrayXXd;

template <typename Array>
auto unknown(Array& cells, Index which) {
  return cells.middleCols(which * cells.rows(), cells.rows());
}

inline Eigen::ArrayXd cell_centres(int n, double min, double max) {
  const double half = (max - min) / n / 2;
  return Eigen::ArrayXd::LinSpaced(n, min + half, max - half);
}

/// Advances dq/dt = tendency(q) in steps of at most 1 / rate, by Shu and Osher's third-order
/// Runge-Kutta method, which adds no oscillations of its own.
template <typename Function>
void advance(Cells& q, double duration, const Function& tendency) {
  while (duration > 0) {
    const auto [change, rate] = tendency(q);
    const double dt = next_step(duration, 1 / rate);
    Cells stage = q + dt * change;
    stage = 0.75 * q + 0.25 * (stage + dt * tendency(stage).change);
    q += 2.0 / 3 * (stage + dt * tendency(stage).change - q);
    duration -= dt;
  }
}
