#include <fmt/ranges.h>
#include <unistd.h>

#include <boost/algorithm/string/replace.hpp>
#include <iostream>
#include <ranges>

#include "host/base/error.hpp"
#include "host/cli/plugin_commands.hpp"
#include "host/expr/callable.hpp"
#include "host/io/atomic_file.hpp"

namespace scvhost {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t longest_name = 64;
const std::string letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
const std::string digits = "0123456789";

/// The name goes into C++, CMake, JSON and a path, and must be plain text in each.
void check_name(Kind kind, const std::string& name) {
  if (name.find_first_of(letters) != 0 || name.size() > longest_name ||
      name.find_first_not_of(letters + digits + "_-") != name.npos) {
    throw InputError(
        "a plugin's name starts with a letter, and has at most {} letters, digits, underscores "
        "and hyphens.",
        longest_name);
  }
  if (kind == Kind::function) require_function_name(name);
  const Registry registry = Registry::installed();
  for (const Plugin& plugin : registry.plugins()) {
    if (plugin.kind == kind && plugin.name == name)
      throw InputError("the name is taken by {}.", title_of(plugin));
  }
}

std::string filled_in(const fs::path& file, const std::string& kind, const std::string& name) {
  std::string text = read_text(file);
  if (text.empty())
    throw PlacedError(file.string(), "this template is missing from the installation.");
  boost::replace_all(text, "@KIND@", kind);
  boost::replace_all(text, "@NAME@", name);
  return text;
}

std::string for_shell(const fs::path& path) {
  std::string text = path.string();
  if (text.find_first_not_of(letters + digits + "_-./+") == text.npos) return text;
  return "'" + boost::replace_all_copy(text, "'", "'\\''") + "'";
}

/// In full, since ./scv puts tools on PATH that the user's own shell may lack.
std::optional<std::string> find_tool(const std::string& name) {
  const char* const search_path = std::getenv("PATH");
  for (const auto part : std::views::split(std::string_view(search_path ? search_path : ""), ':')) {
    const fs::path file = fs::path(part.begin(), part.end()) / name;
    if (file.is_absolute() && access(file.c_str(), X_OK) == 0) return for_shell(file);
  }
  return std::nullopt;
}

Names next_commands(const std::string& name) {
  const fs::path prefix = installation_prefix();
  const std::string cmake = find_tool("cmake").value_or("cmake");
  std::string configure = fmt::format("{0} -S {1} -B {1}/build -DCMAKE_PREFIX_PATH={2}", cmake,
                                      name, for_shell(prefix));
  if (const auto compiler = find_tool("c++")) configure += " -DCMAKE_CXX_COMPILER=" + *compiler;
  if (const auto ninja = find_tool("ninja"))
    configure += " -G Ninja -DCMAKE_MAKE_PROGRAM=" + *ninja;
  return {configure, fmt::format("{} --build {}/build", cmake, name),
          fmt::format("{} --test-dir {}/build --output-on-failure",
                      find_tool("ctest").value_or("ctest"), name),
          fmt::format("{} run {}/manifest.json", for_shell(prefix / "bin" / "scvhost"), name)};
}

}  // namespace

ExitStatus plugin_new_command(const std::string& kind, const std::string& name) {
  check_name(kind_named(kind), name);
  const fs::path templates = installation_prefix() / "share" / "scvhost" / "templates";
  const std::map<std::string, std::string> files = {
      {"CMakeLists.txt", filled_in(templates / "CMakeLists.txt", kind, name)},
      {name + ".cpp", filled_in(templates / (kind + ".cpp"), kind, name)},
      {"manifest.json", filled_in(templates / (kind + ".json"), kind, name)}};
  if (exists(fs::symlink_status(name)) || !fs::create_directory(name))
    throw PlacedError(name, "this exists already. Choose another name, or work in another folder.");
  for (const auto& [file, text] : files) replace_text(fs::path(name) / file, text);
  std::cout << fmt::format(
      "Wrote {0}/{0}.cpp, a manifest and a CMake project. To build, test and run it:\n\n  {1}\n",
      name, fmt::join(next_commands(name), "\n  "));
  return done;
}

}  // namespace scvhost
