// The pseudo-spectral method on the periodic unit interval or square.
#pragma once

#include <complex>
#include <unsupported/Eigen/FFT>

#include "fields.hpp"

/// The coefficients of exp(2 pi i (k x + l y)), with k and l from -modes to modes. So reversing it
/// negates both. On an interval it has one column.
using Spectrum = Eigen::ArrayXXcd;

/// 2 pi k, for the rows of a spectrum.
inline Eigen::ArrayXd wavenumbers(int modes) {
  return 2 * pi * Eigen::ArrayXd::LinSpaced(2 * modes + 1, -modes, modes);
}

/// Of the function, not of each coefficient.
inline Spectrum real_part(const Spectrum& c) { return (c + c.reverse().conjugate()) * 0.5; }

/// A real Gaussian field of mean zero, whose covariance has these eigenvalues. More modes leave the
/// low ones as they are.
inline Spectrum gaussian_field(const Eigen::ArrayXXd& eigenvalues, scv::Random random) {
  const Index rows = eigenvalues.rows(), columns = eigenvalues.cols();
  const Eigen::MatrixXd re = white_noise(rows, columns, random);
  const Eigen::MatrixXd im = white_noise(rows, columns, random);
  const auto rank = [](Index k) { return k > 0 ? 2 * k - 1 : -2 * k; };  // 0, 1, -1, 2, ...
  Spectrum c = Spectrum::NullaryExpr(rows, columns, [&](Index i, Index j) {
    const Index k = rank(i - rows / 2), l = rank(j - columns / 2);
    return std::sqrt(eigenvalues(i, j)) * std::complex(re(k, l), im(k, l));
  });
  c(rows / 2, columns / 2) = 0;
  return real_part(c);
}

/// Between a spectrum and its values at `points` points along each axis. A product of two
/// functions has no aliasing if there are more than three points for each mode.
class Fourier {
 public:
  Fourier(int modes, int points) : slots_(2 * modes + 1), in_(points), out_(points) {
    for (int k = -modes; k <= modes; ++k) slots_[k + modes] = (k % points + points) % points;
    fft_.SetFlag(Eigen::FFT<double>::Unscaled);
  }

  /// Exact on any grid, however coarse.
  Eigen::ArrayXXcd values(const Spectrum& c) { return synthesise(synthesise(c)); }
  Spectrum spectrum(const Eigen::ArrayXXcd& values) { return analyse(analyse(values)); }

 private:
  // Each of these transforms the columns and returns them as rows, so two calls do both axes.

  Eigen::ArrayXXcd synthesise(const Eigen::ArrayXXcd& c) {
    if (c.rows() == 1) return c.transpose();
    Eigen::ArrayXXcd result(c.cols(), out_.size());
    for (Index j = 0; j < c.cols(); ++j) {
      in_.setZero();
      for (Index k = 0; k < c.rows(); ++k) in_[slots_[k]] += c(k, j);
      fft_.inv(out_.data(), in_.data(), out_.size());
      result.row(j) = out_;
    }
    return result;
  }

  Eigen::ArrayXXcd analyse(const Eigen::ArrayXXcd& values) {
    if (values.rows() == 1) return values.transpose();
    Eigen::ArrayXXcd result(values.cols(), slots_.size());
    const double weight = 1 / static_cast<double>(out_.size());
    for (Index j = 0; j < values.cols(); ++j) {
      fft_.fwd(out_.data(), &values(0, j), out_.size());
      for (Index k = 0; k < slots_.size(); ++k) result(j, k) = weight * out_[slots_[k]];
    }
    return result;
  }

  Eigen::FFT<double> fft_;
  Eigen::ArrayXi slots_;  ///< Where the FFT keeps each mode
  Eigen::ArrayXcd in_, out_;
};

/// Advances dc/dt = tendency(c) - decay c by the classical Runge-Kutta method, with an integrating
/// factor for the decay (Lawson's method).
template <typename Function>
void advance(Spectrum& c, const Eigen::ArrayXXd& decay, double duration, const Function& tendency) {
  constexpr double courant = 2.4;  // It is stable up to 2 sqrt(2)
  while (duration > 0) {
    const auto [k1, rate] = tendency(c);
    const double dt = next_step(duration, courant / rate);
    const Eigen::ArrayXXd half = (-dt / 2 * decay).max(-100).exp();  // Subnormal numbers are slow
    const Spectrum k2 = tendency(half * (c + dt / 2 * k1)).change;
    const Spectrum k3 = tendency(half * c + dt / 2 * k2).change;
    const Spectrum k4 = tendency(half * (half * c + dt * k3)).change;
    c = half * (half * (c + dt / 6 * k1) + dt / 3 * (k2 + k3)) + dt / 6 * k4;
    duration -= dt;
  }
}
