// Every operation of every engine against `compute`, over the whole real line.
#include <ATen/ops/zeros.h>
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "tests/engine/lowered.hpp"
#include "tests/engine/variants.hpp"

namespace scvhost::test {
namespace {

/// In rising order, so that a vector's lanes are alike and take the same path.
template <typename T>
Column real_line() {
  using Limits = std::numeric_limits<T>;
  Column line = {0, Limits::denorm_min(), Limits::min(), Limits::max(), Limits::infinity()};
  for (int k = Limits::min_exponent; k < Limits::max_exponent; ++k) {
    line.push_back(std::ldexp(1.37, k));
  }
  for (int k = 1; k <= 1024; ++k) line.insert(line.end(), {k / 128.0, 0.73 * k, 41.3 * k});
  for (double& x : line) x = static_cast<T>(x);
  for (const double x : Column(line)) line.push_back(-x);
  std::ranges::sort(line);
  line.push_back(Limits::quiet_NaN());
  return line;
}

template <typename T>
Columns operands() {
  using Limits = std::numeric_limits<T>;
  const Column line = real_line<T>();
  Columns batch(3);
  for (const T b : {T(0), T(0.625), T(-3), T(41), Limits::min(), -Limits::max(), Limits::infinity(),
                    Limits::quiet_NaN()}) {
    batch[0].insert(batch[0].end(), line.begin(), line.end());
    batch[1].resize(batch[0].size(), b);
  }
  batch[2].resize(batch[0].size(), 0.75);
  batch.resize(3 + op_count, Column(batch[0].size(), 1));
  return batch;
}

template <typename T>
bool agrees(Op op, double found, double a, double b, double c) {
  using Limits = std::numeric_limits<T>;
  const auto expected = static_cast<double>(static_cast<T>(compute(op, a, b, c)));
  if (std::isnan(expected)) return std::isnan(found);
  if (std::isinf(expected)) return found == expected;
  // CUDA's hypot is good to two units in the last place, and so may round the largest number up.
  if (op == Op::hypot && expected == Limits::max()) return found / expected > 0.999;
  // These two may overflow where exp does, a factor of two early.
  if ((op == Op::sinh || op == Op::cosh) && std::isinf(std::exp(static_cast<T>(std::abs(a))))) {
    return found / expected > 0.999;
  }
  double size = std::abs(expected);
  // A product may be rounded before it is added, and a power may be taken as exp(b log a).
  if (op == Op::mul_add || op == Op::neg_mul_add) size += std::abs(c);
  if (op == Op::pow && size > 0) size *= 1 + std::abs(std::log(size));
  return std::abs(found - expected) <= 6 * Limits::epsilon() * size + Limits::min();
}

template <typename T>
void check_operations(const Variant& variant) {
  const Columns batch = operands<T>();
  const std::size_t points = row_count(batch);
  const auto engine = variant.make(every_operation());
  engine->set_batch(0, batch);
  const at::Tensor results = engine->residuals(at::zeros(1, at::kDouble).to(variant.device)).cpu();
  for (std::size_t k = 0; k < op_count; ++k) {
    const auto op = static_cast<Op>(first_op + k);
    const double* const found = results.const_data_ptr<double>() + k * points;
    std::size_t n = 0;
    while (n + 1 < points && agrees<T>(op, found[n], batch[0][n], batch[1][n], batch[2][n])) ++n;
    const double a = batch[0][n];
    const double b = batch[1][n];
    INFO(variant.name, ": ", name_of(op), "(", a, ", ", b, ") is ", found[n], ", off by ",
         found[n] - compute(op, a, b, batch[2][n]));
    CHECK(agrees<T>(op, found[n], a, b, batch[2][n]));
  }
}

}  // namespace

TEST_CASE("each operation means what compute says") {
  for (const Variant& variant : all_variants()) {
    if (variant.precision == Precision::float64) {
      check_operations<double>(variant);
    } else {
      check_operations<float>(variant);
    }
  }
}

}  // namespace scvhost::test
