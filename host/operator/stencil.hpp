// Sparse matrices that act along one axis of a grid: filters, interpolation and padding.
#pragma once

#include <cstdint>
#include <vector>

#include "host/dataset/grid.hpp"

namespace scvhost {

/// Each row is a weighted sum of a few points.
struct Stencil {
  struct Tap {
    std::uint32_t point;
    double weight;
  };
  std::size_t points = 0;
  std::vector<std::vector<Tap>> rows;
};

Stencil transposed(const Stencil& stencil);

/// The same extent, with half or twice the density of points.
GridAxis coarser(const GridAxis& axis);
GridAxis finer(const GridAxis& axis);

/// Keeps the frequencies that both grids can hold, by a sinc in a Lanczos window that is `lobes`
/// steps of the coarser grid to each side. At an edge, the points that remain share the weight.
Stencil sinc_filter(const GridAxis& from, const GridAxis& to, int lobes);

/// By cubics, one-sided at an edge. A point that both grids have is copied, as sampled data are.
Stencil interpolation(const GridAxis& from, const GridAxis& to);

/// A periodic axis, with the point from the other end before and after it.
Stencil wrapping(const GridAxis& axis);

/// On the CPU: [outer][point][inner] to [outer][row][inner], on all threads.
template <typename T>
void apply_stencil(const Stencil& stencil, std::size_t outer, std::size_t inner, const T* in,
                   T* out);

}  // namespace scvhost
