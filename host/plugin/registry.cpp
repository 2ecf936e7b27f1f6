#include "host/plugin/registry.hpp"

#include <algorithm>
#include <boost/dll/runtime_symbol_info.hpp>
#include <boost/dll/shared_library.hpp>
#include <cstdlib>
#include <ranges>

#include "host/plugin/context.hpp"
#include "host/plugin/versions.hpp"

namespace scvhost {
namespace {

namespace fs = std::filesystem;

/// In the order of their numbers, from 1.
const Names kind_names = {"equation", "condition", "activation", "sampler", "function", "dataset"};

std::shared_ptr<boost::dll::shared_library> open_library(const fs::path& file) {
  try {
    return std::make_shared<boost::dll::shared_library>(
        file, boost::dll::load_mode::rtld_now | boost::dll::load_mode::rtld_local);
  } catch (const std::system_error& error) {
    throw InputError("it cannot be loaded as a shared library: {}", error.what());
  }
}

scv_library entry_of(const boost::dll::shared_library& library) {
  if (!library.has("scv_entry")) {
    throw InputError("this library is not a plugin: it does not export scv_entry.");
  }
  const scv_library* entry = library.get<const scv_library*()>("scv_entry")();
  if (entry == nullptr) throw InputError("scv_entry returned null.");
  if (entry->abi_version == 0 || entry->abi_version > SCV_ABI_VERSION) {
    throw InputError(
        "the plugin was built for ABI version {}, and this host has version {}. Update scvhost, "
        "or rebuild the plugin with this host's SDK.",
        entry->abi_version, SCV_ABI_VERSION);
  }
  const std::optional<scv_library> whole = read_struct(entry);
  if (!whole || whole->declare == nullptr) {
    throw InputError("its scv_library is incomplete: set `size` and `declare`.");
  }
  return *whole;
}

}  // namespace

std::string_view name_of(Kind kind) {
  const auto number = static_cast<std::uint32_t>(kind);
  if (number == 0 || number > kind_names.size())
    throw InputError("this host knows no plugin kind {}.", number);
  return kind_names[number - 1];
}

Kind kind_named(std::string_view name) {
  return static_cast<Kind>(find_name("kind", name, kind_names) + 1);
}

std::string title_of(const Plugin& plugin) {
  return fmt::format("the {} \"{}\" of {}", name_of(plugin.kind), plugin.name,
                     plugin.library.file.string());
}

std::string record_of(const Plugin& plugin) {
  return fmt::format("{} {} {}", name_of(plugin.kind), plugin.name, plugin.library.version);
}

Names host_keys(Kind kind, std::uint32_t flags) {
  if (kind == Kind::equation || kind == Kind::condition) {
    return {"type", "name",  "weight", "points", "on",      "except",
            "at",   "where", "region", "scale",  "sampling"};
  }
  if (kind == Kind::dataset) {
    return {"type",  "samples", "seed",  "split",  "stride", "frames", "noise",
            "tests", "file",    "input", "output", "axes",   "grid",   "periodic"};
  }
  if (kind == Kind::function) return {};
  if ((flags & SCV_FLAG_ADAPTIVE) != 0) return {"type", "every", "candidates"};
  return {"type"};
}

fs::path installation_prefix() {
  return boost::dll::program_location().parent_path().parent_path();
}

Registry Registry::installed() {
  Registry registry;
  registry.load(installation_prefix() / "lib" / "scvhost" / "plugins");
  const char* const search_path = std::getenv("SCV_PLUGIN_PATH");
  for (const auto part : std::views::split(std::string_view(search_path ? search_path : ""), ':')) {
    // An empty part would mean the current folder to a shell. It never does here.
    if (!part.empty()) registry.load(std::string(part.begin(), part.end()));
  }
  return registry;
}

void Registry::load(const fs::path& path) {
  try {
    if (!fs::is_directory(path)) return load_library(fs::canonical(path));
    std::set<fs::path> files;
    for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
      if (entry.path().extension() == ".so") files.insert(fs::canonical(entry.path()));
    }
    for (const fs::path& file : files) load_library(file);
  } catch (const fs::filesystem_error& error) {
    throw InputError("no plugins can be read at {}: {}.", error.path1().string(),
                     error.code().message());
  }
}

void Registry::load_library(const fs::path& file) {
  if (!files_.insert(file).second) return;
  at_place(file.string(), [&] {
    const auto loaded = open_library(file);
    const scv_library entry = entry_of(*loaded);
    const Library library{file, std::string(view(entry.version)), loaded};
    scv_context context;
    context.finish("its declare function", [&] { return entry.declare(&host_table, &context); });
    for (Plugin& plugin : context.declared) {
      const auto twin = std::ranges::find_if(plugins_, [&](const Plugin& other) {
        return other.kind == plugin.kind && other.name == plugin.name;
      });
      if (twin != plugins_.end()) {
        throw InputError("the {} \"{}\" is already given by {}. Rename one of them.",
                         name_of(plugin.kind), plugin.name, twin->library.file.string());
      }
      plugin.library = library;
      plugins_.push_back(std::move(plugin));
    }
  });
}

const Plugin& Registry::find(Kind kind, std::string_view name) const {
  Names known;
  for (const Plugin& plugin : plugins_) {
    if (plugin.kind != kind) continue;
    if (plugin.name == name) return plugin;
    known.push_back(plugin.name);
  }
  throw InputError(R"({} For one of your own, list its library under "plugins".)",
                   no_such(name_of(kind), name, known));
}

}  // namespace scvhost
