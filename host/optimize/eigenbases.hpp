// What turns Adam into SOAP (Vyas et al., arXiv 2409.11321).
//
// Adam scales each coordinate alone, and so cannot undo correlations between them. The gradient G
// of a weight matrix is correlated along its rows, as G Gᵀ shows, and along its columns, as Gᵀ G
// does. In the eigenvectors of those two, Lᵀ G R is nearly uncorrelated, and there Adam runs
// instead.
#pragma once

#include "host/optimize/state.hpp"

namespace scvhost {

/// Parameters of the flat vector that form a matrix, by rows.
struct MatrixBlock {
  std::int64_t offset, rows, columns;
};

class Eigenbases {
 public:
  Eigenbases(const std::vector<MatrixBlock>& matrices, at::Device device);

  /// Adds a gradient to the running G Gᵀ and Gᵀ G, of which the share `memory` is kept.
  void observe(const at::Tensor& gradient, double memory);

  /// Takes their eigenvectors anew.
  void refresh();

  /// Entries outside the matrices pass unchanged.
  at::Tensor into(const at::Tensor& flat) const { return turned(flat, false); }
  at::Tensor out_of(const at::Tensor& flat) const { return turned(flat, true); }

  State save() const;
  void load(const State& state);

 private:
  /// Views into the two flat tensors; undefined for a side that is too long to repay them.
  struct Side {
    at::Tensor products, vectors;
  };
  struct Matrix {
    MatrixBlock block;
    Side left, right;
  };

  at::Tensor turned(const at::Tensor& flat, bool back) const;

  std::vector<std::int64_t> lengths_;  ///< Of the sides that have a basis
  at::Tensor products_, vectors_;      ///< In float32, which is ample for a preconditioner
  std::vector<Matrix> matrices_;
};

}  // namespace scvhost
