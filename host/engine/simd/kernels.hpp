// The inner loops, compiled once per instruction set and chosen at run time.
//
// SIMD lanes are points, and a tile is four vectors of them. A row is one quantity on one tile.
// Weights are broadcast, so no width needs padding. Every pointer to rows is vector-aligned.
#pragma once

#include <cstddef>

#include "host/expr/tape.hpp"

namespace scvhost::simd {

constexpr std::size_t tile_vectors = 4;

/// A tape runs over this many vectors at a time, so that its temporaries stay in the first cache.
constexpr std::size_t tape_vectors = 32;

/// Rows as [channel][row].
template <typename T>
struct Rows {
  T* data;
  std::size_t channel_stride;
};

/// Of a matrix. A complex one acts on rows that have all the real parts first.
struct Shape {
  std::size_t rows, columns;
  bool is_complex = false;

  /// The numbers that `multiply` reads for an entry: itself, or A, B - A and -A - B for A + iB.
  std::size_t factors() const { return is_complex ? 3 : 1; }
};

/// Where sums of products go, one entry per parameter. A gradient adds the tile's vectors into
/// one; the Jacobian keeps them apart.
template <typename T>
struct Sums {
  T* data;
  std::size_t stride;
  bool per_point;

  Sums at(std::size_t parameter) const { return {data + parameter * stride, stride, per_point}; }
};

template <typename T>
struct Kernels {
  std::size_t lanes;

  /// Runs `tape` on `count` numbers. `slots` has room for tape.slots() pointers and starts with
  /// those to its inputs and outputs; `scratch` holds tape_vectors vectors for each other slot.
  void (*run_tape)(const Tape& tape, T** slots, std::size_t count, T* scratch);

  /// out[c][i] = Σ_j matrix[i][j] in[c][j], plus bias[i] in channel 0 unless that is null.
  void (*multiply)(const T* matrix, const T* bias, Shape shape, std::size_t channels,
                   Rows<const T> in, Rows<T> out);

  /// sums[i][j] += Σ_c left[c][i] conj(right[c][j]). Imaginary parts follow all the real ones.
  void (*correlate)(Rows<const T> left, Rows<const T> right, Shape shape, std::size_t channels,
                    Sums<T> sums);

  /// gram[i][j] += Σ_n jacobian[i][n] jacobian[j][n], for n < count, for the j in [first, last)
  /// and at least the i <= j. `gram` is [size][size].
  void (*add_gram)(const T* jacobian, std::size_t stride, std::size_t count, std::size_t first,
                   std::size_t last, double* gram, std::size_t size);

  std::size_t tile() const { return tile_vectors * lanes; }
};

template <typename T>
Kernels<T> choose_kernels();

}  // namespace scvhost::simd
