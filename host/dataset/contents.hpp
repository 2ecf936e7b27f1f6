#pragma once

#include <filesystem>
#include <string>

#include "host/io/arrays.hpp"

namespace scvhost {

/// Starts the key of an array that has a group for each sample, as PDEBench's 0000/data, ...
inline constexpr std::string_view each_group = "*/";

/// The arrays in a file of any format that a data set can have.
struct Contents {
  std::filesystem::path file;
  Arrays arrays;

  /// Null if there is none.
  const Array* find(std::string_view key) const;
  /// Throws if there is none, or it cannot be opened.
  const Array& at(std::string_view key) const;
  /// `darcy.mat holds "coeff" (8 x 5 x 5) and "sol" (8 x 5 x 5).`
  std::string listing() const;
};

Contents contents_of(const std::filesystem::path& file);

/// `"coeff" (8 x 5 x 5)`
std::string title_of(const Array& array);

/// The names in a text attribute such as "sample,x,y"; none if the array lacks it.
std::vector<std::string> listed_attribute(const Array& array, const std::string& name);

}  // namespace scvhost
