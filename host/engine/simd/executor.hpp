#pragma once

#include "host/engine/torch/executor.hpp"

namespace scvhost::simd {

/// Runs tapes on CPU tensors with the simd kernels, on all threads. An operand that is not dense is
/// copied first.
std::unique_ptr<tensors::Executor> make_executor();

}  // namespace scvhost::simd
