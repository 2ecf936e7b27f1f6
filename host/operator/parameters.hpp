// Optimizers move one flat vector, and layers read tensors. This goes from the one to the others in
// a single gather, in which a parameter may stand at several places, or negated: that is how a
// complex weight A + iB becomes the real matrix [A -B; B A].
#pragma once

#include "host/operator/gradients.hpp"
#include "host/optimize/eigenbases.hpp"

namespace scvhost {

class Parameters {
 public:
  /// From a tensor of parameters to the one that a layer reads, by moving and negating entries.
  using Arrangement = std::function<at::Tensor(const at::Tensor&)>;

  /// Each of these adds parameters, and returns their tensor's position in `unfold`'s result.
  /// Weights start normal, and are a matrix to the optimizer, with `row_axes` leading axes as rows.
  std::size_t add_weights(at::IntArrayRef shape, std::size_t row_axes, double deviation,
                          const Arrangement& arrangement = std::identity());
  std::size_t add_values(const at::Tensor& initial);

  /// Comes between adding and unfolding. An InputError if there are too many.
  void move_to(at::TensorOptions options);

  std::int64_t size() const { return size_; }
  const std::vector<MatrixBlock>& matrices() const { return matrices_; }

  /// On the CPU, in float64.
  at::Tensor initial(std::uint64_t seed) const;

  Tensors unfold(const at::Tensor& flat) const;

 private:
  struct Piece {
    at::Tensor mean;  ///< For weights a view of one zero, so that nothing is allocated for too many
    double deviation;
    Arrangement arrangement;
    std::vector<std::int64_t> unfolded_shape;
  };

  std::int64_t size_ = 0;
  std::vector<MatrixBlock> matrices_;
  std::vector<Piece> pieces_;
  std::vector<std::int64_t> lengths_;  ///< Of the unfolded tensors
  at::Tensor sources_, signs_;
};

}  // namespace scvhost
