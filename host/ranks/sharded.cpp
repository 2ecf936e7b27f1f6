#include "host/ranks/sharded.hpp"

#include <ATen/ops/cat.h>

#include <algorithm>

#include "host/optimize/state.hpp"
#include "host/ranks/ranks.hpp"

namespace scvhost {
namespace {

class Sharded final : public LeastSquares {
 public:
  explicit Sharded(LeastSquares& shard) : shard_(shard) {}

  std::int64_t rows() const override { return shard_.rows(); }
  bool has_all_rows() const override { return false; }
  at::Tensor residuals(const at::Tensor& x) override { return shard_.residuals(x); }
  at::Tensor jacobian(const at::Tensor& x) override { return shard_.jacobian(x); }

  Evaluation evaluate(const at::Tensor& x) override {
    const auto [loss, gradient] = shard_.evaluate(x);
    const at::Tensor sums = summed_over_ranks(at::cat({gradient, loss.view(1)}));
    return {sums[-1], sums.slice(0, 0, -1)};
  }

  at::Tensor summed(const at::Tensor& own) override { return summed_over_ranks(own); }

  at::Tensor pullback(const at::Tensor& x, const at::Tensor& w) override {
    return summed_over_ranks(shard_.pullback(x, w));
  }

  /// Only the upper triangle travels.
  at::Tensor gram(const at::Tensor& x) override {
    const at::Tensor matrix = shard_.gram(x).cpu().contiguous();
    const std::int64_t size = matrix.size(0);
    const auto diagonal = [&](std::int64_t i) { return matrix.data_ptr<double>() + i * size + i; };
    std::vector<double> triangle(size * (size + 1) / 2);
    double* next = triangle.data();
    for (std::int64_t i = 0; i < size; ++i) next = std::copy_n(diagonal(i), size - i, next);
    sum_over_ranks(triangle);
    next = triangle.data();
    for (std::int64_t i = 0; i < size; next += size - i++) std::copy_n(next, size - i, diagonal(i));
    return matrix.to(x.device());
  }

 private:
  LeastSquares& shard_;
};

}  // namespace

at::Tensor summed_over_ranks(const at::Tensor& own) {
  if (team().size == 1) return own;
  std::vector<double> values = to_vector(own);
  sum_over_ranks(values);
  return to_tensor(values).view_as(own).to(own.device());
}

std::unique_ptr<LeastSquares> join_shards(LeastSquares& shard) {
  return std::make_unique<Sharded>(shard);
}

}  // namespace scvhost
