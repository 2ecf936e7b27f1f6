#pragma once

#include <cstdlib>
#include <filesystem>
#include <string_view>
#include <utility>

namespace scvhost {

/// scvhost/`name` in the user's cache folder, or an empty path if the user has none.
inline std::filesystem::path cache_folder(std::string_view name) {
  for (const auto& [variable, below] : {std::pair{"XDG_CACHE_HOME", "."}, {"HOME", ".cache"}}) {
    const char* const folder = std::getenv(variable);
    if (folder != nullptr && std::filesystem::path(folder).is_absolute())
      return (std::filesystem::path(folder) / below / "scvhost" / name).lexically_normal();
  }
  return {};
}

}  // namespace scvhost
