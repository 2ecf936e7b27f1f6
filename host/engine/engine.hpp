#pragma once

#include <memory>
#include <span>

#include "host/engine/options.hpp"
#include "host/engine/program.hpp"
#include "host/engine/torch/executor.hpp"
#include "host/optimize/objective.hpp"

namespace scvhost {

/// Runs a Program. The residual vector is [term][residual][point], and a term has no points until
/// it is given a batch. The same thread count gives the same bits.
class Engine : public LeastSquares {
 public:
  virtual void set_batch(std::size_t term, const Columns& batch) = 0;
};

std::unique_ptr<Engine> make_engine(std::shared_ptr<const Program> program,
                                    const EngineOptions& options);

/// What runs tapes on tensors, and where and of what type those are.
std::unique_ptr<tensors::Executor> make_executor(const EngineOptions& options);
at::TensorOptions tensor_options(const EngineOptions& options);

/// Throws a std::runtime_error that says what differs, unless `engine` agrees with the simd engine
/// on the first few points of each term's batch, near the parameters `x` on its device.
/// Afterwards `engine` holds the whole of `batches`.
void check_against_cpu(Engine& engine, std::shared_ptr<const Program> program, Precision precision,
                       std::span<const Columns> batches, const at::Tensor& x);

}  // namespace scvhost
