// All that the operators ask of LibTorch's autograd, whose headers are slow to compile.
#pragma once

#include <ATen/core/Tensor.h>

#include <functional>
#include <vector>

namespace scvhost {

using Tensors = std::vector<at::Tensor>;

/// From the adjoint of a result to those of its inputs.
using PullBack = std::function<Tensors(const at::Tensor& adjoint)>;

/// `value`, which was computed from `inputs` out of autograd's sight, with its own derivative.
at::Tensor with_pull_back(const at::Tensor& value, const Tensors& inputs, PullBack pull_back);

/// Of a scalar. It runs on the caller's thread and stream, so that a card can record it.
at::Tensor gradient_of(const at::Tensor& result, const at::Tensor& input);

}  // namespace scvhost
