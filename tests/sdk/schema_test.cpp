#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "host/base/names.hpp"
#include "tests/sdk/workspace.hpp"

namespace scvhost {
namespace {

using Json = nlohmann::json;
using Pointer = Json::json_pointer;

bool has_type(const Json& value, const Json& type) {
  if (type.is_array())
    return std::ranges::any_of(type, [&](const Json& each) { return has_type(value, each); });
  return type == "integer" ? value.is_number_integer() : type == value.type_name();
}

/// The keywords of JSON Schema that ours uses.
struct Validator : Workspace {
  bool accepts(const Json& value, const Json& rules, const Pointer& place = Pointer()) {
    for (const auto& rule : rules.items()) {
      if (!obeys(value, rule.key(), rule.value(), rules, place)) return false;
    }
    if (rules.contains("properties")) forms[place] = rules["properties"];
    return true;
  }

  bool obeys(const Json& value, const std::string& keyword, const Json& rule, const Json& rules,
             const Pointer& place) {
    if (keyword == "$ref")
      return accepts(value, schema.at(Pointer(rule.get<std::string>().substr(1))), place);
    if (keyword == "anyOf")
      return std::ranges::any_of(rule,
                                 [&](const Json& form) { return accepts(value, form, place); });
    if (keyword == "type") return has_type(value, rule);
    if (keyword == "const") return value == rule;
    if (keyword == "enum") return std::ranges::count(rule, value) > 0;
    if (keyword == "minItems") return value.size() >= rule;
    if (keyword == "maxItems") return value.size() <= rule;
    if (keyword == "required")
      return std::ranges::all_of(rule, [&](const Json& key) { return value.contains(key); });
    if (keyword == "items" || keyword == "additionalProperties") {
      if (keyword == "items" ? !value.is_array() : !value.is_object()) return true;
      for (const auto& member : value.items()) {
        const Pointer declared = Pointer("/properties") / member.key();
        const Json& own = rules.contains(declared) ? rules[declared] : rule;
        if (own == false || !accepts(member.value(), own, place / member.key())) return false;
      }
      return true;
    }
    REQUIRE(position_of(keyword,
                        {"properties", "description", "default", "title", "$schema", "$defs"}));
    return true;
  }

  Json schema = Json::parse(succeeds("scvhost schema"));
  std::map<Pointer, Json> forms;  ///< The properties of each accepted object that has fixed keys
};

/// These hold one object of every form that the schema has for the host's own keys.
const char* const blocks = R"j({
  "domain": {"x": [0, 4]},
  "unknowns": {"a": {"guess": 1}, "q": {"of": ["x"]}},
  "tables": {"k": {"file": "rows.csv", "of": ["x"], "columns": {"k": "u"}}},
  "equation": {"type": "poisson", "source": "a*k(x) + q", "sampling": {"sampler": "sobol"}},
  "conditions": [{"type": "dirichlet", "values": {"u": 0}}],
  "data": [{"file": "rows.csv"}],
  "reference": {"file": "rows.csv"},
  "network": {"hidden": [2], "activation": {"type": "modrelu"}, "embedding": {"type": "fourier"}},
  "sampling": {"sampler": {"type": "lhs"}, "adaptive": {"type": "rad"}, "points": 50},
  "train": [{"type": "adam"}, {"type": "lbfgs"}, {"type": "ssbroyden"}, {"type": "lm"}],
  "stop": {"steps": 1}})j";

const char* const solid = R"j({
  "domain": {"x": [0, 4], "y": [0, 4], "z": [0, 4]},
  "geometry": [{"op": "subtract", "type": "ball", "center": [1, 1, 1], "radius": 0.2},
               {"op": "subtract", "type": "cylinder", "from": [1, 3, 1], "to": [1, 3, 2], "radius": 0.2}],
  "regions": [{"name": "slab", "type": "box", "min": [3, 0, 0], "max": [4, 4, 4]}],
  "equation": "poisson"})j";

const char* const flat = R"j({
  "domain": {"x": [0, 4], "y": [0, 4]},
  "geometry": [{"op": "subtract", "type": "polygon", "vertices": [[1, 1], [2, 1], [1, 2]]}],
  "equation": "poisson"})j";

/// From "... The keys are a, b and c." or "... The only key is a."
std::set<std::string> keys_in(const std::string& message) {
  const std::size_t start = std::min(message.find("keys are "), message.find("key is "));
  REQUIRE_MESSAGE(start != std::string::npos, message);
  std::istringstream words(message.substr(start));
  std::string word;
  words >> word >> word;
  std::set<std::string> keys;
  while (words >> word) {
    if (word != "and") keys.insert(word.substr(0, word.find_first_of(",.")));
  }
  return keys;
}

TEST_CASE_FIXTURE(Validator, "the schema has exactly the keys that the readers accept") {
  write("rows.csv", "x,u\n0,1\n4,3\n");
  std::size_t compared = 0;
  for (const char* const text : {blocks, solid, flat}) {
    const Json manifest = Json::parse(text);
    forms.clear();
    REQUIRE(accepts(manifest, schema));
    for (const auto& [place, properties] : forms) {
      Json probe = manifest;
      probe[place]["?"] = 1;
      write("probe.json", probe.dump());
      std::set<std::string> declared;
      for (const auto& property : properties.items()) declared.insert(property.key());
      const std::string message = shell("scvhost check probe.json").err;
      CHECK_MESSAGE(keys_in(message) == declared, message);
      ++compared;
    }
  }
  CHECK(compared == 26);
}

TEST_CASE_FIXTURE(Validator, "the schema accepts every shipped manifest, and a run's record") {
  succeeds(
      R"(scvhost run "$SOURCE/manifests/poisson_nonlinear.json" --set stop.steps=1 --out run || true)");
  std::vector<std::filesystem::path> files{folder / "run" / "manifest.json"};
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(SCV_SOURCE_DIR "/manifests")) {
    if (entry.path().extension() == ".json") files.push_back(entry.path());
  }
  CHECK(files.size() > 28);
  for (const auto& file : files)
    CHECK_MESSAGE(accepts(Json::parse(text_of(file), nullptr, true, true), schema), file);
}

TEST_CASE_FIXTURE(Validator, "the schema refuses mistakes, and knows the plugins that are loaded") {
  const auto accepts_with = [&](const char* patch) {
    Json manifest = Json::parse(flat);
    manifest.merge_patch(Json::parse(patch));
    return accepts(manifest, schema);
  };
  CHECK(accepts_with(R"({"equation": {"type": "burgers", "viscosity": "1/pi"}})"));
  for (const char* patch : {R"({"equation": "burgers"})", R"({"equation": "decay"})",
                            R"({"equation": {"type": "kdv", "viscosity": 1}})",
                            R"({"sampling": {"sampler": "rad"}})", R"({"domain": {"x": [0]}})",
                            R"({"train": [{"type": "lm", "lr": 1}]})", R"({"precision": "half"})"})
    CHECK_MESSAGE(!accepts_with(patch), patch);
  schema = Json::parse(succeeds(R"(scvhost schema --plugins "$FIXTURES/released.so")"));
  CHECK(accepts_with(R"({"equation": "decay"})"));
}

}  // namespace
}  // namespace scvhost
