// From a file and the command line's settings to JSON in memory.
#include "host/manifest/document.hpp"

#include <algorithm>
#include <charconv>
#include <fstream>
#include <ranges>

#include "host/manifest/entry.hpp"

namespace scvhost {
namespace {

constexpr std::size_t max_bytes = 4 << 20;
constexpr std::size_t max_depth = 32;
constexpr std::size_t max_keys = 5'000, max_keys_in_all = 100'000;

/// Follows the parser, to name the place of a repeated key, which JSON itself would let pass.
class KeyTracker {
 public:
  bool operator()(int /*depth*/, Json::parse_event_t event, const Json& parsed) {
    using enum Json::parse_event_t;
    if (event == key) {
      note_key(parsed.get<std::string>());
    } else if (event == object_end || event == array_end) {
      levels_.pop_back();
    } else {
      if (!levels_.empty() && levels_.back().is_list) {
        levels_.back().step = fmt::format("[{}]", levels_.back().items++);
      }
      if (event != value) levels_.push_back({.is_list = event == array_start});
      if (levels_.size() > max_depth) throw InputError("it nests over {} levels deep.", max_depth);
    }
    return true;
  }

 private:
  struct Level {
    bool is_list = false;
    std::size_t items = 0;
    std::set<std::string> keys;
    std::string step;
  };

  void note_key(const std::string& key) {
    Level& level = levels_.back();
    level.step = (levels_.size() > 1 ? "." : "") + key;
    if (level.keys.size() == max_keys) throw InputError("an object has over {} keys.", max_keys);
    if (++keys_ > max_keys_in_all) throw InputError("it has over {} keys.", max_keys_in_all);
    if (level.keys.insert(key).second) return;
    std::string path;
    for (const Level& each : levels_) path += each.step;
    throw InputError("{}: this key is given twice.", path);
  }

  std::vector<Level> levels_;
  std::size_t keys_ = 0;
};

Json parse_json(std::string_view text, bool throwing) {
  return Json::parse(text, KeyTracker(), throwing, /*ignore_comments=*/true);
}

/// The member or item of `parent` that `step` names, made if it is a new key.
Json& descend(Json& parent, const std::string& step) {
  if (parent.is_string()) parent = Json{{"type", parent}};
  if (parent.is_object() || parent.is_null()) return parent[step];
  if (!parent.is_array()) throw InputError("\"{}\" is looked for inside a plain value.", step);
  std::size_t index = 0;
  const auto [end, fault] = std::from_chars(step.data(), step.data() + step.size(), index);
  if (fault != std::errc() || end != step.data() + step.size() || index >= parent.size()) {
    throw InputError("\"{}\" is not a position in a list of {}. Count from 0.", step,
                     parent.size());
  }
  return parent[index];
}

void apply_setting(Json& root, const std::string& setting) {
  const std::size_t equals = setting.find('=');
  if (equals == 0 || equals == setting.npos) throw InputError("expected KEY=VALUE.");
  Names steps;
  for (const auto part : std::views::split(std::string_view(setting).substr(0, equals), '.')) {
    steps.emplace_back(part.begin(), part.end());
  }
  if (steps.size() > max_depth) throw InputError("the key has over {} parts.", max_depth);
  if (steps.size() > 1 && steps[0] == "define") {
    Names defined;
    for (const auto& member : root["define"].items()) defined.push_back(member.key());
    find_name("definition", steps[1], defined);
  }
  Json* target = &root;
  for (const std::string& step : steps) target = &descend(*target, step);
  const std::string value = setting.substr(equals + 1);
  *target = parse_json(value, false);
  if (!target->is_discarded()) return;
  if (value.starts_with('[') || value.starts_with('{')) throw InputError("the value is not JSON.");
  *target = value;
}

}  // namespace

bool is_json(std::string_view text) { return Json::accept(text); }

Entry parse_manifest(std::string_view text, const std::filesystem::path& file,
                     const Names& settings) {
  auto document = std::make_shared<Document>();
  document->file = file;
  at_place(file.string(), [&] {
    try {
      document->root = parse_json(text, true);
    } catch (const Json::exception& error) {
      const std::string_view message = error.what();
      throw InputError("{}", message.substr(message.find("] ") + 2));
    }
    if (!document->root.is_object()) throw InputError("a manifest is one JSON object, in {{ }}.");
  });
  for (const std::string& setting : settings) {
    at_place("--set " + setting, [&] { apply_setting(document->root, setting); });
  }
  return Entry(std::move(document));
}

Entry read_manifest(const std::filesystem::path& file, const Names& settings) {
  std::error_code fault;
  const std::uintmax_t size = std::filesystem::file_size(file, fault);
  if (fault) throw PlacedError(file.string(), fault.message() + ".");
  if (size > max_bytes) {
    throw PlacedError(file.string(), fmt::format("a manifest may have {} MiB.", max_bytes >> 20));
  }
  std::string text(size, '\0');
  if (!std::ifstream(file, std::ios::binary).read(text.data(), std::ssize(text))) {
    throw PlacedError(file.string(), "the file cannot be read.");
  }
  return parse_manifest(text, file, settings);
}

}  // namespace scvhost
