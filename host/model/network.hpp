// The networks: where their parameters lie in the flat vector, and how they start.
//
// Layers are laid out as real ones. A complex layer of m neurons has 2m real rows, first the real
// parts and then the imaginary ones, and its weights A + iB act as the matrix [A -B; B A].
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "host/expr/graph.hpp"

namespace scvhost {

struct Activation {
  /// One real function of local 0, applied to every row; or the two parts of a function of
  /// local 0 + i local 1, applied to every neuron. Trained parameters are the locals after those.
  Exprs parts;
  std::vector<double> initial_parameters;
};

struct Network {
  bool is_complex = true;
  std::size_t arguments = 0;  ///< Each scaled to [-1, 1]
  Exprs features;             ///< The first layer's real inputs; local k is argument k
  std::vector<std::size_t> hidden;
  std::size_t outputs = 0;  ///< Neurons, like `hidden`
  Activation activation;
};

/// One place where a block of parameters stands in a layer's real matrix.
struct Placement {
  std::size_t row, column;
  bool negated = false;
};

/// Parameters as [rows][columns], from `offset` in the flat vector.
struct WeightBlock {
  std::size_t offset, rows, columns;
  std::vector<Placement> placements;
};

struct Layer {
  std::size_t inputs, outputs;  ///< Real rows
  std::vector<WeightBlock> blocks;
  std::size_t bias;        ///< Offset of [outputs]
  std::size_t activation;  ///< Offset of [parameter][outputs / parts]; the last layer has none
  std::size_t end;
};

/// The flat vector holds each network's layers in turn, and then the unknown constants.
struct Layout {
  std::vector<std::vector<Layer>> networks;
  std::size_t first_constant = 0;
  std::size_t size = 0;
};

Layout lay_out(std::span<const Network> networks, std::size_t constants);

/// Fills one network's parameters. The first layer's weights are normal, of deviation
/// frequencies[feature] / sqrt(features); the others follow Glorot, with no bias.
void initialise(const Network& network, std::span<const Layer> layers,
                std::span<const double> frequencies, std::uint64_t seed,
                std::span<double> parameters);

/// Puts a narrower network's parameters into those of a freshly initialised wider one, of the same
/// depth. The new neurons feed nothing yet, so the function is unchanged.
void widen(std::span<const Layer> narrow, std::span<const double> from, std::span<const Layer> wide,
           std::span<double> into);

/// The features for arguments of which some are periodic: those become a point on a circle.
Exprs plain_features(Graph& graph, const std::vector<bool>& periodic);

/// `features`, then the sine and cosine of `count` random combinations of them, with normal
/// coefficients of deviation `scale`.
Exprs with_fourier_features(Exprs features, std::size_t count, double scale, std::uint64_t seed);

}  // namespace scvhost
