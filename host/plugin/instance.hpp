#pragma once

#include "host/manifest/entry.hpp"
#include "host/plugin/registry.hpp"

namespace scvhost {

/// The installed plugins, and those that the manifest names.
Registry load_plugins(const Entry& manifest);

/// A plugin with the options that one block of the manifest gives it.
struct Instance {
  const Plugin* plugin;
  Entry block;
};

/// Finds the plugin that `entry` names, checks the block's keys and types, and fills in defaults.
Instance instantiate(const Registry& registry, Kind kind, const Entry& entry);

struct OptionItem {
  std::string key;
  Entry entry;
};

/// An option as the ABI shows it: a list of keyed items, empty if the option is absent.
std::vector<OptionItem> items_of(const Instance& instance, const Option& option);

double number_of(const Option& option, const Entry& item);

}  // namespace scvhost
