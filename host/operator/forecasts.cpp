#include "host/operator/forecasts.hpp"

#include <algorithm>

#include "host/operator/examples.hpp"
#include "host/operator/mapping.hpp"
#include "host/optimize/state.hpp"

namespace scvhost {
namespace {

class Forecaster {
 public:
  Forecaster(const Surrogate& surrogate, Samples inputs, Samples shape, const EngineOptions& engine)
      : inputs_(std::move(inputs)),
        shape_(std::move(shape)),
        mapping_(surrogate, engine, inputs_.grid, shape_.grid),
        unfolded_(mapping_.parameters().unfold(
            to_tensor(surrogate.parameters).to(mapping_.options().device()))) {}

  void read(std::size_t sample, std::size_t frame, std::span<float> values) {
    if (sample < first_ || sample >= first_ + count_) compute_from(sample);
    std::copy_n(outputs_.const_data_ptr<float>() + shape_.offset(sample - first_, frame),
                values.size(), values.begin());
  }

 private:
  void compute_from(std::size_t first) {
    first_ = first;
    count_ = 0;
    const std::size_t count =
        std::min(mapping_.workers(1) * mapping_.samples_per_pass(1), inputs_.count - first);
    outputs_ = empty_fields(shape_, count, shape_.frames);
    mapping_.in_passes(count, 1, [&](const Mapping::Pass& pass) {
      const at::Tensor given = empty_fields(inputs_, pass.count, inputs_.frames);
      for (std::int64_t k = 0; k < pass.count; ++k)
        inputs_.read(first + pass.first + k, 0, values_of(given, k));
      outputs_.narrow(0, pass.first, pass.count)
          .copy_(mapping_(unfolded_, given.to(mapping_.options()), shape_.frames));
    });
    count_ = count;
  }

  Samples inputs_, shape_;  ///< The second is of the outputs
  Mapping mapping_;
  Tensors unfolded_;
  std::size_t first_ = 0, count_ = 0;
  at::Tensor outputs_;
};

}  // namespace

Samples forecasts_of(const Surrogate& surrogate, const Samples& inputs,
                     const EngineOptions& engine) {
  const FieldGrid& grid = inputs.grid == surrogate.input_grid ? surrogate.grid : inputs.grid;
  Samples outputs{inputs.count, surrogate.frames_out, surrogate.output.mean.size(), grid};
  outputs.read = std::bind_front(&Forecaster::read,
                                 std::make_shared<Forecaster>(surrogate, inputs, outputs, engine));
  return outputs;
}

}  // namespace scvhost
