// Deals tiles of points out to the threads, and gathers their sums.
#include "host/engine/simd/engine.hpp"

#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/scalar_tensor.h>
#include <ATen/ops/zeros.h>
#include <omp.h>

#include <algorithm>
#include <exception>
#include <numeric>

#include "host/base/memory.hpp"
#include "host/engine/simd/sweep.hpp"

namespace scvhost::simd {
namespace {

/// The Gram matrix grows by this many vectors of Jacobian rows at a time, and in panels of this
/// many parameters: five of its rows then fit the first cache, and a panel fits the second.
constexpr std::size_t gram_vectors = 64;
constexpr std::size_t gram_panel = 60;
constexpr std::size_t gram_spare_rows = 8;

/// A Jacobian of up to so many bytes stays behind from JᵀJ, since Jᵀw is then far cheaper.
double most_kept_bytes() {
  static const double most = std::min(0x1p28, usable_memory() / 16);
  return most;
}

template <typename T>
class SimdEngine final : public Engine {
 public:
  explicit SimdEngine(std::shared_ptr<const Program> program)
      : program_(std::move(program)),
        size_(program_->layout.size),
        batches_(program_->terms.size()) {
    for (int t = 0; t < threads_; ++t)
      workers_.push_back({Sweep<T>(*program_, kernels_, weights_)});
  }

  void set_batch(std::size_t term, const Columns& batch) override {
    const std::size_t points = row_count(batch);
    const std::size_t first_scale = program_->terms[term].prepare.outputs;
    const std::size_t padded = (points + tile_ - 1) / tile_ * tile_;
    batches_[term] = {points, Buffer<T>(padded * batch.size())};
    // The last tile is filled up with copies of the last point, whose row scales stay zero.
    for (std::size_t c = 0; c < batch.size(); ++c) {
      for (std::size_t start = 0; start < padded; start += tile_) {
        T* const row = &batches_[term].tiles[start * batch.size() + c * tile_];
        const std::size_t count = std::min(tile_, points - start);
        std::copy_n(&batch[c][start], count, row);
        if (c < first_scale) std::fill(row + count, row + tile_, row[count - 1]);
      }
    }
    list_tiles();
  }

  std::int64_t rows() const override { return static_cast<std::int64_t>(rows_); }

  at::Tensor residuals(const at::Tensor& x) override {
    load(x);
    at::Tensor result = at::empty({rows()}, at::kDouble);
    auto* const out = result.data_ptr<double>();
    for_each_tile(tiles_, [&](const Tile& tile, Worker& worker) {
      const T* const values = worker.sweep.forward(*tile.term, tile.batch, false);
      for (std::size_t r = 0; r < tile.term->residuals; ++r) {
        std::copy_n(values + r * tile_, tile.count, out + tile.row(r));
      }
    });
    return result;
  }

  Evaluation evaluate(const at::Tensor& x) override {
    const at::Tensor half = pull_back(x, nullptr);
    double loss = 0;
    for (const Worker& worker : workers_) loss += worker.loss;
    return {at::scalar_tensor(loss, at::kDouble), half.mul_(2)};
  }

  at::Tensor pullback(const at::Tensor& x, const at::Tensor& w) override {
    const at::Tensor dense = w.contiguous();
    const auto* const weights = dense.const_data_ptr<double>();
    return kept_at_.defined() && kept_at_.equal(x) ? times_kept(weights) : pull_back(x, weights);
  }

  at::Tensor jacobian(const at::Tensor& x) override {
    load(x);
    at::Tensor result = at::empty({x.size(0), rows()}, at::kDouble);
    auto* const out = result.data_ptr<double>();
    for_each_tile(tiles_, [&](const Tile& tile, Worker& worker) {
      const std::size_t stride = tile.term->residuals * tile_;
      T* const block = at_least(worker.sums, size_ * stride);
      differentiate(tile, worker, block, stride);
      for (std::size_t p = 0; p < size_; ++p) {
        for (std::size_t r = 0; r < tile.term->residuals; ++r) {
          std::copy_n(block + p * stride + r * tile_, tile.count, out + p * rows_ + tile.row(r));
        }
      }
    });
    return result;
  }

