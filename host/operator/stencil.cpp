#include "host/operator/stencil.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace scvhost {
namespace {

using Taps = std::vector<Stencil::Tap>;

/// A weight under this is a zero of the filter, missed by rounding.
constexpr double negligible = 1e-9;

double sinc(double x) {
  return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x);
}

long length_of(const GridAxis& axis) { return static_cast<long>(axis.points); }

/// In steps. A periodic axis of nodes has one point more.
long span_of(const GridAxis& axis) {
  return axis.periodic ? std::lround(1 / axis.step) : length_of(axis) - 1;
}

void add_tap(Taps& taps, const GridAxis& axis, long point, double weight) {
  const long n = axis.periodic ? span_of(axis) : length_of(axis);
  if (std::abs(weight) > negligible && (axis.periodic || (point >= 0 && point < n)))
    taps.push_back({static_cast<std::uint32_t>((point % n + n) % n), weight});
}

/// `taps_at` is given each point of `to`, counted in the points of `from`.
template <typename TapsAt>
Stencil stencil_between(const GridAxis& from, const GridAxis& to, const TapsAt& taps_at) {
  Stencil stencil{from.points};
  for (std::size_t k = 0; k < to.points; ++k) {
    stencil.rows.push_back(
        taps_at((to.first + static_cast<double>(k) * to.step - from.first) / from.step));
  }
  return stencil;
}

GridAxis with_span(GridAxis axis, long steps) {
  axis.step *= static_cast<double>(span_of(axis)) / static_cast<double>(steps);
  axis.points = static_cast<std::size_t>(axis.periodic ? steps : steps + 1);
  return axis;
}

}  // namespace

Stencil transposed(const Stencil& stencil) {
  Stencil flipped{stencil.rows.size(), std::vector<Taps>(stencil.points)};
  for (std::uint32_t row = 0; row < stencil.rows.size(); ++row) {
    for (const auto [point, weight] : stencil.rows[row])
      flipped.rows[point].push_back({row, weight});
  }
  return flipped;
}

GridAxis coarser(const GridAxis& axis) { return with_span(axis, (span_of(axis) + 1) / 2); }
GridAxis finer(const GridAxis& axis) { return with_span(axis, 2 * span_of(axis)); }

Stencil sinc_filter(const GridAxis& from, const GridAxis& to, int lobes) {
  const double lobe = std::max(1.0, to.step / from.step);
  return stencil_between(from, to, [&](double centre) {
    Taps taps;
    const auto last = static_cast<long>(std::floor(centre + lobes * lobe));
    for (auto k = static_cast<long>(std::ceil(centre - lobes * lobe)); k <= last; ++k) {
      const double x = (static_cast<double>(k) - centre) / lobe;
      add_tap(taps, from, k, sinc(x) * sinc(x / lobes));
    }
    double sum = 0;
    for (const Stencil::Tap& tap : taps) sum += tap.weight;
    for (Stencil::Tap& tap : taps) tap.weight /= sum;
    return taps;
  });
}

Stencil interpolation(const GridAxis& from, const GridAxis& to) {
  const long count = std::min(4L, length_of(from));
  return stencil_between(from, to, [&](double x) {
    long first = static_cast<long>(std::floor(x)) + 1 - count / 2;
    if (!from.periodic) first = std::clamp(first, 0L, length_of(from) - count);
    Taps taps;
    for (long k = first; k < first + count; ++k) {
      double weight = 1;
      for (long j = first; j < first + count; ++j)
        weight *= j == k ? 1 : (x - static_cast<double>(j)) / static_cast<double>(k - j);
      add_tap(taps, from, k, weight);
    }
    return taps;
  });
}

Stencil wrapping(const GridAxis& axis) {
  Stencil stencil{axis.points};
  for (long k = -1; k <= length_of(axis); ++k) add_tap(stencil.rows.emplace_back(), axis, k, 1);
  return stencil;
}

}  // namespace scvhost
