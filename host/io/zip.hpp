#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace scvhost {

/// Passes over `skipped` bytes, and gives the next `count`, or fewer at the end.
using Bytes = std::function<std::string(std::size_t skipped, std::size_t count)>;

struct ZipEntry {
  std::string name;
  std::size_t size;             ///< As the archive claims
  std::function<Bytes()> open;  ///< The checksum is tested on reading past the end.
};

/// `format` names the kind of file in a message.
std::vector<ZipEntry> zip_entries(const std::filesystem::path& file, std::string_view format);

/// Stores each name and its bytes, uncompressed.
void write_zip(const std::filesystem::path& file,
               const std::vector<std::pair<std::string, std::string>>& entries);

}  // namespace scvhost
