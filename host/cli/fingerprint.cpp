#include "host/cli/fingerprint.hpp"

#include <fmt/ranges.h>

#include <boost/hash2/xxhash.hpp>
#include <fstream>
#include <sstream>

#include "host/plugin/registry.hpp"

namespace scvhost {
namespace {

constexpr std::string_view digest_mark = "xxh64 ", version_mark = "shipped version ";

bool is_shipped(const Plugin& plugin) {
  return std::string_view(SCV_SHIPPED_PLUGINS)
      .contains(fmt::format(" {} ", plugin.library.file.stem().string()));
}

std::string digest_of(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  boost::hash2::xxhash_64 hash;
  std::vector<char> block(std::size_t{1} << 16);
  while (stream.read(block.data(), std::ssize(block)).gcount() > 0)
    hash.update(block.data(), static_cast<std::size_t>(stream.gcount()));
  return fmt::format("{}{:016x}", digest_mark, hash.result());
}

/// A file counts by its bytes, so that a project may be moved.
void add_settings(const Entry& entry, Facts& facts) {
  if (entry.is_object()) {
    for (const std::string& key : entry.keys()) add_settings(entry[key], facts);
  } else if (entry.is_list() && entry.json().contains('{')) {
    for (const Entry& item : entry.items()) add_settings(item, facts);
  } else if (!entry.is_path()) {
    facts[entry.key_path()] = entry.json();
  } else if (is_regular_file(entry.path())) {
    facts["the file of " + entry.key_path()] = digest_of(entry.path());
  }
}

Facts parsed(const std::string& fingerprint) {
  Facts facts;
  std::istringstream lines(fingerprint);
  for (std::string name; std::getline(lines, name, '\t');) std::getline(lines, facts[name]);
  return facts;
}

}  // namespace

std::string fingerprint_of(const Entry& manifest, const Subject& subject) {
  Facts facts = subject.facts();
  for (const std::string& key : manifest.keys()) {
    if (!position_of(key, {"stop", "threads", "plugins", "sweep"}))
      add_settings(manifest[key], facts);
  }
  const Names used = subject.plugins();
  for (const Plugin& plugin : subject.registry().plugins()) {
    if (!position_of(record_of(plugin), used)) continue;
    facts[fmt::format("the {} plugin {}", name_of(plugin.kind), plugin.name)] =
        is_shipped(plugin) ? fmt::format("{}{}", version_mark, plugin.library.version)
                           : digest_of(plugin.library.file);
  }
  std::string text;
  for (const auto& [name, value] : facts) text += fmt::format("{}\t{}\n", name, value);
  return text;
}

bool has_file(const std::string& fingerprint, const std::filesystem::path& file) {
  return fingerprint.contains(digest_of(file));
}

void refuse_changes(const std::string& saved, const std::string& present) {
  const Facts before = parsed(saved);
  const Facts now = parsed(present);
  Names changes;
  for (const auto& [name, value] : before) {
    if (!now.contains(name)) {
      changes.push_back(name + " is gone");
    } else if (value.starts_with(digest_mark) && now.at(name).starts_with(version_mark)) {
      continue;  // The first release took the bytes of its own plugins too
    } else if (now.at(name) != value) {
      changes.push_back(value.starts_with(digest_mark)
                            ? name + " has changed"
                            : fmt::format("{} was {}, and is now {}", name, value, now.at(name)));
    }
  }
  for (const auto& [name, value] : now) {
    if (!before.contains(name)) changes.push_back(name + " is new");
  }
  if (changes.empty()) return;
  throw InputError(
      "this run cannot be resumed, since only \"stop\" may change:\n  {}\nTo start a new run from "
      "its weights, use \"start_from\". To resume another run, name its folder with --out.",
      fmt::join(changes, "\n  "));
}

}  // namespace scvhost
