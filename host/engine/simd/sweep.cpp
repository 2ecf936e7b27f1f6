#include "host/engine/simd/sweep.hpp"

#include <algorithm>
#include <array>

namespace scvhost::simd {
namespace {

template <typename T>
void broadcast(std::span<const double> values, std::size_t tile, Buffer<T>& rows) {
  rows.resize(values.size() * tile);
  for (std::size_t k = 0; k < values.size(); ++k) {
    std::fill_n(&rows[k * tile], tile, static_cast<T>(values[k]));
  }
}

template <typename T>
Rows<const T> as_input(Rows<T> rows) {
  return {rows.data, rows.channel_stride};
}

/// On real inputs, a complex layer's two blocks are one real matrix.
Shape shape_of(const Layer& layer) {
  const WeightBlock& block = layer.blocks.front();
  if (block.columns == layer.inputs) return {layer.outputs, layer.inputs};
  return {block.rows, block.columns, true};
}

template <typename T>
void load_layer(const Layer& layer, std::span<const double> parameters, std::size_t tile,
                typename Weights<T>::OfLayer& loaded) {
  const Shape shape = shape_of(layer);
  const std::size_t entries = shape.rows * shape.columns;
  const auto weights = parameters.subspan(layer.blocks.front().offset);
  const auto put = [&](std::vector<T>& matrix, std::size_t entry, double re, double im) {
    const std::array factors{re, im - re, -re - im};
    std::copy_n(factors.begin(), shape.factors(), &matrix[shape.factors() * entry]);
  };
  loaded.matrix.resize(shape.factors() * entries);
  loaded.adjoint.resize(loaded.matrix.size());
  for (std::size_t i = 0, k = 0; i < shape.rows; ++i) {
    for (std::size_t j = 0; j < shape.columns; ++j, ++k) {
      const double im = shape.is_complex ? weights[entries + k] : 0;
      put(loaded.matrix, k, weights[k], im);
      put(loaded.adjoint, j * shape.rows + i, weights[k], -im);
    }
  }
  const auto bias = parameters.subspan(layer.bias, layer.outputs);
  loaded.bias.assign(bias.begin(), bias.end());
  broadcast(parameters.subspan(layer.activation, layer.end - layer.activation), tile,
            loaded.activation);
}

}  // namespace

template <typename T>
void Weights<T>::load(const Program& program, std::span<const double> parameters,
                      std::size_t tile) {
  networks.resize(program.networks.size());
  for (std::size_t n = 0; n < networks.size(); ++n) {
    const std::vector<Layer>& layers = program.layout.networks[n];
    networks[n].resize(layers.size());
    for (std::size_t l = 0; l < layers.size(); ++l) {
      load_layer<T>(layers[l], parameters, tile, networks[n][l]);
    }
  }
  broadcast(parameters.subspan(program.layout.first_constant), tile, constants);
}

template <typename T>
Sweep<T>::Sweep(const Program& program, const Kernels<T>& kernels, const Weights<T>& weights)
    : program_(program),
      kernels_(kernels),
      weights_(weights),
      tile_(kernels.tile()),
      ones_(tile_, 1) {}

template <typename T>
Rows<T> Sweep<T>::shaped(Buffer<T>& buffer, std::size_t channels, std::size_t rows) const {
  // An odd number of rows apart, or the channels of a wide layer would evict each other.
  const std::size_t stride = (rows | 1) * tile_;
  return {at_least(buffer, channels * stride), stride};
}

template <typename T>
void Sweep<T>::bind(const T* first, std::size_t count, std::size_t rows) {
  // A tape never writes to its inputs.
  for (std::size_t k = 0; k < count; ++k)
    slots_.push_back(const_cast<T*>(first) + k * rows * tile_);
}

template <typename T>
void Sweep<T>::bind(Rows<T> jet, std::size_t channels, std::size_t parts, std::size_t rows) {
  for (std::size_t c = 0; c < channels; ++c) bind(jet.data + c * jet.channel_stride, parts, rows);
}

template <typename T>
void Sweep<T>::run(const Tape& tape, std::size_t rows) {
  const std::size_t room = (tape.slots() - tape.first_constant()) * tape_vectors * kernels_.lanes;
  kernels_.run_tape(tape, at_least(slots_, tape.slots()), rows * tile_, at_least(scratch_, room));
  slots_.clear();
}

template <typename T>
void Sweep<T>::forward(const Probe& probe, const T* batch, bool linearise, Trace& trace) {
  const std::vector<Layer>& layers = program_.layout.networks[probe.network];
  const Activation& activation = program_.networks[probe.network].activation;
  const JetTapes& tapes = probe.tapes;
  const std::size_t channels = tapes.channels.size();
  const std::size_t parts = activation.parts.size();
  at_least(trace.jets, layers.size() + 1);
  at_least(trace.slopes, layers.size());

  Rows<T> in = shaped(trace.jets[0], channels, layers[0].inputs);
  for (const std::size_t column : probe.arguments) bind(batch + column * tile_, 1);
  bind(in, channels, layers[0].inputs, 1);
  run(tapes.embed, 1);

  for (std::size_t l = 0; l < layers.size(); ++l) {
    const Layer& layer = layers[l];
    const auto& weights = weights_.networks[probe.network][l];
    const bool is_last = l + 1 == layers.size();
    const Rows<T> out = shaped(trace.jets[l + 1], channels, layer.outputs);
    const Rows<T> z = is_last ? out : shaped(before_activation_, channels, layer.outputs);
    kernels_.multiply(weights.matrix.data(), weights.bias.data(), shape_of(layer), channels,
                      as_input(in), z);
    if (is_last) return;

    const std::size_t units = layer.outputs / parts;
    bind(z, channels, parts, units);
    bind(weights.activation.data(), activation.initial_parameters.size(), units);
    bind(out, channels, parts, units);
    if (linearise) bind(shaped(trace.slopes[l], tapes.slopes, units), tapes.slopes, 1, units);
    run(linearise ? tapes.activate_with_slopes : tapes.activate, units);
    in = out;
  }
}

template <typename T>
const T* Sweep<T>::forward(const TermProgram& term, const T* batch, bool linearise) {
  at_least(traces_, term.probes.size());
  for (std::size_t p = 0; p < term.probes.size(); ++p) {
    forward(term.probes[p], batch, linearise, traces_[p]);
  }
  bind(batch, term.batch_columns());
  bind(weights_.constants.data(), program_.constants());
  for (const auto [p, channel, row] : term.readings) {
    const std::vector<Layer>& layers = program_.layout.networks[term.probes[p].network];
    const Rows<T> out = shaped(traces_[p].jets[layers.size()], 0, layers.back().outputs);
    bind(out.data + channel * out.channel_stride + row * tile_, 1);
  }
  const Tape& tape = linearise ? term.linearised : term.value;
  bind(at_least(results_, tape.outputs * tile_), tape.outputs);
  run(tape, 1);
  return results_.data();
}

template <typename T>
void Sweep<T>::add_rows(const T* rows, std::size_t count, const T* factor, Sums<T> sums) const {
  kernels_.correlate({rows, 0}, {factor, 0}, {count, 1}, 1, sums);
}

template <typename T>
void Sweep<T>::backward(const Probe& probe, Trace& trace, Sums<T> sums) {
  const std::vector<Layer>& layers = program_.layout.networks[probe.network];
  const Activation& activation = program_.networks[probe.network].activation;
  const JetTapes& tapes = probe.tapes;
  const std::size_t channels = tapes.channels.size();
  const std::size_t parts = activation.parts.size();

  Rows<T> adjoint = shaped(trace.adjoint, channels, layers.back().outputs);
  for (std::size_t l = layers.size(); l-- > 0;) {
    const Layer& layer = layers[l];
    const Rows<T> in = shaped(trace.jets[l], channels, layer.inputs);
    const Shape shape = shape_of(layer);
    kernels_.correlate(as_input(adjoint), as_input(in), shape, channels,
                       sums.at(layer.blocks.front().offset));
    add_rows(adjoint.data, layer.outputs, ones(), sums.at(layer.bias));
    if (l == 0) return;

    const Rows<T> of_input = shaped(after_activation_, channels, layer.inputs);
    kernels_.multiply(weights_.networks[probe.network][l].adjoint.data(), nullptr,
                      {shape.columns, shape.rows, shape.is_complex}, channels, as_input(adjoint),
                      of_input);

    const std::size_t units = layer.inputs / parts;
    const std::size_t parameters = activation.initial_parameters.size();
    adjoint = shaped(before_activation_, channels, layer.inputs);
    bind(of_input, channels, parts, units);
    bind(shaped(trace.slopes[l - 1], tapes.slopes, units), tapes.slopes, 1, units);
    bind(adjoint, channels, parts, units);
    bind(at_least(of_parameters_, parameters * units * tile_), parameters, units);
    run(tapes.pull_back, units);
    add_rows(of_parameters_.data(), parameters * units, ones(), sums.at(layers[l - 1].activation));
  }
}

template <typename T>
void Sweep<T>::backward(const TermProgram& term, std::span<const T* const> seeds, Sums<T> sums) {
  const auto adjoint_of = [&](std::size_t p) {
    const Probe& probe = term.probes[p];
    return shaped(traces_[p].adjoint, probe.tapes.channels.size(),
                  program_.layout.networks[probe.network].back().outputs);
  };
  for (std::size_t p = 0; p < term.probes.size(); ++p) {
    const Rows<T> adjoint = adjoint_of(p);
    std::fill_n(adjoint.data, term.probes[p].tapes.channels.size() * adjoint.channel_stride, 0);
  }
  for (std::size_t k = 0; k < term.partials.size(); ++k) {
    const auto [residual, variable] = term.partials[k];
    const T* const seed = seeds[residual];
    const T* const partial = &results_[(term.residuals + k) * tile_];
    if (seed == nullptr) continue;
    if (variable < program_.constants()) {
      add_rows(partial, 1, seed, sums.at(program_.layout.first_constant + variable));
    } else {
      const auto [p, channel, row] = term.readings[variable - program_.constants()];
      const Rows<T> adjoint = adjoint_of(p);
      add_rows(partial, 1, seed,
               {adjoint.data + channel * adjoint.channel_stride + row * tile_, 0, true});
    }
  }
  for (std::size_t p = 0; p < term.probes.size(); ++p) backward(term.probes[p], traces_[p], sums);
}

template struct Weights<float>;
template struct Weights<double>;
template class Sweep<float>;
template class Sweep<double>;

}  // namespace scvhost::simd
