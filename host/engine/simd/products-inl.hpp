// The three matrix products. Each keeps a block of its result in registers, and takes three real
// products for a complex one.
// Highway includes this once per target, hence the toggling guard.
#if defined(SCV_PRODUCTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SCV_PRODUCTS_INL
#undef SCV_PRODUCTS_INL
#else
#define SCV_PRODUCTS_INL
#endif

#include "host/engine/simd/kernels.hpp"
#include "host/engine/simd/math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace scvhost::simd::HWY_NAMESPACE {

// NOLINTBEGIN(modernize-avoid-c-arrays): compilers keep plain arrays of vectors in registers

constexpr bool many_registers = HWY_REGISTERS >= 32;

/// The size of the next block, when `left` rows go into as few and as equal blocks as `most`
/// allows.
constexpr std::size_t next_block(std::size_t left, std::size_t most) {
  return left > 2 * most ? most : (left > most ? (left + 1) / 2 : left);
}

// ---- A matrix times rows

template <typename T, std::size_t Height, std::size_t Width>
HWY_INLINE void start_at(Vector<T> (&sums)[Height][Width], const T* bias) {
  HWY_UNROLL(8)
  for (std::size_t i = 0; i < Height; ++i) {
    HWY_UNROLL(8)
    for (std::size_t j = 0; j < Width; ++j)
      sums[i][j] = hn::Set(Tag<T>(), bias != nullptr ? bias[i] : 0);
  }
}

/// sums[i][v] += weights[i * stride] x[v]
template <typename T, std::size_t Height, std::size_t Width>
HWY_INLINE void add_column(Vector<T> (&sums)[Height][Width], const T* weights, std::size_t stride,
                           const Vector<T> (&x)[Width]) {
  for (std::size_t i = 0; i < Height; ++i) {
    const auto weight = hn::Set(Tag<T>(), weights[i * stride]);
    for (std::size_t v = 0; v < Width; ++v) sums[i][v] = hn::MulAdd(weight, x[v], sums[i][v]);
  }
}

/// (A + iB)(x + iy) = k - (A + B) y + i (k + (B - A) x),  where k = A (x + y)
template <typename T, bool Complex, std::size_t Height>
void multiply_block(const T* matrix, const T* bias, Shape shape, const T* in, T* out) {
  const Tag<T> d;
  constexpr std::size_t vectors = std::size_t{Complex ? 1 : 2} * (many_registers ? 2 : 1);
  constexpr std::size_t factors = Complex ? 3 : 1;
  const std::size_t stride = factors * shape.columns;
  for (std::size_t start = 0; start < tile<T>; start += vectors * lanes<T>) {
    Vector<T> k[Height][vectors], re[Height][vectors], im[Height][vectors];
    start_at<T>(k, Complex ? nullptr : bias);
    if constexpr (Complex) {
      start_at(re, bias);
      start_at(im, bias != nullptr ? bias + shape.rows : nullptr);
    }
    for (std::size_t j = 0; j < shape.columns; ++j) {
      const T* const row = in + j * tile<T> + start;
      Vector<T> x[vectors];
      for (std::size_t v = 0; v < vectors; ++v) x[v] = hn::Load(d, row + v * lanes<T>);
      if constexpr (Complex) {
        add_column(im, matrix + factors * j + 1, stride, x);
        Vector<T> y[vectors];
        for (std::size_t v = 0; v < vectors; ++v) {
          y[v] = hn::Load(d, row + shape.columns * tile<T> + v * lanes<T>);
          x[v] = hn::Add(x[v], y[v]);
        }
        add_column(re, matrix + factors * j + 2, stride, y);
      }
      add_column(k, matrix + factors * j, stride, x);
    }
    for (std::size_t i = 0; i < Height; ++i) {
      for (std::size_t v = 0; v < vectors; ++v) {
        T* const entry = out + i * tile<T> + start + v * lanes<T>;
        if constexpr (Complex) {
          hn::Store(hn::Add(k[i][v], im[i][v]), d, entry + shape.rows * tile<T>);
          k[i][v] = hn::Add(k[i][v], re[i][v]);
        }
        hn::Store(k[i][v], d, entry);
      }
    }
  }
}

