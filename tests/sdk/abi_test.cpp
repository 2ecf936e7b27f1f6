// The compatibility promise. layout.c holds the offsets.
#include "host/plugin/versions.hpp"
#include "tests/sdk/workspace.hpp"

namespace scvhost {

/// A struct that has gained a member since version 1.
struct Grown {
  std::uint32_t size, first, later;
};

template <>
inline constexpr std::size_t first_size<Grown> = offsetof(Grown, later);

namespace {

using doctest::Contains;

TEST_CASE("the host reads and writes only as much of a struct as a plugin has") {
  Grown older{offsetof(Grown, later), 5, 77};
  CHECK(read_struct(&older).value().first == 5);
  CHECK(read_struct(&older).value().later == 0);
  write_struct(Grown{0, 6, 7}, &older);
  CHECK(older.size == offsetof(Grown, later));
  CHECK(older.first == 6);
  CHECK(older.later == 77);
  older.size = sizeof(Grown);
  CHECK(read_struct(&older).value().later == 77);
  older.size = 4;
  CHECK(!read_struct(&older));
}

TEST_CASE_FIXTURE(Workspace, "a plugin in C, built from the released header, solves a problem") {
  write("decay.json", R"j({"plugins": ["released.so"], "domain": {"t": [0, 1]},
    "equation": {"type": "decay", "rate": "twice(u)"},
    "conditions": [{"type": "initial", "values": {"u": 1}}],
    "reference": {"values": {"u": "1/(1 + 2*t)"}},
    "network": {"hidden": [6]}, "sampling": {"points": 64}, "stop": {"steps": 60}})j");
  succeeds(R"(cp "$FIXTURES/released.so" . && scvhost plugin check released.so)");
  CHECK(error_of_run("decay.json") < 1e-3);
}

TEST_CASE_FIXTURE(Workspace, "a library that cannot be used is named, with the reason") {
  write("text.so", "no library");
  for (const auto& [libraries, message] :
       std::initializer_list<std::pair<std::string, const char*>>{
           {"absent.so", "absent.so: No such file"},
           {"text.so", "text.so: it cannot be loaded as a shared library"},
           {R"("$FIXTURES/no_plugin.so")", "no_plugin.so: this library is not a plugin"},
           {R"("$FIXTURES/newer.so")",
            "newer.so: the plugin was built for ABI version 99, and this host has version 2"},
           {R"("$FIXTURES/short.so")",
            "short.so: its declare function failed: a declaration is incomplete"},
           {R"("$FIXTURES/built_in.so")",
            "built_in.so: its declare function failed: the function \"sin\" is built in"},
           {R"("$FIXTURES/released.so" --plugins "$FIXTURES/twin.so")",
            "twin.so: the equation \"decay\" is already given by " SCV_FIXTURES "/released.so"}}) {
    const Transcript refused = shell("scvhost plugin list --plugins " + libraries);
    CHECK(refused.status == 2);
    CHECK(refused.text() == Contains(message));
  }
}

TEST_CASE_FIXTURE(Workspace,
                  "what a plugin throws reaches the user, from the other libstdc++ ABI") {
  write("m.json", R"({"domain": {"x": [0, 1]}, "equation": "throws"})");
  const Transcript run = shell(R"(SCV_PLUGIN_PATH="$FIXTURES/faulty.so" scvhost run m.json)");
  CHECK(run.status == 2);
  CHECK(run.text() == Contains("m.json: equation: the equation \"throws\" of " SCV_FIXTURES
                               "/faulty.so failed: out of cheese"));
}

}  // namespace
}  // namespace scvhost
