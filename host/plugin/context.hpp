// The host's state during one callback, behind the ABI's opaque handle.
#pragma once

#include <scv/abi.h>

#include <deque>
#include <exception>
#include <functional>

#include "host/plugin/calls.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): the ABI fixes this name
struct scv_context {
  // What the callback may use. Which are set depends on the plugin's kind.
  const scvhost::Instance* instance = nullptr;
  scvhost::Scope* scope = nullptr;
  scvhost::Setting* setting = nullptr;

  // What it made.
  std::vector<scvhost::Plugin> declared;
  scvhost::TracedCondition term;
  std::vector<double> initial_parameters;
  std::optional<scvhost::SampleLayout> layout;

  std::vector<scvhost::Value> values;  ///< A handle is a position here, plus one
  std::deque<std::string> strings;     ///< Lent to the plugin
  std::exception_ptr fault;            ///< The first thing that went wrong

  scv_expr handle_for(scvhost::Value value);
  scvhost::Value value_of(scv_expr handle) const;

  /// Runs the callback, and throws any fault that it left or returned, naming `who`.
  void finish(std::string_view who, const std::function<scv_status()>& callback) const;
};

namespace scvhost {

extern const scv_host host_table;

inline std::string_view view(scv_string text) {
  return text.data == nullptr ? std::string_view() : std::string_view(text.data, text.size);
}

}  // namespace scvhost
