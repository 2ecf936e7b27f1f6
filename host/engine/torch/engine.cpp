// Cuts the terms into chunks of points, and gathers their sums. Only `set_batch` moves data
// between host and device.
#include "host/engine/torch/engine.hpp"

#include <ATen/ops/empty.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/zeros.h>

#include <algorithm>

#include "host/engine/torch/sweep.hpp"
#include "host/optimize/dense.hpp"

namespace scvhost::tensors {
namespace {

using at::Tensor;

/// Chunks are a multiple of this many points, which keeps their rows aligned.
constexpr std::int64_t chunk_step = 32;

/// Some of one term's points.
struct Chunk {
  const TermProgram& term;
  Tensor batch;  ///< [column][point]
  std::int64_t first_row, term_points, start;

  /// Its part of a tensor [...][row], as [...][residual][point].
  Tensor rows_in(const Tensor& all) const {
    const std::int64_t residuals = extent(term.residuals);
    return all.narrow(-1, first_row, residuals * term_points)
        .unflatten(-1, {residuals, term_points})
        .narrow(-1, start, batch.size(1));
  }
};

class TorchEngine final : public Engine {
 public:
  TorchEngine(std::shared_ptr<const Program> program, at::TensorOptions options,
              std::unique_ptr<Executor> executor)
      : options_(options),
        plan_(std::move(program), options),
        executor_(std::move(executor)),
        size_(extent(plan_.program->layout.size)),
        batches_(plan_.program->terms.size(), at::empty({0, 0}, options)),
        x_(doubles(size_)),
        sums_(doubles(size_ + 1)),
        rows_(doubles(0)) {}

  void set_batch(std::size_t term, const Columns& batch) override {
    const Tensor staged = at::empty({std::ssize(batch), extent(row_count(batch))}, at::kDouble);
    auto* next = staged.data_ptr<double>();
    for (const Column& column : batch) next = std::ranges::copy(column, next).out;
    if (!batches_[term].is_same_size(staged)) resize(term, staged.sizes());
    batches_[term].copy_(staged);
  }

  std::int64_t rows() const override { return rows_.size(0); }

  Tensor residuals(const Tensor& x) override {
    x_.copy_(x);
    residuals_.run(*executor_, [this] {
      const Tensor weights = plan_.unfolding.unfold(x_);
      for (const Chunk& chunk : chunks(false)) {
        chunk.rows_in(rows_).copy_(forward(chunk, weights, false).residuals());
      }
    });
    return rows_.clone();
  }

  Evaluation evaluate(const Tensor& x) override {
    x_.copy_(x);
    evaluate_.run(*executor_, [this] {
      const Tensor loss = sums_[size_].zero_();
      pull_back([&](const Chunk&, const Tensor& residuals) {
        loss.add_(residuals.to(at::kDouble).square().sum());
        return residuals.mul(2);
      });
    });
    const Tensor sums = sums_.clone();
    return {sums[size_], sums.slice(0, 0, size_)};
  }

  Tensor pullback(const Tensor& x, const Tensor& w) override {
    x_.copy_(x);
    rows_.copy_(w);
    pullback_.run(*executor_, [this] {
      pull_back(
          [&](const Chunk& chunk, const Tensor&) { return chunk.rows_in(rows_).to(options_); });
    });
    return sums_.slice(0, 0, size_).clone();
  }

  Tensor jacobian(const Tensor& x) override {
    const Tensor weights = plan_.unfolding.unfold(x);
    Tensor result = doubles({size_, rows()});
    for (const Chunk& chunk : chunks(true))
      chunk.rows_in(result).copy_(differentiate(chunk, weights));
    return result;
  }

  Tensor gram(const Tensor& x) override {
    const Tensor weights = plan_.unfolding.unfold(x);
    Tensor result = doubles({size_, size_}).zero_();
    for (const Chunk& chunk : chunks(true)) {
      add_upper_gram(result, differentiate(chunk, weights).flatten(1).to(at::kDouble));
    }
    return result;
  }

