#include "host/optimize/rotation.hpp"

#include <ATen/ops/geqrf.h>
#include <ATen/ops/linalg_solve_triangular.h>

#include "host/optimize/dense.hpp"

namespace scvhost {
namespace {

at::Tensor reflect(const at::Tensor& left, const at::Tensor& right, at::Tensor values) {
  const at::Tensor matrix = values.view({values.size(0), -1});
  in_blocks(matrix.device(), matrix.size(1), [&](std::int64_t first, std::int64_t count) {
    const at::Tensor part = matrix.narrow(1, first, count);
    part.addmm_(left, right.t().mm(part), 1, -1);
  });
  return values;
}

}  // namespace

// Z = Y T, where T⁻¹ is the upper triangle of YᵀY with half its diagonal.
Rotation::Rotation(const at::Tensor& columns) {
  in_blocks(columns.device(), 1, [&](std::int64_t, std::int64_t) {
    y_ = std::get<0>(at::geqrf(columns)).tril(-1);
    y_.diagonal().fill_(1);
    const at::Tensor inverse = y_.t().mm(y_);
    inverse.diagonal().div_(2);
    z_ = at::linalg_solve_triangular(inverse, y_, /*upper=*/true, /*left=*/false);
  });
}

at::Tensor Rotation::turn(at::Tensor values) const { return reflect(y_, z_, std::move(values)); }

at::Tensor Rotation::turn_back(at::Tensor values) const {
  return reflect(z_, y_, std::move(values));
}

}  // namespace scvhost
