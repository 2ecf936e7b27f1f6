// One tile of points through one term and back, without leaving the cache.
#pragma once

#include <span>
#include <vector>

#include "host/engine/program.hpp"
#include "host/engine/simd/buffer.hpp"
#include "host/engine/simd/kernels.hpp"

namespace scvhost::simd {

/// The parameters in the form that the kernels read. All threads share it.
template <typename T>
struct Weights {
  struct OfLayer {
    std::vector<T> matrix, adjoint, bias;
    Buffer<T> activation;  ///< A row for each of [parameter][unit]
  };
  std::vector<std::vector<OfLayer>> networks;
  Buffer<T> constants;  ///< A row for each

  void load(const Program& program, std::span<const double> parameters, std::size_t tile);
};

/// One thread's memory, and the passes over it.
template <typename T>
class Sweep {
 public:
  Sweep(const Program& program, const Kernels<T>& kernels, const Weights<T>& weights);

  /// From a tile of the batch, as rows, to a row for each residual. `backward` may follow only
  /// if `linearise` is set.
  const T* forward(const TermProgram& term, const T* batch, bool linearise);

  /// Adds Σ_r seeds[r] ∂residual_r/∂parameter to `sums`. A seed is a row, or null for zero.
  void backward(const TermProgram& term, std::span<const T* const> seeds, Sums<T> sums);

  const T* ones() const { return ones_.data(); }

 private:
  /// What the backward pass needs of one probe's forward pass.
  struct Trace {
    std::vector<Buffer<T>> jets;    ///< Each layer's input, and then the network's output
    std::vector<Buffer<T>> slopes;  ///< Of each hidden layer
    Buffer<T> adjoint;              ///< Of the network's output
  };

  /// `buffer`, as [channel][rows].
  Rows<T> shaped(Buffer<T>& buffer, std::size_t channels, std::size_t rows) const;

  /// Appends `count` arrays, each of `rows` rows, to the inputs and outputs of the next tape.
  void bind(const T* first, std::size_t count, std::size_t rows = 1);
  void bind(Rows<T> jet, std::size_t channels, std::size_t parts, std::size_t rows);
  void run(const Tape& tape, std::size_t rows);

  void forward(const Probe& probe, const T* batch, bool linearise, Trace& trace);
  void backward(const Probe& probe, Trace& trace, Sums<T> sums);
  void add_rows(const T* rows, std::size_t count, const T* factor, Sums<T> sums) const;

  const Program& program_;
  const Kernels<T>& kernels_;
  const Weights<T>& weights_;
  std::size_t tile_;
  std::vector<Trace> traces_;
  Buffer<T> ones_, results_, before_activation_, after_activation_, of_parameters_, scratch_;
  std::vector<T*> slots_;
};

}  // namespace scvhost::simd
