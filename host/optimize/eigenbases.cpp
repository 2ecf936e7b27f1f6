#include "host/optimize/eigenbases.hpp"

#include <ATen/Parallel.h>
#include <ATen/ops/linalg_eigh.h>
#include <ATen/ops/mm.h>
#include <ATen/ops/zeros.h>

#include <atomic>

namespace scvhost {
namespace {

using at::Tensor;

constexpr std::int64_t longest_side = 600;

bool has_basis(std::int64_t length) { return length > 1 && length <= longest_side; }

Tensor view_of(const Tensor& flat, const MatrixBlock& block) {
  return flat.as_strided({block.rows, block.columns}, {block.columns, 1}, block.offset);
}

std::vector<Tensor> squares_in(const Tensor& flat, const std::vector<std::int64_t>& lengths) {
  std::vector<Tensor> squares;
  squares.reserve(lengths.size());
  std::int64_t offset = 0;
  for (const std::int64_t n : lengths)
    squares.push_back(view_of(flat, {std::exchange(offset, offset + n * n), n, n}));
  return squares;
}

/// On the CPU the threads take whole items, which are too small to be worth sharing.
template <typename Item, typename Work>
void for_each(const std::vector<Item>& items, at::Device device, const Work& work) {
  std::atomic<std::size_t> next = 0;
  at::parallel_for(0, device.is_cpu() ? at::get_num_threads() : 1, 1,
                   [&](std::int64_t /*first*/, std::int64_t /*last*/) {
                     for (std::size_t k = 0; (k = next++) < items.size();) work(items[k]);
                   });
}

}  // namespace

Eigenbases::Eigenbases(const std::vector<MatrixBlock>& matrices, at::Device device) {
  std::int64_t size = 0;
  for (const MatrixBlock& block : matrices) {
    for (const std::int64_t length : {block.rows, block.columns}) {
      if (has_basis(length)) size += lengths_.emplace_back(length) * length;
    }
  }
  products_ = at::zeros(size, at::device(device).dtype(at::kFloat));
  vectors_ = products_.clone();
  const std::vector<Tensor> products = squares_in(products_, lengths_);
  const std::vector<Tensor> vectors = squares_in(vectors_, lengths_);
  std::size_t next = 0;
  const auto side = [&](std::int64_t length) {
    if (!has_basis(length)) return Side{};
    const std::size_t k = next++;
    vectors[k].diagonal().fill_(1);
    return Side{products[k], vectors[k]};
  };
  for (const MatrixBlock& block : matrices)
    matrices_.push_back({block, side(block.rows), side(block.columns)});
}

void Eigenbases::observe(const Tensor& gradient, double memory) {
  const Tensor single = gradient.to(at::kFloat);
  for_each(matrices_, single.device(), [&](const Matrix& each) {
    const auto& [block, left, right] = each;
    const Tensor g = view_of(single, block);
    if (left.products.defined()) left.products.addmm_(g, g.t(), memory);
    if (right.products.defined()) right.products.addmm_(g.t(), g, memory);
  });
}

/// On the host, which solves many small problems sooner than a card does.
void Eigenbases::refresh() {
  const Tensor all = products_.to(at::kCPU, at::kDouble);
  if (!all.isfinite().all().item<bool>()) return;
  for_each(squares_in(all, lengths_), at::kCPU,
           [](const Tensor& square) { square.copy_(std::get<1>(at::linalg_eigh(square))); });
  vectors_.copy_(all);
}

Tensor Eigenbases::turned(const Tensor& flat, bool back) const {
  const Tensor single = flat.to(at::kFloat);
  for_each(matrices_, single.device(), [&](const Matrix& each) {
    const auto& [block, left, right] = each;
    Tensor matrix = view_of(single, block);
    const Tensor half = left.vectors.defined() ? (back ? left.vectors : left.vectors.t()).mm(matrix)
                                               : matrix.clone();
    if (right.vectors.defined()) {
      at::mm_out(matrix, half, back ? right.vectors.t() : right.vectors);
    } else {
      matrix.copy_(half);
    }
  });
  return single.to(at::kDouble);
}

State Eigenbases::save() const {
  return {{"products", products_.to(at::kDouble)}, {"vectors", vectors_.to(at::kDouble)}};
}

void Eigenbases::load(const State& state) {
  products_.copy_(state.at("products"));
  vectors_.copy_(state.at("vectors"));
}

}  // namespace scvhost