  at::Tensor gram(const at::Tensor& x) override {
    load(x);
    at::Tensor result = at::zeros({x.size(0), x.size(0)}, at::kDouble);
    kept_at_.reset();
    const std::size_t width = std::max<std::size_t>(4, workers_.size()) * gram_depth();
    const bool keeps = static_cast<double>(size_ * padded_rows_ * sizeof(T)) <= most_kept_bytes();
    for (std::span<const Tile> left = tiles_; !left.empty();) {
      const std::size_t start = left.front().padded_row;
      const auto chunk_end = std::ranges::find_if(
          left.subspan(1), [&](const Tile& tile) { return tile.padded_end - start > width; });
      const std::span<const Tile> chunk(left.begin(), chunk_end);
      const std::size_t stride = stride_for(keeps ? padded_rows_ : chunk.back().padded_end - start);
      T* const block = at_least(jacobian_, (size_ + gram_spare_rows) * stride);
      add_to_gram(chunk, block + (keeps ? start : 0), stride, result.data_ptr<double>());
      left = left.subspan(chunk.size());
    }
    if (keeps && rows_ > 0) kept_at_ = x.clone();
    return result;
  }

 private:
  struct Batch {
    std::size_t points = 0;
    Buffer<T> tiles;  ///< [tile][column][point]
  };

  struct Tile {
    const TermProgram* term;
    const T* batch;
    std::size_t count;                   ///< Of points that are not padding
    std::size_t first_row, term_points;  ///< Where it lies in the residual vector
    std::size_t padded_row, padded_end;  ///< And among all tiles' rows, padding included

    std::size_t row(std::size_t residual) const { return first_row + residual * term_points; }
  };

  struct alignas(128) Worker {
    Sweep<T> sweep;
    Buffer<T> sums, seed_rows;
    std::vector<const T*> seeds;
    double loss = 0;
  };

  std::size_t gram_depth() const { return gram_vectors * kernels_.lanes; }

  /// An odd number of vectors, or the rows would evict each other.
  std::size_t stride_for(std::size_t rows) const { return rows + kernels_.lanes; }

  void list_tiles() {
    tiles_.clear();
    kept_at_.reset();
    rows_ = padded_rows_ = 0;
    for (std::size_t t = 0; t < batches_.size(); ++t) {
      const TermProgram& term = program_->terms[t];
      const auto& [points, data] = batches_[t];
      for (std::size_t start = 0; start < points; start += tile_) {
        tiles_.push_back({&term, &data[start * term.batch_columns()],
                          std::min(tile_, points - start), rows_ + start, points, padded_rows_,
                          padded_rows_ + term.residuals * tile_});
        padded_rows_ = tiles_.back().padded_end;
      }
      rows_ += term.residuals * points;
    }
  }

  void load(const at::Tensor& x) {
    const at::Tensor dense = x.contiguous();
    weights_.load(*program_, {dense.const_data_ptr<double>(), size_}, tile_);
  }

  /// Each worker takes every n-th tile, always the same ones, so that sums repeat to the bit.
  template <typename Work>
  void for_each_tile(std::span<const Tile> tiles, const Work& work) {
    // A tape's callback may throw, and nothing may leave a parallel region that way.
    std::vector<std::exception_ptr> faults(workers_.size());
#pragma omp parallel for schedule(static, 1) num_threads(threads_)
    for (std::size_t t = 0; t < workers_.size(); ++t) {
      try {
        for (std::size_t k = t; k < tiles.size(); k += workers_.size()) work(tiles[k], workers_[t]);
      } catch (...) {
        faults[t] = std::current_exception();
      }
    }
    for (const std::exception_ptr& fault : faults) {
      if (fault) std::rethrow_exception(fault);
    }
  }

  /// Jᵀw, or Jᵀr if `w` is null. Each worker keeps one vector of partial sums per parameter.
  at::Tensor pull_back(const at::Tensor& x, const double* w) {
    load(x);
    const std::size_t lanes = kernels_.lanes;
    const std::size_t busy = std::min(workers_.size(), tiles_.size());
    for (Worker& worker : workers_) worker.loss = 0;
    for_each_tile(tiles_, [&](const Tile& tile, Worker& worker) {
      T* const sums = at_least(worker.sums, size_ * lanes);
      if (&tile < tiles_.data() + busy) std::fill_n(sums, size_ * lanes, 0);
      const std::size_t residuals = tile.term->residuals;
      const T* seeds = worker.sweep.forward(*tile.term, tile.batch, true);
      worker.loss += std::transform_reduce(seeds, seeds + residuals * tile_, 0.0, std::plus(),
                                           [](double r) { return r * r; });
      if (w != nullptr) {
        worker.seed_rows.assign(residuals * tile_, 0);
        for (std::size_t r = 0; r < residuals; ++r) {
          std::copy_n(w + tile.row(r), tile.count, &worker.seed_rows[r * tile_]);
        }
        seeds = worker.seed_rows.data();
      }
      worker.seeds.clear();
      for (std::size_t r = 0; r < residuals; ++r) worker.seeds.push_back(seeds + r * tile_);
      worker.sweep.backward(*tile.term, worker.seeds, {sums, lanes, false});
    });

    at::Tensor result = at::empty({x.size(0)}, at::kDouble);
    auto* const out = result.data_ptr<double>();
#pragma omp parallel for num_threads(threads_)
    for (std::size_t p = 0; p < size_; ++p) {
      out[p] = 0;
      for (std::size_t t = 0; t < busy; ++t) {
        const T* const sums = &workers_[t].sums[p * lanes];
        out[p] += std::reduce(sums, sums + lanes, 0.0);
      }
    }
    return result;
  }

