#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string_view>
#include <utility>

namespace scvhost {

/// A fault in what the user gave: a manifest, a formula, a file or a plugin. Exit status 2.
class InputError : public std::runtime_error {
 public:
  template <typename... Args>
  explicit InputError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// An InputError whose message already starts with its place.
class PlacedError : public InputError {
 public:
  PlacedError(std::string_view place, std::string_view cause)
      : InputError("{}: {}", place, cause) {}
};

/// A table was asked for a value that it does not have. If that happens only at points drawn during
/// training, the run ends and keeps its results.
class OutOfRange : public InputError {
 public:
  using InputError::InputError;
};

/// Calls `work`, and puts `place` in front of any InputError that has none yet.
template <typename Work>
decltype(auto) at_place(std::string_view place, Work&& work) {
  try {
    return std::forward<Work>(work)();
  } catch (const PlacedError&) {
    throw;
  } catch (const InputError& error) {
    throw PlacedError(place, error.what());
  }
}

}  // namespace scvhost
