// What the solvers share: storing fields, choosing time steps, and drawing random fields.
#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <numbers>
#include <scv/scv.hpp>

using Eigen::Index;
using std::numbers::pi;

/// `values` has a row for each x.
template <typename Values>
void store(const Values& values, scv::Field field) {
  for (Index i = 0; i < values.rows(); ++i) {
    for (Index j = 0; j < values.cols(); ++j) field.set(i, j, values(i, j));
  }
}

/// Ten frames in and the rest out, or half and half if there are few.
inline scv::Frames frames(int count, double first_time, double last_time) {
  const int given = std::min(10, count / 2);
  return {count, first_time, last_time, given, count - given};
}

/// The derivative of a state by time, and the fastest rate in it, which limits the time step.
template <typename State>
struct Tendency {
  State change;
  double rate;
};

/// The longest step, up to `limit`, that goes evenly into `duration`.
inline double next_step(double duration, double limit) {
  if (!(limit > 1e-9 * duration)) throw std::runtime_error("the solution has blown up.");
  return duration / std::ceil(duration / limit);
}

/// Independent N(0, 1) coefficients. Each row has its own stream, so that asking for more modes
/// leaves the low ones as they are.
inline Eigen::MatrixXd white_noise(Index rows, Index columns, scv::Random& random) {
  const std::uint64_t seed = random.bits();
  Eigen::MatrixXd noise(rows, columns);
  for (Index k = 0; k < rows; ++k) {
    scv::Random stream(seed, k);
    for (Index l = 0; l < columns; ++l) noise(k, l) = stream.normal();
  }
  return noise;
}

/// The sum of c(k, l) e_k(x) e_l(y) on the grid `points` x `points`, where e_0 = 1 and
/// e_k(x) = sqrt(2) cos(pi k x) are orthonormal on (0, 1).
inline Eigen::MatrixXd cosine_series(const Eigen::MatrixXd& c, const Eigen::VectorXd& points) {
  const Eigen::MatrixXd basis =
      Eigen::MatrixXd::NullaryExpr(points.size(), c.rows(), [&](Index i, Index k) {
        return k == 0 ? 1 : std::numbers::sqrt2 * std::cos(pi * static_cast<double>(k) * points[i]);
      });
  return basis * c * basis.transpose();
}
