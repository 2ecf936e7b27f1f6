#include "host/manifest/entry.hpp"

#include <cmath>

#include "host/base/json_text.hpp"
#include "host/expr/parser.hpp"
#include "host/manifest/document.hpp"

namespace scvhost {
namespace {

constexpr std::size_t longest_quoted = 60;

Json* find(Json& root, std::span<const std::string> steps) {
  Json* json = &root;
  for (const std::string& step : steps) {
    if (json->is_array()) {
      json = &(*json)[std::stoul(step)];
    } else if (json->contains(step)) {
      json = &(*json)[step];
    } else {
      return nullptr;
    }
  }
  return json;
}

Json& find_or_make(Json& root, const Names& steps) {
  Json* json = &root;
  for (const std::string& step : steps) {
    json = json->is_array() ? &(*json)[std::stoul(step)] : &(*json)[step];
  }
  return *json;
}

Scope& constants_of(const std::shared_ptr<Document>& document) {
  if (document->constants) return *document->constants;
  const Entry root(document);
  Scope& scope = document->constants.emplace(
      root["domain"].blame([&] { return Scope(document->graph, root["domain"].keys()); }));
  for (const std::string& name : root["define"].keys()) {
    const Entry definition = root["define"][name];
    definition.blame([&] { scope.define(name, definition.formula(), definition.place()); });
  }
  return scope;
}

}  // namespace

bool Entry::exists() const { return find(document_->root, steps_) != nullptr; }

Entry::operator bool() const { return exists() && !find(document_->root, steps_)->is_null(); }

bool Entry::is_object() const { return *this && find(document_->root, steps_)->is_object(); }

bool Entry::is_list() const { return *this && find(document_->root, steps_)->is_array(); }

bool Entry::is_path() const { return document_->paths.contains(steps_); }

bool Entry::is_text() const { return *this && find(document_->root, steps_)->is_string(); }

Entry Entry::operator[](std::string_view key) const {
  if (*this && !is_object()) expected("an object, in { }");
  Entry member = *this;
  member.steps_.emplace_back(key);
  member.key_path_ += fmt::format("{}{}", steps_.empty() ? "" : ".", key);
  return member;
}

Names Entry::keys() const {
  if (!*this) return {};
  if (!is_object()) expected("an object, in { }");
  Names names;
  for (const auto& member : find(document_->root, steps_)->items()) names.push_back(member.key());
  return names;
}

void Entry::allow(const Names& known) const {
  for (const std::string& key : keys()) {
    if (!position_of(key, known)) (*this)[key].fail("{}", no_such("key", key, known));
  }
}

std::vector<Entry> Entry::items() const {
  if (!*this) return {};
  const Json& json = *find(document_->root, steps_);
  if (!json.is_array()) return {*this};
  std::vector<Entry> entries(json.size(), *this);
  for (std::size_t k = 0; k < entries.size(); ++k) {
    entries[k].steps_.push_back(std::to_string(k));
    entries[k].key_path_ += fmt::format("[{}]", k);
  }
  return entries;
}

Entry Entry::block() const {
  if (is_text()) *find(document_->root, steps_) = Json{{"type", text()}};
  if (!is_object()) expected(R"(a name, or {"type": NAME, ...})");
  return *this;
}

const Entry& Entry::or_json(std::string_view json) const {
  if (!*this) set_json(json);
  return *this;
}

const Entry& Entry::or_text(std::string_view text) const { return or_json(json_text(Json(text))); }

const Entry& Entry::or_number(double number) const { return or_json(fmt::format("{}", number)); }

void Entry::set_json(std::string_view json) const {
  find_or_make(document_->root, steps_) = Json::parse(json);
}

void Entry::erase() const {
  if (exists())
    find(document_->root, std::span(steps_).first(steps_.size() - 1))->erase(steps_.back());
}

double Entry::number() const {
  if (is_text()) return blame([&] { return parse_number(text(), constants_of(document_)); });
  const Json* json = find(document_->root, steps_);
  if (json == nullptr || !json->is_number()) expected("a number");
  return json->get<double>();
}

double Entry::positive() const {
  if (number() <= 0) expected("a number above 0");
  return number();
}

double Entry::non_negative() const {
  if (number() < 0) expected("a number that is not negative");
  return number();
}

std::size_t Entry::count(std::size_t least, std::size_t most) const {
  const double value = number();
  if (value != std::floor(value) || value < static_cast<double>(least) ||
      value > static_cast<double>(most)) {
    expected(fmt::format("a whole number from {} to {}", least, most));
  }
  return static_cast<std::size_t>(value);
}

std::vector<double> Entry::numbers() const {
  if (!*this) expected("a list of numbers");
  std::vector<double> values;
  for (const Entry& item : items()) values.push_back(item.number());
  return values;
}

bool Entry::flag() const {
  const Json* json = find(document_->root, steps_);
  if (json == nullptr || !json->is_boolean()) expected("true or false");
  return json->get<bool>();
}

std::string Entry::text() const {
  if (!is_text()) expected("text, in quotes");
  return find(document_->root, steps_)->get<std::string>();
}

Names Entry::texts() const {
  Names values;
  for (const Entry& item : items()) values.push_back(item.text());
  return values;
}

std::size_t Entry::choice(std::string_view noun, const Names& known) const {
  if (!*this) expected("one of " + listed(known));
  return blame([&] { return find_name(noun, text(), known); });
}

std::string Entry::formula() const {
  if (is_text()) return text();
  const Json* json = find(document_->root, steps_);
  if (json == nullptr || !json->is_number()) expected("a formula or a number");
  return json_text(*json);
}

std::filesystem::path Entry::path() const {
  const std::filesystem::path given = text();
  document_->paths.insert(steps_);
  std::error_code fault;
  auto resolved = std::filesystem::weakly_canonical(
      std::filesystem::absolute(document_->file).parent_path() / given, fault);
  if (fault) fail("{}: {}.", given.string(), fault.message());
  return resolved;
}

std::string Entry::json() const {
  return exists() ? json_text(*find(document_->root, steps_)) : "null";
}

std::string Entry::place() const {
  return document_->file.string() + (steps_.empty() ? "" : ": " + key_path_);
}

std::string Entry::manifest_text(const std::filesystem::path& folder) const {
  Json rebased = document_->root;
  for (const Names& steps : document_->paths) {
    Entry entry(document_);
    entry.steps_ = steps;
    if (!entry.is_text() || std::filesystem::path(entry.text()).is_absolute()) continue;
    *find(rebased, steps) = std::filesystem::relative(entry.path(), folder).string();
  }
  return json_text(rebased, 2) + "\n";
}

void Entry::expected(std::string_view what) const {
  if (!exists()) fail("this is missing. Expected {}.", what);
  const std::string got = json();
  fail("expected {}, and got {}{}.", what, got.substr(0, longest_quoted),
       got.size() > longest_quoted ? "..." : "");
}

}  // namespace scvhost
