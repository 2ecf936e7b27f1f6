#pragma once

// The files that `predict` reads and writes for an operator.

#include <filesystem>

#include "host/dataset/layout.hpp"
#include "host/dataset/samples.hpp"

namespace scvhost {

/// The inputs in any supported file, at its own resolution, with the layout's frames and channels.
/// The file needs no outputs, and a single sample needs no sample axis.
Samples read_inputs(const std::filesystem::path& file, const DataLayout& layout);

/// Writes atomically, in the format of the extension, with the keys and the axis order of the data
/// set's outputs. It calls `outputs.read` once for each sample, in order, so that can compute it.
void write_outputs(const std::filesystem::path& file, const DataLayout& layout,
                   const Samples& outputs);

}  // namespace scvhost
