#include "host/operator/parameters.hpp"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/normal.h>
#include <ATen/ops/zeros.h>
#include <c10/util/accumulate.h>

#include "host/base/error.hpp"
#include "host/base/memory.hpp"

namespace scvhost {
namespace {

using at::Tensor;

/// With the optimizer's state, the gradients, the gather's indices and a checkpoint on its way out.
constexpr double bytes_per_parameter = 200;

}  // namespace

std::size_t Parameters::add_weights(at::IntArrayRef shape, std::size_t row_axes, double deviation,
                                    const Arrangement& arrangement) {
  matrices_.push_back({size_, c10::multiply_integers(shape.slice(0, row_axes)),
                       c10::multiply_integers(shape.slice(row_axes))});
  size_ += c10::multiply_integers(shape);
  pieces_.push_back({at::zeros({}, at::kDouble).expand(shape), deviation, arrangement});
  return pieces_.size() - 1;
}

std::size_t Parameters::add_values(const Tensor& initial) {
  size_ += initial.numel();
  pieces_.push_back({initial, 0, std::identity()});
  return pieces_.size() - 1;
}

void Parameters::move_to(at::TensorOptions options) {
  if (const double bytes = bytes_per_parameter * static_cast<double>(size_);
      bytes > usable_memory() / 2) {
    throw InputError(
        "its {} parameters need about {:.1f} GiB, and may use half of the {:.1f} here. Lower width "
        "or modes.",
        size_, bytes / 0x1p30, usable_memory() / 0x1p30);
  }
  Tensors places;  // In the flat vector, counted from 1 so that they can carry a sign
  std::int64_t first = 1;
  lengths_.clear();
  for (Piece& piece : pieces_) {
    const std::int64_t count = piece.mean.numel();
    const Tensor arranged =
        piece.arrangement(at::arange(first, first + count, at::kLong).view(piece.mean.sizes()));
    piece.unfolded_shape = arranged.sizes().vec();
    lengths_.push_back(places.emplace_back(arranged.flatten()).numel());
    first += count;
  }
  const Tensor all = at::cat(places);
  sources_ = all.abs().sub(1).to(options.device());
  signs_ = all.sign().to(options);
}

Tensor Parameters::initial(std::uint64_t seed) const {
  const at::Generator generator = at::detail::createCPUGenerator(seed);
  Tensors values;
  for (const Piece& piece : pieces_)
    values.push_back(at::normal(piece.mean.flatten(), piece.deviation, generator));
  return at::cat(values);
}

Tensors Parameters::unfold(const Tensor& flat) const {
  Tensors tensors =
      flat.to(signs_.dtype()).gather(0, sources_).mul(signs_).split_with_sizes(lengths_);
  for (std::size_t k = 0; k < tensors.size(); ++k)
    tensors[k] = tensors[k].view(pieces_[k].unfolded_shape);
  return tensors;
}

}  // namespace scvhost
