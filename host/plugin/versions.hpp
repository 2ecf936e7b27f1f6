// The ABI's structs grow at their ends, so a plugin's may be shorter or longer than the host's.
#pragma once

#include <scv/abi.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <optional>

namespace scvhost {

/// Where a struct that plugins fill ended in its first version, by its last member then. These
/// never change.
template <typename Struct>
extern const std::size_t first_size;
template <>
inline constexpr std::size_t first_size<scv_option> =
    offsetof(scv_option, fallback) + sizeof(scv_string);
template <>
inline constexpr std::size_t first_size<scv_declaration> =
    offsetof(scv_declaration, data) + sizeof(void*);
template <>
inline constexpr std::size_t first_size<scv_coordinate> =
    offsetof(scv_coordinate, max) + sizeof(double);
template <>
inline constexpr std::size_t first_size<scv_library> =
    offsetof(scv_library, declare) + sizeof(void*);
template <>
inline constexpr std::size_t first_size<scv_layout> =
    offsetof(scv_layout, last_time) + sizeof(double);

/// A plugin's struct as this host knows it, with zero for each member that its size does not
/// cover. Nothing if it is null, or shorter than it has ever been.
template <typename Struct>
std::optional<Struct> read_struct(const Struct* given) {
  if (given == nullptr || given->size < first_size<Struct>) return std::nullopt;
  Struct whole{};
  std::memcpy(&whole, given, std::min<std::size_t>(given->size, sizeof whole));
  return whole;
}

/// Fills as much of a plugin's struct as its size covers.
template <typename Struct>
void write_struct(Struct whole, Struct* target) {
  whole.size = target->size;
  std::memcpy(target, &whole, std::min<std::size_t>(target->size, sizeof whole));
}

}  // namespace scvhost
