#include "host/operator/resampling.hpp"

#include <ATen/ops/empty.h>
#include <ATen/ops/zeros.h>

#include <memory>

#include "host/operator/gradients.hpp"

namespace scvhost {
namespace {

using at::Tensor;

/// [outer][point][inner] to [outer][row][inner].
Tensor applied(const Stencil& stencil, const Tensor& given) {
  const Tensor in = given.contiguous();
  Tensor out = at::empty({in.size(0), std::ssize(stencil.rows), in.size(2)}, in.options());
  const auto apply = [&]<typename T>(T* result) {
    apply_stencil(stencil, in.size(0), in.size(2), in.const_data_ptr<T>(), result);
  };
  in.scalar_type() == at::kFloat ? apply(out.data_ptr<float>()) : apply(out.data_ptr<double>());
  return out;
}

FieldMap along_middle(const Stencil& stencil, at::TensorOptions options) {
  if (!options.device().is_cpu()) {
    return [matrix = dense_matrix(stencil).to(options)](const Tensor& in) {
      return matrix.expand({in.size(0), -1, -1}).bmm(in);
    };
  }
  const auto back = std::make_shared<const Stencil>(transposed(stencil));
  return [stencil, back](const Tensor& in) {
    return with_pull_back(applied(stencil, in), {in}, [back](const Tensor& adjoint) {
      return Tensors{applied(*back, adjoint)};
    });
  };
}

template <typename Make>
FieldMap between(const FieldGrid& from, const FieldGrid& to, at::TensorOptions options,
                 const Make& make) {
  if (from == to) return std::identity();
  std::vector<Stencil> stencils;
  stencils.reserve(from.size());
  for (std::size_t k = 0; k < from.size(); ++k) stencils.push_back(make(from[k], to[k]));
  return along_axes(stencils, options);
}

}  // namespace

Tensor dense_matrix(const Stencil& stencil) {
  Tensor matrix =
      at::zeros({std::ssize(stencil.rows), static_cast<std::int64_t>(stencil.points)}, at::kDouble);
  auto* row = matrix.data_ptr<double>();
  for (const std::vector<Stencil::Tap>& taps : stencil.rows) {
    for (const auto [point, weight] : taps) row[point] += weight;
    row += stencil.points;
  }
  return matrix;
}

FieldMap along_axes(const std::vector<Stencil>& stencils, at::TensorOptions options) {
  FieldMap along_x = [map = along_middle(stencils[0], options)](const Tensor& field) {
    return map(field.flatten(2)).unflatten(2, field.sizes().slice(2));
  };
  if (stencils.size() == 1) return along_x;
  const FieldMap along_y = [map = along_middle(stencils[1], options)](const Tensor& field) {
    return map(field.flatten(0, 1)).unflatten(0, field.sizes().slice(0, 2));
  };
  // Along y the runs of numbers are short, so that goes where x has the fewer points.
  const bool grows = stencils[0].rows.size() > stencils[0].points;
  return [first = grows ? along_y : along_x,
          second = grows ? along_x : along_y](const Tensor& field) { return second(first(field)); };
}

FieldMap filtering(const FieldGrid& from, const FieldGrid& to, int lobes,
                   at::TensorOptions options) {
  return between(from, to, options,
                 [&](const GridAxis& a, const GridAxis& b) { return sinc_filter(a, b, lobes); });
}

FieldMap interpolating(const FieldGrid& from, const FieldGrid& to, at::TensorOptions options) {
  return between(from, to, options, interpolation);
}

}  // namespace scvhost
