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
constexpr std::size_t max_keys = 5'000;

/// A first pass, which builds nothing. It holds the text to the limits, and names the place of a
/// repeated key, which JSON itself would let pass. The parser's own callback could do the same, but
/// then it takes quadratic time over a list of objects.
class KeyTracker final : public nlohmann::json_sax<Json> {
 public:
  bool null() override { return item(); }
  bool boolean(bool) override { return item(); }
  bool number_integer(number_integer_t) override { return item(); }
  bool number_unsigned(number_unsigned_t) override { return item(); }
  bool number_float(number_float_t, const string_t&) override { return item(); }
  bool string(string_t&) override { return item(); }
  bool binary(binary_t&) override { return item(); }
  bool start_object(std::size_t) override { return enter(false); }
  bool start_array(std::size_t) override { return enter(true); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }

  /// The second pass reports it.
  bool parse_error(std::size_t, const std::string&, const Json::exception&) override {
    return false;
  }

  bool key(string_t& name) override {
    Level& level = levels_.back();
    level.key = name;
    if (level.keys.size() == max_keys) throw InputError("an object has over {} keys.", max_keys);
    if (level.keys.insert(name).second) return true;
    std::string path;
    for (const Level& each : levels_)
      path += each.is_list ? fmt::format("[{}]", each.items - 1) : "." + each.key;
    throw InputError("{}: this key is given twice.", path.substr(path[0] == '.' ? 1 : 0));
  }

 private:
  struct Level {
    bool is_list = false;
    std::size_t items = 0;
    std::set<std::string> keys;
    std::string key;
  };

  bool item() {
    if (!levels_.empty()) ++levels_.back().items;
    return true;
  }

  bool enter(bool is_list) {
    if (levels_.size() == max_depth) throw InputError("it nests over {} levels deep.", max_depth);
    item();
    levels_.push_back({is_list});
    return true;
  }

  bool leave() {
    levels_.pop_back();
    return true;
  }

  std::vector<Level> levels_;
};

Json parse_json(std::string_view text, bool throwing) {
  KeyTracker tracker;
  Json::sax_parse(text, &tracker, Json::input_format_t::json, /*strict=*/true,
                  /*ignore_comments=*/true);
  return Json::parse(text, nullptr, throwing, /*ignore_comments=*/true);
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
