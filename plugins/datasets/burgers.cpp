#include <bit>

#include "spectral.hpp"

/// Of the initial field, whatever the options: as many as the smallest grid of the solver holds.
constexpr int drawn_modes = 170;

static scv::Layout describe(const scv::Options& options) {
  options.number("viscosity", 1e-4, 1);
  const scv::Axis x{options.integer("resolution", 2, 65536), 0, 1};
  return scv::steady_pair({{x}, scv::Placement::open, true}, {"u0"}, {"u"});
}

static void solve(scv::Sample& sample) {
  // The solver has its own grid, fine enough for a shock, whose width is viscosity / u.
  const double viscosity = sample.number("viscosity");
  const auto points =
      static_cast<int>(std::bit_ceil(std::max(512U, static_cast<unsigned>(4 / viscosity))));
  const int modes = (points - 1) / 3;
  Fourier solver(modes, points), wanted(modes, sample.points());
  const Eigen::ArrayXd k = wavenumbers(modes);

  Spectrum c = Spectrum::Zero(k.size(), 1);
  c.middleRows(modes - drawn_modes, 2 * drawn_modes + 1) =
      gaussian_field(625 / (wavenumbers(drawn_modes).square() + 25).square(), sample.random());
  store(wanted.values(c).real(), sample.input());

  const Spectrum divergence = std::complex(0.0, -0.5) * k;
  advance(c, viscosity * k.square(), 1, [&](const Spectrum& state) {
    const Eigen::ArrayXXcd u = solver.values(state);
    const double speed = std::max(u.real().abs().maxCoeff(), 0.25);  // Slow flows need steps too
    return Tendency<Spectrum>{divergence * solver.spectrum(u.square()), speed * 2 * pi * modes};
  });
  store(wanted.values(c).real(), sample.output());
}

SCV_PLUGIN("burgers", "1.0.0", plugin) {
  plugin
      .dataset("burgers", "From u(0) to u(1), where u_t + u u_x = viscosity u_xx, periodic",
               describe, solve)
      .integer("resolution", "Points on the unit interval", "1024")
      .number("viscosity", "Kinematic viscosity", R"j("0.1/(2*pi)")j");
}