 private:
  Tensor doubles(at::IntArrayRef shape) const {
    return at::empty(shape, options_.dtype(at::kDouble));
  }

  /// Recordings hold addresses and sizes, so they go with the tensors that they touch.
  void resize(std::size_t term, at::IntArrayRef shape) {
    residuals_ = evaluate_ = pullback_ = {};
    const std::int64_t more_points = shape[1] - batches_[term].size(1);
    rows_ = doubles(rows() + more_points * extent(plan_.program->terms[term].residuals));
    batches_[term] = at::empty(shape, options_);
  }

  std::int64_t chunk_points(const TermProgram& term, bool with_jacobian) const {
    const std::int64_t item = extent(options_.dtype().itemsize());
    std::int64_t bytes = extent(plan_.numbers_per_point(term)) * item;
    // A block of the Jacobian, and either its copy in float64 or a tape's temporary.
    if (with_jacobian) bytes += extent(term.residuals) * size_ * (item + extent(sizeof(double)));
    return std::max<std::int64_t>(executor_->chunk_bytes() / bytes / chunk_step, 1) * chunk_step;
  }

  std::vector<Chunk> chunks(bool with_jacobian) const {
    std::vector<Chunk> all;
    std::int64_t row = 0;
    for (std::size_t t = 0; t < batches_.size(); ++t) {
      const TermProgram& term = plan_.program->terms[t];
      const std::int64_t points = batches_[t].size(1);
      const std::int64_t step = chunk_points(term, with_jacobian);
      for (std::int64_t start = 0; start < points; start += step) {
        all.push_back({term, batches_[t].slice(1, start, start + step), row, points, start});
      }
      row += extent(term.residuals) * points;
    }
    return all;
  }

  Sweep forward(const Chunk& chunk, const Tensor& weights, bool linearise) {
    return {plan_, *executor_, chunk.term, weights, chunk.batch, linearise};
  }

  /// Puts Jᵀw in `sums_`. `seeds` gives a chunk's part of w, and may use its residuals.
  template <typename Seeds>
  void pull_back(const Seeds& seeds) {
    const Tensor weights = plan_.unfolding.unfold(x_);
    const Tensor gradient = at::zeros(weights.sizes(), options_);
    for (const Chunk& chunk : chunks(false)) {
      Sweep sweep = forward(chunk, weights, true);
      sweep.backward(seeds(chunk, sweep.residuals()), gradient);
    }
    sums_.slice(0, 0, size_).copy_(plan_.unfolding.fold(gradient));
  }

  /// The chunk's part of Jᵀ, as [parameter][residual][point].
  Tensor differentiate(const Chunk& chunk, const Tensor& weights) {
    const std::int64_t residuals = extent(chunk.term.residuals);
    const Tensor seeds = at::eye(residuals, options_);
    Tensor block = at::zeros({size_, residuals, chunk.batch.size(1)}, options_);
    Sweep sweep = forward(chunk, weights, true);
    for (std::int64_t r = 0; r < residuals; ++r) {
      sweep.backward(seeds.narrow(1, r, 1), block.select(1, r));
    }
    return block;
  }

  at::TensorOptions options_;
  Plan plan_;
  std::unique_ptr<Executor> executor_;
  std::int64_t size_;

  // Recorded work reads and writes only these.
  std::vector<Tensor> batches_;  ///< [column][point]
  Tensor x_;
  Tensor sums_;  ///< Jᵀw, and then the loss
  Tensor rows_;  ///< r on its way out, or w on its way in

  Recurring residuals_, evaluate_, pullback_;
};

}  // namespace

std::unique_ptr<Engine> make_engine(std::shared_ptr<const Program> program,
                                    const EngineOptions& options,
                                    std::unique_ptr<Executor> executor) {
  return std::make_unique<TorchEngine>(std::move(program), tensor_options(options),
                                       std::move(executor));
}

}  // namespace scvhost::tensors
