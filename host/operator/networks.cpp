// CoNO (Tiwari, Krishnan and Prathosh, arXiv 2310.02094), with the letters of its section 3, and
// FNO (Li et al., arXiv 2010.08895). A model file holds the parameters in the order that these are
// made.
#include "host/operator/networks.hpp"

#include <algorithm>

namespace scvhost {
namespace {

using tensors::extent;

/// Before an activation, which loses about half of the variance; and in the last layer, so that
/// training starts near the mean output.
constexpr double activated_gain = 1.4, last_gain = 0.1;

class Cono {
 public:
  Cono(const Architecture& architecture, LayerKit& kit) : architecture_(architecture), kit_(kit) {
    for (const std::size_t width : widths_of(architecture)) widths_.push_back(2 * extent(width));
  }

  FieldLayer network(const FieldGrid& grid, Ends ends) {
    const std::int64_t width = widths_[0];
    std::vector layers{kit_.real_pointwise(ends.in, width),                   // P
                       residual(convolution(grid, width, width)),             // Q
                       kit_.complex_pointwise(width, width, activated_gain),  // R
                       activation(grid, width)};
    for (std::size_t k = 0; k < architecture_.layers; ++k)
      layers.insert(layers.end(), {integral(grid), activation(grid, width)});
    layers.insert(layers.end(), {kit_.complex_pointwise(width, width),               // R'
                                 residual(convolution(grid, width, width)),          // Q'
                                 kit_.real_pointwise(width, ends.out, last_gain)});  // P'
    return chain(layers);
  }

 private:
  FieldLayer activation(const FieldGrid& grid, std::int64_t width) {
    return architecture_.alias_free ? kit_.alias_free_activation(grid, width)
                                    : kit_.activation(width);
  }

  FieldLayer convolution(const FieldGrid& grid, std::int64_t in, std::int64_t out) {
    return chain({kit_.complex_convolution(grid, in, out, activated_gain), activation(grid, out)});
  }

  /// K(α) v + W v + U-Net(v)
  FieldLayer integral(const FieldGrid& grid) {
    const std::int64_t width = widths_[0];
    const ArrayShape& modes = architecture_.modes;
    std::vector paths{architecture_.fractional
                          ? kit_.fractional_kernel(grid, modes, width)
                          : kit_.fourier_kernel(grid, grid, modes, width, true)};
    if (architecture_.bias) paths.push_back(kit_.complex_pointwise(width, width));
    if (widths_.size() > 1) paths.push_back(unet(grid, 1));
    return sum(paths);
  }

  /// Down to `level`, through it and the levels under it, and back up to `grid`.
  FieldLayer unet(const FieldGrid& grid, std::size_t level) {
    const std::int64_t outer = widths_[level - 1];
    const std::int64_t width = widths_[level];
    FieldGrid coarse = grid;
    std::ranges::transform(grid, coarse.begin(), coarser);
    return chain({kit_.resampling(grid, coarse), convolution(coarse, outer, width),
                  level + 1 < widths_.size() ? residual(unet(coarse, level + 1)) : chain({}),
                  residual(convolution(coarse, width, width)), kit_.complex_pointwise(width, outer),
                  kit_.resampling(coarse, grid)});
  }

  const Architecture& architecture_;
  LayerKit& kit_;
  std::vector<std::int64_t> widths_;
};

FieldLayer fno(const Architecture& architecture, const FieldGrid& grid, const FieldGrid& trained_on,
               Ends ends, LayerKit& kit) {
  const std::int64_t width = extent(architecture.width);
  std::vector layers{kit.real_pointwise(ends.in, width)};
  for (std::size_t k = 0; k < architecture.layers; ++k) {
    if (k > 0) layers.push_back(kit.activation(width));
    layers.push_back(sum({kit.real_pointwise(width, width, activated_gain),
                          kit.fourier_kernel(grid, trained_on, architecture.modes, width, false)}));
  }
  layers.insert(layers.end(),
                {kit.real_pointwise(width, 2 * width, activated_gain), kit.activation(2 * width),
                 kit.real_pointwise(2 * width, ends.out, last_gain)});
  return chain(layers);
}

}  // namespace

ArrayShape widths_of(const Architecture& architecture) {
  ArrayShape widths{architecture.width};
  for (std::size_t level = 1; architecture.bias && level <= architecture.unet; ++level)
    widths.push_back(architecture.width * std::min<std::size_t>(level + 1, 4));
  return widths;
}

FieldLayer make_network(const Architecture& architecture, const FieldGrid& grid,
                        const FieldGrid& trained_on, Ends ends, LayerKit& kit) {
  return architecture.type == OperatorType::cono ? Cono(architecture, kit).network(grid, ends)
                                                 : fno(architecture, grid, trained_on, ends, kit);
}

}  // namespace scvhost
