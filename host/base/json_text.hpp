#pragma once

#include <string>

namespace scvhost {

/// A nlohmann::json as text, on one line unless it is indented. Settings and file names may hold
/// bytes that are not UTF-8, and those are replaced. A template, to keep the library out of here.
template <typename AnyJson>
std::string json_text(const AnyJson& json, int indent = -1) {
  return json.dump(indent, ' ', false, AnyJson::error_handler_t::replace);
}

}  // namespace scvhost
