#include "host/io/array_writer.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <fstream>
#include <numeric>
#include <system_error>

#include "host/base/error.hpp"
#include "host/io/arrays.hpp"
#include "host/io/zip.hpp"

namespace scvhost {
namespace {

std::size_t size_of(const NewArray& array) {
  return std::reduce(array.shape.begin(), array.shape.end(), std::size_t{1}, std::multiplies());
}

/// Version 1.0: the magic string, the text's length in two bytes, and the text, padded so that the
/// values start at a multiple of 64.
std::string npy_header(const ArrayShape& shape) {
  constexpr std::size_t before_text = 10;
  std::string text =
      fmt::format("{{'descr': '{}f4', 'fortran_order': False, 'shape': ({},)}}",
                  std::endian::native == std::endian::big ? '>' : '<', fmt::join(shape, ", "));
  text.append(63 - (before_text + text.size()) % 64, ' ') += '\n';
  return fmt::format("\x93NUMPY\x01{:c}{:c}{:c}{}", '\0', static_cast<char>(text.size() % 256),
                     static_cast<char>(text.size() / 256), text);
}

std::string_view bytes_of(std::span<const float> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

}  // namespace

std::size_t byte_count(const NewArrays& contents) {
  std::size_t count = 0;
  for (const NewArray& array : contents.arrays) count += size_of(array);
  return count * sizeof(float);
}

std::vector<std::vector<float>> held_values(const NewArrays& contents, bool column_major) {
  require_memory(2 * static_cast<double>(byte_count(contents)));  // The library takes a copy.
  std::vector<std::vector<float>> held;
  held.reserve(contents.arrays.size());
  for (const NewArray& array : contents.arrays) held.emplace_back(size_of(array));
  contents.fill([&](std::size_t array, const Slab& slab, std::span<const float> values) {
    Strides strides = strides_of(slab, contents.arrays[array].shape, column_major);
    if (column_major) {  // Back to the order of `values`.
      std::ranges::reverse(strides.lengths);
      std::ranges::reverse(strides.steps);
    }
    const float* next = values.data();
    for_each_row(strides, [&](const IndexRange& row) {
      for (std::size_t k = 0; k < row.count; ++k) held[array][row.start + k * row.step] = *next++;
    });
  });
  return held;
}

void write_npy(const std::filesystem::path& file, const NewArrays& contents) {
  if (contents.arrays.size() != 1) {
    throw InputError("an NPY file holds one array, and there are {}. Use .npz or .h5.",
                     contents.arrays.size());
  }
  const ArrayShape& shape = contents.arrays[0].shape;
  const std::string header = npy_header(shape);
  std::ofstream stream(file, std::ios::binary);
  const auto check = [&] {
    if (!stream) throw std::system_error(errno, std::generic_category());
  };
  stream << header;
  contents.fill([&](std::size_t, const Slab& slab, std::span<const float> values) {
    for_each_row(strides_of(slab, shape, false), [&](const IndexRange& row) {
      const std::size_t run = row.step == 1 ? row.count : 1;
      for (std::size_t k = 0; k < row.count; k += run, values = values.subspan(run)) {
        const std::size_t at = header.size() + (row.start + k * row.step) * sizeof(float);
        stream.seekp(static_cast<std::streamoff>(at)) << bytes_of(values.first(run));
        check();
      }
    });
  });
  stream.close();
  check();
}

void write_npz(const std::filesystem::path& file, const NewArrays& contents) {
  const auto held = held_values(contents, false);
  std::vector<std::pair<std::string, std::string>> entries;
  for (std::size_t k = 0; k < held.size(); ++k) {
    const NewArray& array = contents.arrays[k];
    entries.emplace_back(array.name + ".npy", npy_header(array.shape));
    entries.back().second += bytes_of(held[k]);
  }
  write_zip(file, entries);
}

}  // namespace scvhost
