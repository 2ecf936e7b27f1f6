// w_t + velocity . grad w = viscosity laplacian(w) + forcing, for the vorticity w.
//
// With V = u + i v and K = k - i l, the velocity is V = w / K, mode by mode. The advection is
// Im((d/dx - i d/dy)^2 V^2) / 2, which is Basdevant's form. So a tendency costs two complex
// transforms, where the plain form takes five real ones.
#include "spectral.hpp"

using namespace std::complex_literals;

/// 0.1 (sin + cos)(2 pi (x + y))
static Spectrum forcing(int modes) {
  Spectrum c = Spectrum::Zero(2 * modes + 1, 2 * modes + 1);
  c(modes + 1, modes + 1) = 0.1 - 0.1i;
  return real_part(c);
}

static scv::Layout describe(const scv::Options& options) {
  options.number("viscosity", 1e-6, 0.1);
  const scv::Axis side{options.integer("resolution", 2, 1024), 0, 1};
  const int count = options.integer("snapshots", 2, 10000);
  const double interval = options.number("interval", 1e-3, 100);
  return scv::trajectory({{side, side}, scv::Placement::open, true}, {"vorticity"},
                         frames(count, interval, count * interval));
}

static void solve(scv::Sample& sample) {
  // The solver's grid is never coarser than 64, and has a size that suits the FFT.
  const int points = std::max(64, (sample.points() + 31) / 32 * 32), modes = (points - 1) / 3;
  Fourier solver(modes, points), wanted(modes, sample.points());
  const Eigen::ArrayXXd k = wavenumbers(modes).replicate(1, 2 * modes + 1);
  const Spectrum wave = k - 1i * k.transpose();
  const Eigen::ArrayXXd squared = wave.abs2(), decay = sample.number("viscosity") * squared;
  const Spectrum to_velocity =
      (squared > 0).select(wave.inverse(), Spectrum::Zero(k.rows(), k.cols()));
  const Spectrum to_advection = -0.5i * wave.square(), force = forcing(modes);

  const auto tendency = [&](const Spectrum& w) {
    Eigen::ArrayXXcd v = solver.values(to_velocity * w);
    const double speed = std::max((v.real().abs() + v.imag().abs()).maxCoeff(), 0.1);
    v *= v;
    return Tendency<Spectrum>{force + real_part(to_advection * solver.spectrum(v)),
                              speed * 2 * pi * modes};
  };
  Spectrum w = gaussian_field(2 * 343 * (squared + 49).pow(-2.5), sample.random());
  for (int frame = 0; frame < sample.layout().frames.count; ++frame) {
    advance(w, decay, sample.number("interval"), tendency);
    store(wanted.values(w).real(), sample.frame(frame));
  }
}

SCV_PLUGIN("navier_stokes", "1.0.0", plugin) {
  plugin
      .dataset("navier_stokes", "The vorticity of a forced flow on the unit torus", describe, solve)
      .integer("resolution", "Points along each side", "64")
      .number("viscosity", "Kinematic viscosity", "1e-3")
      .integer("snapshots", "Frames in a trajectory", "20")
      .number("interval", "The time before each frame", "1");
}
