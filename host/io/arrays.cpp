#include "host/io/arrays.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "host/base/error.hpp"
#include "host/base/memory.hpp"
#include "host/io/selection.hpp"

namespace scvhost {

std::size_t value_count(const ArrayShape& shape) {
  if (std::ranges::count(shape, 0) > 0) return 0;
  std::size_t count = 1;
  for (const std::size_t length : shape) {
    if (length > most_array_values / count) {
      throw InputError("the shape {} is past the limit of {} values.", shape_text(shape),
                       most_array_values);
    }
    count *= length;
  }
  return count;
}

std::string shape_text(const ArrayShape& shape) {
  return shape.empty() ? "1" : fmt::format("{}", fmt::join(shape, " x "));
}

std::string member_name(const std::string& outer, const std::string& inner) {
  return outer.empty() || inner.empty() ? outer + inner : outer + "." + inner;
}

Array not_numbers(std::string name, ArrayShape shape) {
  const auto refuse = [](auto&&...) -> Column {
    throw InputError("it is not a dense array of numbers.");
  };
  return {std::move(name), std::move(shape), false, refuse, refuse};
}

Array unreadable(std::string name, const std::string& cause) {
  const auto refuse = [cause](auto&&...) -> Column { throw InputError("{}", cause); };
  return {.name = std::move(name), .read = refuse, .read_slab = refuse, .fault = cause};
}

void require_memory(double bytes) {
  if (bytes <= usable_memory() / 2) return;
  throw InputError(
      "this format is held in memory whole, and {:.3g} GB is more than half of the {:.3g} GB here. "
      "Use HDF5 or NPY.",
      bytes / 1e9, usable_memory() / 1e9);
}

void require_file(const std::filesystem::path& file) {
  std::error_code error;
  if (is_directory(status(file, error))) throw InputError("this is a folder, not a file.");
  if (error) throw InputError("{}.", error.message());
}

std::optional<Arrays> arrays_in(const std::filesystem::path& file) {
  constexpr std::array formats{
      std::pair{".npy", &npy_arrays},    std::pair{".npz", &npz_arrays},
      std::pair{".h5", &hdf5_arrays},    std::pair{".hdf5", &hdf5_arrays},
      std::pair{".mat", &mat_arrays},    std::pair{".nc", &netcdf_arrays},
      std::pair{".nc4", &netcdf_arrays}, std::pair{".cdf", &netcdf_arrays}};
  for (const auto& [ending, list] : formats) {
    if (same_but_for_case(file.extension().string(), ending)) return list(file);
  }
  return std::nullopt;
}

}  // namespace scvhost
