#include <map>

#include "tests/sdk/workspace.hpp"

namespace scvhost {
namespace {

using doctest::Contains;

TEST_CASE_FIXTURE(Workspace, "plugin check finds each fault, and goes on to the next plugin") {
  // AddressSanitizer would put its own ending on the crash and on the exit.
  const Transcript check = shell(R"(export ASAN_OPTIONS=handle_segv=0:detect_leaks=0
    scvhost plugin check "$FIXTURES/faulty.so" --seconds 2)");
  CHECK(check.status == 1);
  CHECK(check.text() == Contains("ok     equation sound: 1 residual on x and t"));
  for (const auto& [plugin, finding] :
       std::map<std::string, const char*>{{"equation crashes", "it crashed: Segmentation fault"},
                                          {"equation exits", "it ended the process"},
                                          {"equation throws", "out of cheese"},
                                          {"equation throws_int", "not a std::exception"},
                                          {"equation drifts", "gave different results"},
                                          {"equation undeclared", "no declared option \"speed\""},
                                          {"equation bad_default", "fast: expected true or false"},
                                          {"equation silent", "no help text"},
                                          {"sampler hangs", "it hangs"},
                                          {"sampler unset", "unset or outside the unit cube"},
                                          {"sampler outside", "it has 1.5"},
                                          {"sampler stuck", "round 1 gives the same points"},
                                          {"sampler unseeded", "gave different results"},
                                          {"sampler undecided", "a choice is unset"},
                                          {"dataset blank", "a value of \"a\" is unset"},
                                          {"dataset constant", "samples 0 and 1 are the same"},
                                          {"dataset stateful", "gave different results"},
                                          {"dataset too_short", "no task on a trajectory of 3"},
                                          {"dataset huge", "the limit is 268435456"},
                                          {"activation partial", "not finite"},
                                          {"function wrong_slope", "its derivative by x, x is"},
                                          {"function picky", "too hot"}}) {
    const std::string heading = "FAILED " + plugin + ": ";
    const std::size_t start = check.out.find(heading);
    CAPTURE(heading);
    REQUIRE(start != std::string::npos);
    CHECK(doctest::String(check.out.substr(start, check.out.find('\n', start) - start)) ==
          Contains(finding));
  }
}

TEST_CASE_FIXTURE(Workspace, "plugin check reports a library that does not load") {
  const Transcript newer = shell(R"(scvhost plugin check "$FIXTURES/newer.so")");
  CHECK(newer.status == 1);
  CHECK(newer.text() == Contains("ABI version 99"));
  CHECK(shell("scvhost plugin check absent.so").status == 2);
}

TEST_CASE_FIXTURE(Workspace, "plugin check passes shipped plugins of each kind") {
  succeeds(R"(cd "$PREFIX/lib/scvhost/plugins"
    for name in equation_navier_stokes condition_periodic condition_robin activation_modrelu \
                sampler_halton sampler_rad function_bessel dataset_darcy dataset_shallow_water
    do scvhost plugin check $name.so --seconds 300; done
    scvhost plugin check equation_formula.so --set fields=u --set residuals=u_r --domain r)");
}

TEST_CASE_FIXTURE(Workspace, "plugin show gives the declarations, for each kind with the name") {
  const doctest::String formula = succeeds("scvhost plugin show formula");
  CHECK(formula == Contains("equation formula"));
  CHECK(formula == Contains("condition formula"));
  CHECK(formula == Contains("Names of the complex fields"));
  CHECK(shell("scvhost plugin show besselj").text() == Contains("function besselj(n, x)"));
  CHECK(shell("scvhost plugin show burger").text() == Contains("Did you mean \"burgers\"?"));
}

}  // namespace
}  // namespace scvhost
