#pragma once

#include <optional>
#include <string_view>

#include "host/manifest/entry.hpp"

namespace scvhost {

/// The `dataset` block, or one of its `tests`, which takes from it whatever it does not give.
struct DataBlock {
  Entry own;
  std::optional<Entry> main;

  Entry operator[](std::string_view key) const {
    return !own[key] && main && (*main)[key] ? (*main)[key] : own[key];
  }

  /// Whether the block itself names a file to read.
  bool names_file() const { return own["file"] || names_file("input") || names_file("output"); }
  bool names_file(std::string_view side) const {
    return own[side].is_object() && own[side]["file"];
  }

  /// Whether `key` was given for the very file that is read, and so goes before what that says.
  bool settles(std::string_view key) const {
    return own[key] || (main && (*main)[key] && !names_file() && !own["type"]);
  }
};

}  // namespace scvhost
