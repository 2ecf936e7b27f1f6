// Dense algebra, in blocks that one thread each takes to BLAS. On a card, all is one block.
//
// OpenBLAS can share out one call by itself, but its threads then wait for each other by spinning.
// When another process takes the core of one, each such wait lasts a whole time slice.
#pragma once

#include <ATen/core/Tensor.h>

#include <functional>

namespace scvhost {

/// Calls `work(first, count)` for a few blocks of the positions below `size`, side by side.
void in_blocks(at::Device device, std::int64_t size,
               const std::function<void(std::int64_t first, std::int64_t count)>& work);

/// gram[i][j] += Σ_k rows[i][k] rows[j][k] for j >= i, in little over half the work of the full
/// product. `gram` is [M][M] and `rows` is [M][K]. Some entries below the diagonal change too.
void add_upper_gram(at::Tensor& gram, const at::Tensor& rows);

/// Replaces the lower triangle of a symmetric matrix, which lies by columns, by its Cholesky
/// factor. False if it has none. Entries over the diagonal may change too.
bool factorise_in_place(const at::Tensor& matrix);

}  // namespace scvhost
