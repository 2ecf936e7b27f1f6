// What a newcomer types: the commands that `plugin new` prints, and those of the tutorial.
#include <fmt/format.h>

#include "tests/sdk/workspace.hpp"

namespace scvhost {
namespace {

using doctest::Contains;

/// The next block in that language after `position`, which moves past it.
std::string code_block(const std::string& page, const std::string& language,
                       std::size_t& position) {
  const std::string fence = "```" + language + "\n";
  const std::size_t start = page.find(fence, position);
  REQUIRE(start != std::string::npos);
  position = page.find("```\n", start + fence.size());
  return page.substr(start + fence.size(), position - start - fence.size());
}

TEST_CASE("a new project of each kind builds, passes its tests and solves its problem") {
  for (const std::string kind : {"equation", "condition", "activation", "sampler", "function"}) {
    CAPTURE(kind);
    const Workspace workspace;
    // The name is a keyword of C++ and a target of CMake's own.
    const std::string name = kind == "equation" ? "test" : "class";
    const std::string printed =
        workspace.succeeds(fmt::format("scvhost plugin new {} {}", kind, name));
    // The user's shell has none of the tools that ./scv puts on PATH.
    workspace.succeeds("PATH=/usr/bin:/bin" + printed.substr(printed.find('\n')));
    CHECK(workspace.error_of_run(name + "/manifest.json") < 1e-3);
  }
}

TEST_CASE_FIXTURE(Workspace, "a new data set builds, passes its tests, and is generated once") {
  const std::string printed = succeeds("scvhost plugin new dataset ring");
  succeeds("export XDG_CACHE_HOME=$PWD/cache" + printed.substr(printed.find('\n')));
  const std::string generate = "scvhost generate ring/manifest.json --out ring.h5";
  CHECK(shell(generate + " --set dataset.samples=7").text() == Contains("7 of 7 samples"));
  const std::string written = text_of(folder / "ring.h5");
  CHECK(shell(generate).status == 2);
  CHECK(text_of(folder / "ring.h5") == written);
}

TEST_CASE_FIXTURE(Workspace, "generate leaves nothing if it cannot write, or is stopped") {
  write("m.json", R"({"dataset": "darcy"})");
  const std::string generate = "scvhost generate m.json --out a.h5";
  CHECK(shell("ulimit -f 1000; " + generate).text() == Contains("a.h5: cannot write"));
  CHECK(
      shell(generate + " & until [ -e .$!.a.h5 ]; do sleep 0.01; done; kill $!; wait $!").status ==
      143);
  CHECK(succeeds("find . -name '*.h5'").empty());
}

TEST_CASE_FIXTURE(Workspace, "plugin new writes nothing for a name that it cannot use") {
  succeeds("mkdir kept && echo mine > kept/manifest.json");
  for (const auto& [arguments, message] :
       std::initializer_list<std::pair<std::string, const char*>>{
           {"equation ../up", "starts with a letter"},
           {"equation 'a\"b'", "starts with a letter"},
           {"equation 'a${b}'", "starts with a letter"},
           {"equation ''", "starts with a letter"},
           {"equation burgers", "the name is taken"},
           {"function sin", "is built in"},
           {"function a-b", "cannot name a function"},
           {"equatoin heat", "Did you mean \"equation\"?"},
           {"equation kept", "exists already"}}) {
    const Transcript refused = shell("scvhost plugin new " + arguments);
    CHECK(refused.status == 2);
    CHECK(refused.text() == Contains(message));
  }
  CHECK(succeeds("ls; cat kept/*") == "kept\nmine\n");
}

TEST_CASE_FIXTURE(Workspace,
                  "the tutorial works as written, with the system's compiler if there is one") {
  const std::string page = text_of(SCV_SOURCE_DIR "/docs/plugins.md");
  std::size_t position = page.find("## Tutorial");
  write("fisher.cpp", code_block(page, "cpp", position));
  write("front.json", code_block(page, "json", position));
  succeeds("PATH=\"$PREFIX/bin:/usr/bin:$PATH\"\n" + code_block(page, "sh", position));
  CHECK(error_of_run("front.json") < 1e-3);
}

TEST_CASE_FIXTURE(Workspace, "pkg-config finds the headers" *
                                 doctest::skip(!std::filesystem::exists("/usr/bin/pkg-config"))) {
  write("empty.c", "#include <scv/abi.h>\n");
  succeeds(R"(export PKG_CONFIG_PATH="$PREFIX/lib/pkgconfig"
    eval "cc -std=c99 -pedantic -Werror -fsyntax-only $(pkg-config --cflags scv) empty.c")");
}

}  // namespace
}  // namespace scvhost