template <typename T, bool Complex, std::size_t... K>
void multiply_blocks(const T* matrix, const T* bias, Shape shape, const T* in, T* out,
                     std::index_sequence<K...> /*heights*/) {
  static constexpr std::array blocks{multiply_block<T, Complex, K + 1>...};
  for (std::size_t i = 0, height = 0; i < shape.rows; i += height) {
    height = next_block(shape.rows - i, blocks.size());
    blocks[height - 1](matrix + i * shape.factors() * shape.columns,
                       bias != nullptr ? bias + i : nullptr, shape, in, out + i * tile<T>);
  }
}

template <typename T>
void multiply(const T* matrix, const T* bias, Shape shape, std::size_t channels, Rows<const T> in,
              Rows<T> out) {
  for (std::size_t c = 0; c < channels; ++c, bias = nullptr) {
    const T* const from = in.data + c * in.channel_stride;
    T* const to = out.data + c * out.channel_stride;
    if (shape.is_complex) {
      multiply_blocks<T, true>(matrix, bias, shape, from, to, std::make_index_sequence<4>());
    } else {
      multiply_blocks<T, false>(matrix, bias, shape, from, to, std::make_index_sequence<6>());
    }
  }
}

// ---- Rows times rows

constexpr std::size_t side = many_registers ? 5 : 3;

/// Rows that are read as `first + Sign * second`.
template <typename T, int Sign = 0>
struct Factor {
  const T* first;
  const T* second = nullptr;

  HWY_INLINE Vector<T> at(std::size_t offset) const {
    const Vector<T> x = hn::Load(Tag<T>(), first + offset);
    if constexpr (Sign > 0) return hn::Add(x, hn::Load(Tag<T>(), second + offset));
    if constexpr (Sign < 0) return hn::Sub(x, hn::Load(Tag<T>(), second + offset));
    return x;
  }
};

/// sums[i][j] += left[i] right[j], on the vectors at `on_left` and `on_right` in their first rows.
template <typename T, std::size_t Height, std::size_t Width, int Left, int Right>
HWY_INLINE void add_outer_product(Vector<T> (&sums)[Height][Width], Factor<T, Left> left,
                                  std::size_t on_left, Factor<T, Right> right, std::size_t on_right,
                                  std::size_t row_stride) {
  Vector<T> x[Width];
  HWY_UNROLL(8)
  for (std::size_t j = 0; j < Width; ++j) x[j] = right.at(on_right + j * row_stride);
  HWY_UNROLL(8)
  for (std::size_t i = 0; i < Height; ++i) {
    const auto y = left.at(on_left + i * row_stride);
    HWY_UNROLL(8)
    for (std::size_t j = 0; j < Width; ++j) sums[i][j] = hn::MulAdd(y, x[j], sums[i][j]);
  }
}

/// What one sum runs over.
struct Extent {
  std::size_t channels, left_stride, right_stride, points;
};

template <typename T, std::size_t Height, std::size_t Width, int Left, int Right>
HWY_INLINE void add_products(Vector<T> (&sums)[Height][Width], Factor<T, Left> left,
                             Factor<T, Right> right, const Extent& over) {
  // With a way round the loop, compilers keep a copy of the sums in memory.
  std::size_t c = 0;
  std::size_t n = 0;
  do {
    add_outer_product(sums, left, c * over.left_stride + n, right, c * over.right_stride + n,
                      tile<T>);
    n += lanes<T>;
    if (n == over.points) n = 0, ++c;
  } while (c < over.channels);
}

template <typename T, std::size_t Height, std::size_t Width>
HWY_INLINE void add_to(T* out, std::size_t stride, std::size_t columns,
                       const Vector<T> (&sums)[Height][Width]) {
  HWY_UNROLL(8)
  for (std::size_t i = 0; i < Height; ++i, out += columns * stride) {
    HWY_UNROLL(8)
    for (std::size_t j = 0; j < Width; ++j) {
      T* const entry = out + j * stride;
      hn::Store(hn::Add(hn::Load(Tag<T>(), entry), sums[i][j]), Tag<T>(), entry);
    }
  }
}

