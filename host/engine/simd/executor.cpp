#include "host/engine/simd/executor.hpp"

#include <ATen/Parallel.h>

#include <algorithm>

#include "host/engine/simd/buffer.hpp"
#include "host/engine/simd/kernels.hpp"

namespace scvhost::simd {
namespace {

using at::Tensor;
using tensors::extent;

/// Less than this is not worth another thread.
constexpr std::int64_t fewest_tiles = 64;

/// On the first `count` numbers of each of `ends`, which are the tape's inputs and outputs.
template <typename T>
void run_on(const Tape& tape, const std::vector<Tensor>& ends, std::size_t count) {
  static const Kernels<T> kernels = choose_kernels<T>();
  const std::size_t tile = kernels.tile();
  const auto run = [&](std::size_t length, const auto& start_of) {
    thread_local Buffer<T> scratch;
    std::vector<T*> slots(tape.slots());
    for (std::size_t k = 0; k < ends.size(); ++k) slots[k] = start_of(k);
    kernels.run_tape(tape, slots.data(), length,
                     at_least(scratch, tape.slots() * tape_vectors * kernels.lanes));
  };
  at::parallel_for(0, extent(count / tile), fewest_tiles, [&](std::size_t first, std::size_t last) {
    run((last - first) * tile, [&](std::size_t k) { return ends[k].data_ptr<T>() + first * tile; });
  });

  const std::size_t rest = count % tile;
  if (rest == 0) return;
  Buffer<T> padded(ends.size() * tile);
  const auto rest_of = [&](std::size_t k) { return ends[k].data_ptr<T>() + count - rest; };
  for (std::size_t k = 0; k < tape.inputs; ++k)
    std::fill(std::copy_n(rest_of(k), rest, &padded[k * tile]), &padded[k * tile] + tile,
              *rest_of(k));
  run(tile, [&](std::size_t k) { return &padded[k * tile]; });
  for (std::size_t k = tape.inputs; k < ends.size(); ++k)
    std::copy_n(&padded[k * tile], rest, rest_of(k));
}

class Vectorised final : public tensors::Executor {
 public:
  std::int64_t chunk_bytes() const override { return std::int64_t{128} << 20; }

  void run(const Tape& tape, const tensors::Operands& operands) override {
    const std::vector<Tensor> ends = tensors::slots_of(operands);
    std::vector<Tensor> dense;
    dense.reserve(ends.size());
    for (const Tensor& end : ends) dense.push_back(end.contiguous());
    const bool is_single = operands.back().scalar_type() == at::kFloat;
    (is_single ? run_on<float> : run_on<double>)(tape, dense,
                                                 static_cast<std::size_t>(ends.back().numel()));
    for (std::size_t k = tape.inputs; k < ends.size(); ++k) {
      if (!dense[k].is_same(ends[k])) ends[k].copy_(dense[k]);
    }
  }
};

}  // namespace

std::unique_ptr<tensors::Executor> make_executor() { return std::make_unique<Vectorised>(); }

}  // namespace scvhost::simd
