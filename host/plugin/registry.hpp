#pragma once

#include <scv/abi.h>

#include <deque>
#include <filesystem>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "host/base/names.hpp"

namespace scvhost {

enum class Kind : std::uint32_t {
  equation = SCV_KIND_EQUATION,
  condition = SCV_KIND_CONDITION,
  activation = SCV_KIND_ACTIVATION,
  sampler = SCV_KIND_SAMPLER,
  function = SCV_KIND_FUNCTION,
  dataset = SCV_KIND_DATASET,
};

std::string_view name_of(Kind kind);
Kind kind_named(std::string_view name);

/// The keys of a block that the host reads, and that no plugin of the kind may declare.
Names host_keys(Kind kind, std::uint32_t flags);

struct Option {
  std::uint32_t type;
  std::string name, help;
  std::string fallback;  ///< JSON; empty if the option is required
};

struct Library {
  std::filesystem::path file;
  std::string version;
  std::shared_ptr<void> loaded;  ///< Keeps the code in memory
};

struct Plugin {
  Kind kind;
  std::uint32_t flags;
  std::string name, help;
  std::vector<Option> options;
  decltype(scv_declaration::run) run;
  void* data;
  std::size_t highest_derivative;  ///< Of a function
  Library library;

  bool has(std::uint32_t flag) const { return (flags & flag) != 0; }
};

/// "equation burgers 1.0.0"
std::string record_of(const Plugin& plugin);

/// `the equation "burgers" of /path/library.so`
std::string title_of(const Plugin& plugin);

/// The plugins of all loaded libraries.
class Registry {
 public:
  /// The plugins that were installed with the program, and those on SCV_PLUGIN_PATH.
  static Registry installed();

  /// Loads a library, or each one in a folder. A file that is already loaded is passed over.
  void load(const std::filesystem::path& path);

  const Plugin& find(Kind kind, std::string_view name) const;
  const std::deque<Plugin>& plugins() const { return plugins_; }

 private:
  void load_library(const std::filesystem::path& file);

  std::deque<Plugin> plugins_;
  std::set<std::filesystem::path> files_;
};

/// The folder above the running program's, which holds lib/ and share/.
std::filesystem::path installation_prefix();

}  // namespace scvhost
