#include <Eigen/SparseCholesky>

#include "fields.hpp"

using Eigen::MatrixXd;

/// Of the random field along each axis, on any grid: so every grid samples the same function.
constexpr int modes = 256;

/// 12 where a field of covariance (-laplacian + 9)^-2 is positive, and 3 elsewhere.
static MatrixXd permeability(int n, scv::Random random) {
  MatrixXd c = white_noise(modes, modes, random);
  for (int l = 0; l < modes; ++l) {
    for (int k = 0; k < modes; ++k) c(k, l) /= pi * pi * (k * k + l * l) + 9;
  }
  c(0, 0) = 0;
  return cosine_series(c, Eigen::VectorXd::LinSpaced(n, 0, 1)).unaryExpr([](double value) {
    return value > 0 ? 12.0 : 3.0;
  });
}

/// Five points, with the mean of two nodes' `a` on the face between them.
static MatrixXd pressure(const MatrixXd& a, double beta) {
  const Index n = a.rows(), inner = n - 2;
  Eigen::SparseMatrix<double> lower(inner * inner, inner * inner);
  lower.reserve(Eigen::VectorXi::Constant(inner * inner, 3));
  for (Index j = 1, node = 0; j <= inner; ++j) {
    for (Index i = 1; i <= inner; ++i, ++node) {
      const auto face = [&](Index di, Index dj) { return (a(i, j) + a(i + di, j + dj)) / 2; };
      lower.insert(node, node) = face(-1, 0) + face(1, 0) + face(0, -1) + face(0, 1);
      if (i < inner) lower.insert(node + 1, node) = -face(1, 0);
      if (j < inner) lower.insert(node + inner, node) = -face(0, 1);
    }
  }
  const double h = 1 / static_cast<double>(n - 1);
  const Eigen::VectorXd solution = Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>>(lower).solve(
      Eigen::VectorXd::Constant(inner * inner, beta * h * h));
  MatrixXd u = MatrixXd::Zero(n, n);
  u.block(1, 1, inner, inner) = solution.reshaped(inner, inner);
  return u;
}

static scv::Layout describe(const scv::Options& options) {
  const scv::Axis side{options.integer("resolution", 3, 2049), 0, 1};
  return scv::steady_pair({{side, side}, scv::Placement::nodes}, {"a"}, {"u"});
}

static void solve(scv::Sample& sample) {
  const MatrixXd a = permeability(sample.points(), sample.random());
  store(a, sample.input());
  store(pressure(a, sample.number("beta")), sample.output());
}

SCV_PLUGIN("darcy", "1.0.0", plugin) {
  plugin
      .dataset("darcy", "From a to u, where -div(a grad u) = beta on the unit square", describe,
               solve)
      .integer("resolution", "Nodes along each side, with those on the boundary", "85")
      .number("beta", "The source", "1");
}