  /// Writes the tile's part of Jᵀ as [parameter][residual][point], parameters `stride` apart.
  void differentiate(const Tile& tile, Worker& worker, T* out, std::size_t stride) const {
    const std::size_t residuals = tile.term->residuals;
    for (std::size_t p = 0; p < size_; ++p) std::fill_n(out + p * stride, residuals * tile_, 0);
    worker.sweep.forward(*tile.term, tile.batch, true);
    for (std::size_t r = 0; r < residuals; ++r) {
      worker.seeds.assign(residuals, nullptr);
      worker.seeds[r] = worker.sweep.ones();
      worker.sweep.backward(*tile.term, worker.seeds, {out + r * tile_, stride, true});
    }
  }

  /// Jᵀw, from the J that `gram` left behind.
  at::Tensor times_kept(const double* w) {
    const auto rows = static_cast<std::int64_t>(padded_rows_);
    const at::Tensor padded = at::zeros({rows}, c10::CppTypeToScalarType<T>::value);
    for (const Tile& tile : tiles_) {
      for (std::size_t r = 0; r < tile.term->residuals; ++r)
        std::copy_n(w + tile.row(r), tile.count,
                    padded.data_ptr<T>() + tile.padded_row + r * tile_);
    }
    const auto stride = static_cast<std::int64_t>(stride_for(padded_rows_));
    return at::from_blob(jacobian_.data(), {kept_at_.size(0), rows}, {stride, 1}, padded.options())
        .mv(padded)
        .to(at::kDouble);
  }

  /// The tiles' part of Jᵀ goes to `block` on the way.
  void add_to_gram(std::span<const Tile> tiles, T* block, std::size_t stride, double* gram) {
    const std::size_t start = tiles.front().padded_row;
    const std::size_t width = tiles.back().padded_end - start;
    for_each_tile(tiles, [&](const Tile& tile, Worker& worker) {
      differentiate(tile, worker, block + tile.padded_row - start, stride);
    });
    // Later panels are taller, and go first. Each entry has one writer, whoever takes the panel.
    const std::size_t panels = (size_ + gram_panel - 1) / gram_panel;
#pragma omp parallel for schedule(dynamic) num_threads(threads_)
    for (std::size_t k = 0; k < panels; ++k) {
      const std::size_t first = (panels - 1 - k) * gram_panel;
      for (std::size_t done = 0; done < width; done += gram_depth()) {
        kernels_.add_gram(block + done, stride, std::min(gram_depth(), width - done), first,
                          std::min(first + gram_panel, size_), gram, size_);
      }
    }
  }

  std::shared_ptr<const Program> program_;
  std::size_t size_;
  Kernels<T> kernels_ = choose_kernels<T>();
  std::size_t tile_ = kernels_.tile();
  int threads_ = omp_get_max_threads();
  Weights<T> weights_;
  std::vector<Worker> workers_;
  std::vector<Batch> batches_;
  std::vector<Tile> tiles_;
  std::size_t rows_ = 0, padded_rows_ = 0;
  Buffer<T> jacobian_;  ///< Jᵀ, or the latest chunk of it
  at::Tensor kept_at_;  ///< The parameters, if that is all of it
};

}  // namespace

std::unique_ptr<Engine> make_engine(std::shared_ptr<const Program> program, Precision precision) {
  if (precision == Precision::float32)
    return std::make_unique<SimdEngine<float>>(std::move(program));
  return std::make_unique<SimdEngine<double>>(std::move(program));
}

}  // namespace scvhost::simd
