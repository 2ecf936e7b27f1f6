// What the torch engine asks of a device, besides LibTorch's own operations.
#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "host/expr/tape.hpp"

namespace scvhost::tensors {

/// The inputs and then the outputs of a tape. Each is [outer][inner][i][j][point], with any
/// strides, and holds outer × inner slots. The tape runs at every (i, j, point) of the last one, to
/// which the inputs are broadcast. An output may be an input that is not read after it is written.
using Operands = std::vector<at::Tensor>;

using Work = std::function<void()>;

class Executor {
 public:
  virtual ~Executor() = default;

  /// The bytes that one chunk of points may take.
  virtual std::int64_t chunk_bytes() const = 0;

  /// Tapes are known by their address: each must outlive the executor, and always come with the
  /// same precision, outer sizes and inner sizes.
  virtual void run(const Tape& tape, const Operands& operands) = 0;

  /// A quicker way to do `work` again, for as long as the tensors that it touches stay where they
  /// are. `work` must have run before, must be repeatable, and must not wait for the device.
  virtual Work record(Work work) { return work; }
};

/// Work that is recorded when it comes a second time. Points that are evaluated once, such as
/// candidates for resampling, would not repay a recording.
class Recurring {
 public:
  void run(Executor& executor, const Work& work) {
    if (has_run_ && !replay_) replay_ = executor.record(work);
    (replay_ ? replay_ : work)();
    has_run_ = true;
  }

 private:
  bool has_run_ = false;
  Work replay_;
};

/// LibTorch counts in signed numbers.
constexpr std::int64_t extent(std::size_t size) { return static_cast<std::int64_t>(size); }

/// An operand as it is seen from the last one's (i, j, point).
inline at::Tensor broadcast(const at::Tensor& operand, const Operands& operands) {
  const at::Tensor& last = operands.back();
  return operand.expand({-1, -1, last.size(2), last.size(3), last.size(4)});
}

/// A view [i][j][point] for each of the tape's inputs and outputs.
inline std::vector<at::Tensor> slots_of(const Operands& operands) {
  std::vector<at::Tensor> slots;
  for (const at::Tensor& operand : operands) {
    for (const at::Tensor& outer : broadcast(operand, operands).unbind()) {
      for (at::Tensor& slot : outer.unbind()) slots.push_back(std::move(slot));
    }
  }
  return slots;
}

}  // namespace scvhost::tensors
