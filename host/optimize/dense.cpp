#include "host/optimize/dense.hpp"

#include <ATen/Parallel.h>
#include <ATen/ops/linalg_cholesky_ex.h>
#include <ATen/ops/linalg_solve_triangular.h>

#include <algorithm>
#include <atomic>

namespace scvhost {
namespace {

/// Each thread takes the next task that is left, so one that is held up delays the others little.
void share_out(at::Device device, std::int64_t tasks,
               const std::function<void(std::int64_t)>& run) {
  std::atomic<std::int64_t> next = 0;
  at::parallel_for(0, device.is_cpu() ? at::get_num_threads() : 1, 1, [&](auto, auto) {
    for (std::int64_t task = next++; task < tasks; task = next++) run(task);
  });
}

}  // namespace

void in_blocks(at::Device device, std::int64_t size,
               const std::function<void(std::int64_t, std::int64_t)>& work) {
  const std::int64_t blocks =
      std::min<std::int64_t>(size, device.is_cpu() ? at::get_num_threads() : 1);
  share_out(device, blocks, [&](std::int64_t block) {
    const std::int64_t first = size * block / blocks;
    work(first, size * (block + 1) / blocks - first);
  });
}

// LibTorch has no symmetric rank-k update, so each panel of rows is multiplied from the diagonal
// on. With n panels, that is (n + 1) / 2n of the full product.
void add_upper_gram(at::Tensor& gram, const at::Tensor& rows) {
  const std::int64_t most_panels = std::max(12, rows.is_cpu() ? 3 * at::get_num_threads() : 0);
  const std::int64_t least_height = rows.is_cpu() ? 64 : 1024;  // A card needs large products
  const std::int64_t size = rows.size(0);
  const std::int64_t panels = std::clamp<std::int64_t>(size / least_height, 1, most_panels);
  share_out(rows.device(), panels, [&](std::int64_t panel) {
    const std::int64_t first = size * panel / panels;
    const std::int64_t end = size * (panel + 1) / panels;
    gram.slice(0, first, end)
        .slice(1, first)
        .addmm_(rows.slice(0, first, end), rows.slice(0, first).t());
  });
}

// A panel of columns at a time. With L₁ for the finished columns, D for the panel's rows on the
// diagonal and B for those below:  L_D L_Dᵀ = A_D - L₁_D L₁_Dᵀ,  L_B = (A_B - L₁_B L₁_Dᵀ) L_D⁻ᵀ.
bool factorise_in_place(const at::Tensor& matrix) {
  const std::int64_t size = matrix.size(0);
  const std::int64_t width = matrix.is_cpu() ? std::clamp<std::int64_t>(size / 12, 64, 192) : size;
  for (std::int64_t start = 0; start < size; start += width) {
    const std::int64_t end = std::min(start + width, size);
    const at::Tensor done = matrix.slice(1, 0, start);
    const at::Tensor panel = matrix.slice(1, start, end);
    in_blocks(matrix.device(), start > 0 ? size - start : 0, [&](auto first, auto count) {
      panel.narrow(0, start + first, count)
          .addmm_(done.narrow(0, start + first, count), done.slice(0, start, end).t(), 1, -1);
    });
    const at::Tensor diagonal = panel.slice(0, start, end);
    bool has_failed = false;
    share_out(matrix.device(), 1, [&](std::int64_t) {
      const auto [factor, fault] = at::linalg_cholesky_ex(diagonal);
      diagonal.copy_(factor);
      has_failed = fault.item<int>() != 0;
    });
    if (has_failed) return false;
    in_blocks(matrix.device(), size - end, [&](auto first, auto count) {
      const at::Tensor below = panel.narrow(0, end + first, count);
      below.copy_(at::linalg_solve_triangular(diagonal.t(), below, /*upper=*/true, /*left=*/false));
    });
  }
  return true;
}

}  // namespace scvhost
