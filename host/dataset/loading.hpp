#pragma once

#include "host/dataset/samples.hpp"
#include "host/dataset/source.hpp"

namespace scvhost {

/// The part of a source that is used.
struct Extract {
  IndexRange samples, frames;
  ArrayShape strides;  ///< Along x, or x and y
  FieldGrid grid;      ///< After the strides
};

/// Loads the samples if `memory`, in bytes, would hold them twice, and takes them off it.
/// Otherwise they stay on disk.
Samples load_samples(const Source& source, const Extract& extract, double& memory);

/// What a data set may hold in memory.
double memory_for_data();

}  // namespace scvhost
