#pragma once

// The named arrays in a binary file. Listing them reads no values, so a file may hold anything
// besides the arrays that are used.

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "host/base/columns.hpp"
#include "host/base/names.hpp"
#include "host/io/slab.hpp"

namespace scvhost {

inline constexpr std::size_t most_array_values = 200'000'000;

/// Real numbers. A complex array is two of them, NAME.re and NAME.im; a record has one a member.
struct Array {
  std::string name;  ///< Empty in a plain NPY file.
  ArrayShape shape;  ///< As the program that wrote it shows it.
  bool column_major = false;
  std::function<Column()> read;  ///< All values, as stored. Throws if they are not numbers.
  /// Some of them, in the order in which they are stored. The array may be of any size.
  std::function<void(const Slab&, std::span<float>)> read_slab;
  bool seekable = false;  ///< Whether a slab can be read without all that comes before it
  /// HDF5 and netCDF: a text or a whole number that is attached to the array, or else to the file.
  std::function<std::optional<std::string>(const std::string& name)> attribute =
      [](const std::string&) { return std::nullopt; };
  std::function<std::string()> unit = [] { return std::string(); };
  Names dimensions;   ///< netCDF only: a name for each axis
  std::string fault;  ///< Why not even its shape can be read, if that is so
};

using Arrays = std::vector<Array>;

/// The product of the lengths, or an InputError past most_array_values.
std::size_t value_count(const ArrayShape& shape);

/// "256 x 100".
std::string shape_text(const ArrayShape& shape);

/// "OUTER.INNER", or whichever of the two is not empty.
std::string member_name(const std::string& outer, const std::string& inner);

/// An entry that is listed in messages, but cannot be used.
Array not_numbers(std::string name, ArrayShape shape);

/// The same for one that cannot be opened. `cause` is a sentence.
Array unreadable(std::string name, const std::string& cause);

/// For a format that is held whole: refuses more than half of the memory.
void require_memory(double bytes);

/// Refuses a folder, or a file that is not there.
void require_file(const std::filesystem::path& file);

/// By the file's ending; nothing unless that is one of the formats below.
std::optional<Arrays> arrays_in(const std::filesystem::path& file);

Arrays npy_arrays(const std::filesystem::path& file);
Arrays npz_arrays(const std::filesystem::path& file);
Arrays hdf5_arrays(const std::filesystem::path& file);
Arrays netcdf_arrays(const std::filesystem::path& file);
Arrays mat_arrays(const std::filesystem::path& file);

/// Refuses a virtual HDF5 data set that lacks a source, for which a library would give zeros.
void require_virtual_sources(const std::filesystem::path& file, const std::string& path);

}  // namespace scvhost
