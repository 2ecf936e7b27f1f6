// Each solver against its equation, through the plugin as it is shipped.
#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>

#include "tests/plugins/traced.hpp"

namespace scvhost {
namespace {

using doctest::Approx;
using std::numbers::pi;
using Complex = std::complex<double>;

struct Solved {
  Solved(std::string_view type, std::size_t resolution, std::string_view options = "",
         std::uint64_t number = 0)
      : n(resolution) {
    const Instance instance =
        instance_of(Kind::dataset, fmt::format(R"({{"type": "{}", "resolution": {}{}{}}})", type, n,
                                               options.empty() ? "" : ", ", options));
    layout = describe_samples(instance);
    sample = solve_sample(instance, layout, 3, number);
  }

  double at(std::size_t frame, std::size_t i, std::size_t j, std::size_t channel = 0) const {
    return sample.output[((frame * n + i) * n + j) * layout.outputs.size() + channel];
  }
  Column frame(std::size_t number) const {
    const auto first = sample.output.begin() + static_cast<std::ptrdiff_t>(number * n * n);
    return {first, first + static_cast<std::ptrdiff_t>(n * n)};
  }

  std::size_t n;
  SampleLayout layout;
  SolvedSample sample;
};

/// The root mean square of f(i, j), for both below n.
double rms(std::size_t n, const std::function<double(std::size_t, std::size_t)>& f) {
  double sum = 0;
  for (std::size_t k = 0; k < n * n; ++k) sum += std::pow(f(k / n, k % n), 2);
  return std::sqrt(sum) / static_cast<double>(n);
}

/// Between two grids, on the points of the coarser. The first of those is `fine`'s point `first`.
double distance(const Solved& coarse, const Solved& fine, std::size_t frame, std::size_t step,
                std::size_t first = 0) {
  return rms(coarse.n, [&](std::size_t i, std::size_t j) {
    return coarse.at(frame, i, j) - fine.at(frame, first + i * step, first + j * step);
  });
}

TEST_CASE("darcy solves its difference equations, and converges on one permeability") {
  const Solved coarse("darcy", 17), middle("darcy", 65), fine("darcy", 193);
  const auto a = [](const Solved& s, std::size_t i, std::size_t j) {
    return s.sample.input[i * s.n + j];
  };
  CHECK(rms(17, [&](auto i, auto j) { return a(coarse, i, j) - a(fine, 12 * i, 12 * j); }) == 0);
  CHECK(std::set(fine.sample.input.begin(), fine.sample.input.end()) == std::set{3.F, 12.F});
  CHECK(distance(middle, fine, 0, 3) < distance(coarse, fine, 0, 12) / 3);

  const Solved forced("darcy", 17, R"("beta": 5)");
  CHECK(rms(17, [&](std::size_t i, std::size_t j) {
          if (i % 16 == 0 || j % 16 == 0) return forced.at(0, i, j);
          double outflow = 0;
          for (const auto& [k, l] : {std::pair{i - 1, j}, {i + 1, j}, {i, j - 1}, {i, j + 1}})
            outflow +=
                (a(forced, i, j) + a(forced, k, l)) / 2 * (forced.at(0, i, j) - forced.at(0, k, l));
          return outflow * 16 * 16 - 5;
        }) < 1e-4);
}

/// Burgers' solution at time 1, by the Cole-Hopf transform and the trapezoidal rule.
double cole_hopf(const std::vector<float>& u0, double viscosity, double x) {
  const std::size_t n = u0.size();
  const double h = 1 / static_cast<double>(n);
  double potential = 0, moment = 0, mass = 0;
  for (std::size_t k = 0; k < 5 * n; ++k) {
    const double offset = x - (static_cast<double>(k) * h - 2);
    const double weight = std::exp(-(potential + offset * offset / 2) / (2 * viscosity));
    moment += offset * weight;
    mass += weight;
    potential += h * (u0[k % n] + u0[(k + 1) % n]) / 2;
  }
  return moment / mass;
}

TEST_CASE("burgers agrees with the Cole-Hopf solution, on any grid") {
  for (const double viscosity : {0.1 / (2 * pi), 0.002}) {
    const std::string option = fmt::format(R"("viscosity": {})", viscosity);
    const Solved coarse("burgers", 25, option), fine("burgers", 4000, option);
    for (std::size_t i = 0; i < coarse.n; ++i) {
      const double exact = cole_hopf(fine.sample.input, viscosity, coarse.layout.coordinates[0][i]);
      CHECK(std::abs(coarse.sample.output[i] - exact) < 1e-5);
      CHECK(std::abs(coarse.sample.input[i] - fine.sample.input[160 * i]) < 1e-6);
    }
  }
}

TEST_CASE("random fields have the variance of their recipes") {
  constexpr int samples = 60;
  double line = 0, torus = 0, line_sum = 0, torus_sum = 0;
  for (int number = 0; number < samples; ++number) {
    for (const float u : Solved("burgers", 8, "", number).sample.input) line += u * u / 8;
    const Solved flow("navier_stokes", 8, R"("snapshots": 2, "interval": 1e-3)", number);
    for (const double w : flow.frame(0)) torus += w * w / 64;
  }
  for (int k = -20; k <= 20; ++k) {
    if (k != 0) line_sum += 625 * std::pow(4 * pi * pi * k * k + 25, -2);
    for (int l = -20; l <= 20; ++l) {
      if (k != 0 || l != 0) torus_sum += 686 * std::pow(4 * pi * pi * (k * k + l * l) + 49, -2.5);
    }
  }
  CHECK(std::abs(line / samples / line_sum - 1) < 0.25);
  CHECK(std::abs(torus / samples / torus_sum - 1) < 0.15);
  const Solved noise("diffusion_reaction", 128, R"("snapshots": 2, "time": 1e-3)");
  CHECK(rms(128, [&](auto i, auto j) { return noise.at(0, i, j, 1); }) == Approx(1).epsilon(0.01));
  CHECK(rms(127, [&](auto i, auto j) { return noise.at(0, i, j, 0) - noise.at(0, i + 1, j, 0); }) ==
        Approx(std::numbers::sqrt2).epsilon(0.02));
}

/// Multiplies each mode of a field on the torus by symbol(k, l), with the plain DFT.
Column filtered(const Column& field, std::size_t n,
                const std::function<Complex(double, double)>& symbol) {
  const auto size = static_cast<double>(n);
  std::vector<Complex> c(field.begin(), field.end()), roots;
  for (std::size_t k = 0; k < n; ++k)
    roots.push_back(std::polar(1 / std::sqrt(size), 2 * pi * static_cast<double>(k) / size));
  const auto transform_and_turn = [&](std::size_t sign) {
    std::vector<Complex> turned(n * n);
    for (std::size_t k = 0; k < n * n; ++k) {
      for (std::size_t j = 0; j < n; ++j)
        turned[k] += c[k % n * n + j] * roots[sign * j * (k / n) % n];
    }
    c = turned;
  };
  const auto wave = [&](std::size_t k) { return 2 * pi * std::remainder(k, size); };
  for (int axis = 0; axis < 2; ++axis) transform_and_turn(n - 1);
  c[0] = 0;
  for (std::size_t k = 1; k < n * n; ++k) c[k] *= symbol(wave(k / n), wave(k % n));
  for (int axis = 0; axis < 2; ++axis) transform_and_turn(1);
  Column result;
  for (const Complex value : c) result.push_back(value.real());
  return result;
}

TEST_CASE("navier_stokes satisfies the vorticity equation") {
  constexpr std::size_t n = 48;
  const Solved flow("navier_stokes", n, R"("snapshots": 100, "interval": 0.02)");
  const auto of_w = [&](auto symbol) { return filtered(flow.frame(98), n, symbol); };
  const Column u = of_w([](double k, double l) { return Complex(0, l / (k * k + l * l)); });
  const Column v = of_w([](double k, double l) { return Complex(0, -k / (k * k + l * l)); });
  const Column w_x = of_w([](double k, double) { return Complex(0, k); });
  const Column w_y = of_w([](double, double l) { return Complex(0, l); });
  const Column laplacian = of_w([](double k, double l) { return -k * k - l * l; });
  CHECK(rms(n, [&](std::size_t i, std::size_t j) {
          const std::size_t p = i * n + j;
          const double phase = 2 * pi * static_cast<double>(i + j) / n;
          return (flow.at(99, i, j) - flow.at(97, i, j)) / 0.04 + u[p] * w_x[p] + v[p] * w_y[p] -
                 1e-3 * laplacian[p] - 0.1 * (std::sin(phase) + std::cos(phase));
        }) < 1e-5);
}

TEST_CASE("navier_stokes gives the same trajectory with more modes and shorter steps") {
  const Solved coarse("navier_stokes", 32), fine("navier_stokes", 96);
  CHECK(coarse.layout.times.front() == 1);
  CHECK(coarse.layout.times.back() == 20);
  CHECK(std::pair(coarse.layout.frames_in, coarse.layout.frames_out) == std::pair(10UL, 10UL));
  CHECK(distance(coarse, fine, 19, 3) <
        1e-3 * rms(96, [&](auto i, auto j) { return fine.at(19, i, j); }));
}

constexpr double ring_width = 2e-3;

/// The depth at time 1 on rings out to r = 3.6, by a first-order scheme in the radius alone.
Column radial_dam_break(double radius) {
  constexpr std::size_t rings = 1800, steps = 1000;
  constexpr double ratio = 1.0 / steps / ring_width;
  Column h(rings, 1), m(rings), h_flux(rings + 1), m_flux(rings + 1, 0.5);
  std::fill_n(h.begin(), std::lround(radius / ring_width), 2);
  for (std::size_t step = 0; step < steps; ++step) {
    m_flux[0] = h[0] * h[0] / 2;
    for (std::size_t k = 1; k < rings; ++k) {
      const double hl = h[k - 1], hr = h[k], ml = m[k - 1], mr = m[k];
      h_flux[k] = (ml + mr - 1.8 * (hr - hl)) / 2;  // No wave is faster than 1.8
      m_flux[k] = (ml * ml / hl + mr * mr / hr + (hl * hl + hr * hr) / 2 - 1.8 * (mr - ml)) / 2;
    }
    for (std::size_t k = 0; k < rings; ++k) {
      const double spreading = m[k] / (static_cast<double>(k) + 0.5);
      m[k] -= ratio * (m_flux[k + 1] - m_flux[k] + spreading * m[k] / h[k]);
      h[k] -= ratio * (h_flux[k + 1] - h_flux[k] + spreading);
    }
  }
  return h;
}

TEST_CASE("shallow_water keeps its mass, and converges on the radial solution") {
  const char* const ends = R"("snapshots": 2)";
  const Solved coarse("shallow_water", 32, ends), fine("shallow_water", 128, ends);
  const auto excess = [](const Column& h) {
    return (std::reduce(h.begin(), h.end()) / 128 / 128 - 1) * 25;
  };
  CHECK(std::abs(excess(fine.frame(1)) / excess(fine.frame(0)) - 1) < 1e-6);

  const Column radial = radial_dam_break(std::sqrt(excess(fine.frame(0)) / pi));
  const auto error = [&](const Solved& s) {
    const Column& x = s.layout.coordinates[0];
    return rms(s.n, [&](std::size_t i, std::size_t j) {
      return s.at(1, i, j) - radial[static_cast<std::size_t>(std::hypot(x[i], x[j]) / ring_width)];
    });
  };
  CHECK(error(fine) < error(coarse) / 2);
  CHECK(error(fine) < 0.01);
}

TEST_CASE("diffusion_reaction satisfies its equations, and converges at second order") {
  const char* const smooth = R"("grain": 4, "snapshots": 2, "time": 0.5)";
  const Solved coarse("diffusion_reaction", 16, smooth), middle("diffusion_reaction", 48, smooth),
      fine("diffusion_reaction", 144, smooth);
  CHECK(distance(coarse, fine, 0, 9, 4) < 1e-6);
  CHECK(distance(middle, fine, 1, 3, 1) < distance(coarse, fine, 1, 9, 4) / 6);

  const Solved s("diffusion_reaction", 32, R"("grain": 32, "snapshots": 201, "time": 1)");
  for (const std::size_t c : {0, 1}) {
    CHECK(rms(32, [&](std::size_t i, std::size_t j) {
            const auto next = [](std::size_t k) { return std::min<std::size_t>(k + 1, 31); };
            const auto last = [](std::size_t k) { return std::max<std::size_t>(k, 1) - 1; };
            const double u = s.at(199, i, j, 0), v = s.at(199, i, j, 1);
            const double around = s.at(199, last(i), j, c) + s.at(199, next(i), j, c) +
                                  s.at(199, i, last(j), c) + s.at(199, i, next(j), c);
            const double laplacian = (around - 4 * s.at(199, i, j, c)) * 16 * 16;
            return (s.at(200, i, j, c) - s.at(198, i, j, c)) / 0.01 -
                   (c == 0 ? 1e-3 * laplacian + u - u * u * u - 0.005 - v
                           : 5e-3 * laplacian + u - v);
          }) < 1e-4);
  }
}

}  // namespace
}  // namespace scvhost
