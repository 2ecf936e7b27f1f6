#include "host/plugin/instance.hpp"

#include <cmath>

namespace scvhost {
namespace {

void check_item(const Option& option, const Entry& item) {
  if (option.type <= SCV_OPTION_FLAG) {
    number_of(option, item);
  } else if (option.type <= SCV_OPTION_TEXTS) {
    item.text();
  } else {
    item.formula();
  }
}

}  // namespace

double number_of(const Option& option, const Entry& item) {
  if (option.type == SCV_OPTION_FLAG) return item.flag() ? 1 : 0;
  const double number = item.number();
  if (option.type == SCV_OPTION_INTEGER && number != std::floor(number)) {
    item.fail("expected a whole number, and got {}.", number);
  }
  return number;
}

std::vector<OptionItem> items_of(const Instance& instance, const Option& option) {
  const Entry entry = instance.block[option.name];
  std::vector<OptionItem> items;
  const bool may_be_keyed = option.type == SCV_OPTION_RESIDUALS;
  if (option.type == SCV_OPTION_VALUES || (may_be_keyed && entry.is_object())) {
    for (const std::string& key : entry.keys()) items.push_back({key, entry[key]});
  } else if (may_be_keyed || option.type == SCV_OPTION_TEXTS ||
             option.type == SCV_OPTION_FORMULAS) {
    for (const Entry& item : entry.items())
      items.push_back({std::to_string(items.size() + 1), item});
  } else if (entry) {
    items.push_back({"1", entry});
  }
  return items;
}

Registry load_plugins(const Entry& manifest) {
  Registry registry = Registry::installed();
  for (const Entry& entry : manifest["plugins"].items())
    entry.blame([&] { registry.load(entry.path()); });
  return registry;
}

Instance instantiate(const Registry& registry, Kind kind, const Entry& entry) {
  const Entry block = entry.block();
  const Entry type = block["type"];
  const Plugin& plugin = type.blame([&]() -> auto& { return registry.find(kind, type.text()); });
  Names known = names_of(plugin.options);
  for (const std::string& key : host_keys(kind, plugin.flags)) known.push_back(key);
  block.allow(known);

  Instance instance{&plugin, block};
  for (const Option& option : plugin.options) {
    if (option.fallback.empty() && !block[option.name]) {
      block.fail(R"(the {} "{}" needs the option "{}": {}.)", name_of(kind), plugin.name,
                 option.name, option.help);
    }
    if (option.fallback != "null") block[option.name].or_json(option.fallback);
    for (const OptionItem& item : items_of(instance, option)) check_item(option, item.entry);
  }
  return instance;
}

}  // namespace scvhost
