#pragma once

#include <ATen/core/Tensor.h>

#include <functional>

#include "host/operator/stencil.hpp"

namespace scvhost {

/// A linear map of fields [sample][x][y][channel], which autograd can follow. In 1-D, y has one
/// point.
using FieldMap = std::function<at::Tensor(const at::Tensor&)>;

/// One stencil for each axis of the grid. On the CPU each is applied as it is; a card is quicker
/// with its dense matrix.
FieldMap along_axes(const std::vector<Stencil>& stencils, at::TensorOptions options);

FieldMap filtering(const FieldGrid& from, const FieldGrid& to, int lobes,
                   at::TensorOptions options);
FieldMap interpolating(const FieldGrid& from, const FieldGrid& to, at::TensorOptions options);

/// [row][point], in float64.
at::Tensor dense_matrix(const Stencil& stencil);

}  // namespace scvhost
