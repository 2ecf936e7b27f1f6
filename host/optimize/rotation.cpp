#include "host/optimize/rotation.hpp"

#include <ATen/ops/geqrf.h>
#include <ATen/ops/linalg_solve_triangular.h>

namespace scvhost {
namespace {

at::Tensor reflect(const at::Tensor& left, const at::Tensor& right, at::Tensor values) {
  const at::Tensor matrix = values.view({values.size(0), -1});
  matrix.addmm_(left, right.t().mm(matrix), 1, -1);
  return values;
}

}  // namespace

// Z = Y T, where T⁻¹ is the upper triangle of YᵀY with half its diagonal .
Rotation::Rotation(const at::Tensor& columns) : y_(std::get<0>(at::geqrf(columns)).tril(-1)) {
  y_.diagonal().fill_(1);
  const at::Tensor inverse = y_.t().mm(y_);
  inverse.diagonal().div_(2);
  z_ = at::linalg_solve_triangular(inverse, y_, /*upper=*/true, /*left=*/false);
}

at::Tensor Rotation::turn(at::Tensor values) const { return reflect(y_, z_, std::move(values)); }

at::Tensor Rotation::turn_back(at::Tensor values) const {
  return reflect(z_, y_, std::move(values));
}

}  // namespace scvhost