template <typename T, std::size_t Height, std::size_t Width>
HWY_INLINE void copy_block(const Vector<T> (&from)[Height][Width], Vector<T> (&to)[Height][Width]) {
  HWY_UNROLL(8)
  for (std::size_t i = 0; i < Height; ++i) {
    HWY_UNROLL(8)
    for (std::size_t j = 0; j < Width; ++j) to[i][j] = from[i][j];
  }
}

/// (g + ih)(x - iy) = k + (g + h) y + i (k + (h - g) x),  where k = g (x - y)
template <typename T, std::size_t Height, std::size_t Width>
void correlate_block(const T* g, const T* x, const Shape& shape, const Extent& over, T* out,
                     std::size_t stride) {
  Vector<T> sums[Height][Width];
  start_at<T>(sums, nullptr);
  if (shape.is_complex) {
    const T* const h = g + shape.rows * tile<T>;
    const T* const y = x + shape.columns * tile<T>;
    Vector<T> k[Height][Width];
    add_products(sums, Factor<T>{g}, Factor<T, -1>{x, y}, over);
    copy_block<T>(sums, k);
    add_products(sums, Factor<T, -1>{h, g}, Factor<T>{x}, over);
    add_to(out + shape.rows * shape.columns * stride, stride, shape.columns, sums);
    copy_block<T>(k, sums);
    add_products(sums, Factor<T, 1>{g, h}, Factor<T>{y}, over);
  } else {
    add_products(sums, Factor<T>{g}, Factor<T>{x}, over);
  }
  add_to(out, stride, shape.columns, sums);
}

template <typename T, std::size_t... K>
constexpr auto correlate_table(std::index_sequence<K...> /*shapes*/) {
  return std::array{correlate_block<T, K / side + 1, K % side + 1>...};
}

template <typename T>
void correlate(Rows<const T> left, Rows<const T> right, Shape shape, std::size_t channels,
               Sums<T> sums) {
  static constexpr auto blocks = correlate_table<T>(std::make_index_sequence<side * side>());
  const Extent over{channels, left.channel_stride, right.channel_stride,
                    sums.per_point ? lanes<T> : tile<T>};
  for (std::size_t i = 0, height = 0; i < shape.rows; i += height) {
    height = next_block(shape.rows - i, side);
    for (std::size_t j = 0, width = 0; j < shape.columns; j += width) {
      width = next_block(shape.columns - j, side);
      T* const out = sums.at(i * shape.columns + j).data;
      for (std::size_t n = 0; n < tile<T>; n += over.points) {
        blocks[(height - 1) * side + width - 1](left.data + i * tile<T> + n,
                                                right.data + j * tile<T> + n, shape, over, out + n,
                                                sums.stride);
      }
    }
  }
}

/// Rows [first, last) stay in the second cache while each block of the others, in the first
/// cache, passes over them. Reads up to `side` rows past the last; they are not stored.
template <typename T>
void add_gram(const T* jacobian, std::size_t stride, std::size_t count, std::size_t first,
              std::size_t last, double* gram, std::size_t size) {
  const Tag<T> d;
  for (std::size_t row = 0; row < last; row += side) {
    for (std::size_t column = std::max(row, first); column < last; column += side) {
      Vector<T> sums[side][side];
      start_at<T>(sums, nullptr);
      const Factor<T> left{jacobian + row * stride};
      const Factor<T> right{jacobian + column * stride};
      HWY_UNROLL(1)
      for (std::size_t n = 0; n < count; n += lanes<T>) {
        add_outer_product(sums, left, n, right, n, stride);
      }
      T totals[side][side];
      for (std::size_t i = 0; i < side; ++i) {
        for (std::size_t j = 0; j < side; ++j) totals[i][j] = hn::ReduceSum(d, sums[i][j]);
      }
      for (std::size_t i = 0; i < std::min(side, last - row); ++i) {
        for (std::size_t j = 0; j < std::min(side, last - column); ++j) {
          gram[(row + i) * size + column + j] += totals[i][j];
        }
      }
    }
  }
}

// NOLINTEND(modernize-avoid-c-arrays)

}  // namespace scvhost::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
