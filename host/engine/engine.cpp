#include "host/engine/engine.hpp"

#include "host/base/error.hpp"
#include "host/engine/simd/engine.hpp"
#include "host/engine/simd/executor.hpp"
#include "host/engine/torch/cards.hpp"
#include "host/engine/torch/engine.hpp"
#include "host/engine/torch/interpreter.hpp"

namespace scvhost {

std::unique_ptr<tensors::Executor> make_executor(const EngineOptions& options) {
  const at::Device device(options.device);
  if (device.is_cuda()) return tensors::make_card_executor(device);
  if (options.backend == Backend::simd) return simd::make_executor();
  return std::make_unique<tensors::Interpreter>();
}

at::TensorOptions tensor_options(const EngineOptions& options) {
  return at::device(at::Device(options.device))
      .dtype(options.precision == Precision::float32 ? at::kFloat : at::kDouble);
}

std::unique_ptr<Engine> make_engine(std::shared_ptr<const Program> program,
                                    const EngineOptions& options) {
  if (options.backend == Backend::torch)
    return tensors::make_engine(std::move(program), options, make_executor(options));
  if (options.device != "cpu") {
    throw InputError("the simd engine runs on the CPU only. For {}, set engine to torch or auto.",
                     options.device);
  }
  return simd::make_engine(std::move(program), options.precision);
}

}  // namespace scvhost
