// Data sets from a `dataset` plugin, as HDF5 files.
//
//   input, output   float32 (sample, x[, y], channel); or
//   trajectory      float32 (sample, t, x[, y], channel)
//                   each with the attributes `axes` and `channels`: names, with commas between
//   x, y, t         float64 coordinates
//   attributes      `placement` ("nodes", "cells" or "open"), `periodic` (0 or 1), `source`, and
//                   for a trajectory `frames_in` and `frames_out`
#pragma once

#include <cstdint>
#include <filesystem>

#include "host/plugin/instance.hpp"

namespace scvhost {

/// A `dataset` block's `samples` and `seed`, with their defaults filled in.
std::size_t samples_of(const Instance& instance);
std::uint64_t seed_of(const Instance& instance);

/// Writes a new file, whole or not at all, on all of OpenMP's threads. A sample does not depend on
/// how many threads or other samples there are. They are numbered from `first`.
void generate_dataset(const Instance& instance, std::size_t samples, std::uint64_t seed,
                      const std::filesystem::path& file, std::size_t first = 0);

/// The same file in the user's cache, generated if it is not there. Of several processes that ask
/// at once, one generates it and the others wait.
std::filesystem::path cached_dataset(const Instance& instance, std::size_t samples,
                                     std::uint64_t seed, std::size_t first = 0);

}  // namespace scvhost
