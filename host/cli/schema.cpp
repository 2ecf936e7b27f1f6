// manifest.schema.json has the host's keys. This adds a definition for each kind of plugin block.
#include <array>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>

#include "host/base/error.hpp"
#include "host/base/json_text.hpp"
#include "host/cli/plugin_commands.hpp"

namespace scvhost {
namespace {

using Json = nlohmann::ordered_json;

/// The definition for each of SCV_OPTION_*, from 1.
constexpr std::array option_types = {"number",  "integer",  "flag",   "text",     "texts",
                                     "formula", "formulas", "values", "residuals"};

Json reference(const std::string& definition) { return {{"$ref", "#/$defs/" + definition}}; }

/// The forms that name one plugin: a block, and its bare name if it needs no option.
void add_forms(const Plugin& plugin, Json& forms) {
  Json properties = {{"type", {{"const", plugin.name}}}};
  Names required = {"type"};
  for (const Option& option : plugin.options) {
    Json property = reference(option_types.at(option.type - 1));
    property["description"] = option.help;
    if (option.fallback.empty()) {
      required.push_back(option.name);
    } else if (option.fallback != "null") {
      property["default"] = Json::parse(option.fallback);
    }
    properties[option.name] = property;
  }
  for (const std::string& key : host_keys(plugin.kind, plugin.flags)) {
    if (key != "type") properties[key] = reference("block_" + key);
  }
  forms.push_back({{"description", plugin.help},
                   {"type", "object"},
                   {"properties", properties},
                   {"required", required},
                   {"additionalProperties", false}});
  if (required.size() == 1) forms.push_back({{"description", plugin.help}, {"const", plugin.name}});
}

}  // namespace

ExitStatus schema_command(const Libraries& more) {
  const auto file = installation_prefix() / "share" / "scvhost" / "manifest.schema.json";
  std::ifstream stream(file);
  if (!stream) throw PlacedError(file.string(), "this is missing from the installation.");
  Json schema = Json::parse(stream);
  const Registry registry = installed_and(more);
  for (const Plugin& plugin : registry.plugins()) {
    if (plugin.kind == Kind::function) continue;
    const std::string definition(plugin.has(SCV_FLAG_ADAPTIVE) ? "adaptive" : name_of(plugin.kind));
    add_forms(plugin, schema["$defs"][definition]["anyOf"]);
  }
  std::cout << json_text(schema, 2) << '\n';
  return done;
}

}  // namespace scvhost
