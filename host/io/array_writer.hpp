#pragma once

// Files of float32 arrays, written slab by slab. Use them within replace_file.

#include <filesystem>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "host/io/slab.hpp"

namespace scvhost {

struct NewArray {
  std::string name;
  ArrayShape shape;
  std::map<std::string, std::string> attributes;  ///< Kept by HDF5 alone
};

/// The values are in row-major order.
using WriteSlab = std::function<void(std::size_t array, const Slab&, std::span<const float>)>;

struct NewArrays {
  std::vector<NewArray> arrays;
  std::function<void(const WriteSlab&)> fill;  ///< Writes every value once
};

void write_hdf5(const std::filesystem::path& file, const NewArrays& contents);
/// Refuses more than one array.
void write_npy(const std::filesystem::path& file, const NewArrays& contents);

/// The values of each array, for the formats that are put together in memory, as those below are.
std::vector<std::vector<float>> held_values(const NewArrays& contents, bool column_major);

void write_npz(const std::filesystem::path& file, const NewArrays& contents);
void write_mat(const std::filesystem::path& file, const NewArrays& contents);

std::size_t byte_count(const NewArrays& contents);

}  // namespace scvhost
