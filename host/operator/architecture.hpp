#pragma once

#include "host/io/arrays.hpp"

namespace scvhost {

enum class OperatorType { cono, fno };

/// What a manifest's `operator` block says, but for the activation.
struct Architecture {
  OperatorType type = OperatorType::cono;
  std::size_t width = 0;   ///< In channels, which are complex for CoNO
  ArrayShape modes;        ///< Along each axis, of both signs together
  std::size_t layers = 1;  ///< With an integral kernel

  // CoNO's own
  std::size_t unet = 0;  ///< The U-Net's levels
  bool fractional = false, alias_free = false;
  bool bias = true;  ///< Whether W and the U-Net stand beside the kernel

  bool operator==(const Architecture&) const = default;
};

inline constexpr std::size_t most_operator_width = 512, most_operator_layers = 16,
                             most_unet_levels = 12;

/// Along one axis. The fractional transform needs the eigenvectors of a matrix of this size.
inline constexpr std::size_t most_fractional_points = 4096;

}  // namespace scvhost
