// What the program says before any training.
#include <fmt/ranges.h>

#include "tests/cli/program.hpp"

namespace scvhost {
namespace {

using doctest::Contains;

/// AddressSanitizer maps terabytes, and cannot start under a cap on memory.
#ifdef __SANITIZE_ADDRESS__
constexpr bool is_sanitized = true;
#else
constexpr bool is_sanitized = false;
#endif

Exit under_cap(const Project& project, std::size_t bytes, const Names& settings) {
  Names words = project.command(wave, "out", settings);
  words.insert(words.begin(), {"prlimit", fmt::format("--data={}", bytes)});
  return Process(project.folder, words).wait();
}

TEST_CASE_FIXTURE(Project, "a bad manifest exits with 2, names the place, and leaves no folder") {
  const std::vector<std::pair<Names, const char*>> cases = {
      {{"netwrok.hidden=[4]"}, R"(m.json: netwrok: no key "netwrok". Did you mean "network"?)"},
      {{"conditions.0.on=xmax"},
       R"(m.json: conditions[0].on: no face "xmax". Did you mean "x_max"?)"},
      {{"equation.source=sin(x"}, "m.json: equation.source: "},
      {{"equation.source=log(x - 1)"}, "not finite at x = "},
      {{"network.activation=gelu"}, R"(Did you mean "cgelu"?)"},
      {{"network.type=real", "network.activation=modrelu"}, "and the network is real"},
      {{"network.type=real", "network.imaginary_residual=true"}, "no imaginary output"},
      {{"sampling.sampler=rad"}, R"(belongs under "adaptive")"},
      {{"train.0.type=lbgfs"}, R"(train[0].type: no optimizer "lbgfs". Did you mean "lbfgs"?)"},
      {{"train.0.lr=0.1"}, "train[0].lr: no key"},
      {{"stop.seconds=-1"}, "stop.seconds: expected a number that is not negative"},
      {{"precision=float16"}, "precision: "},
      {{"plugins=missing.so"}, "missing.so"},
      {{"reference.values.v=1"}, "reference.values.v: "},
      {{"reference.values.u=u"}, "reference.values.u: "},
      {{"start_from=nowhere"}, "no such file"}};
  for (const auto& [settings, message] : cases) {
    const Exit exit = attempt(wave, "out", settings);
    CHECK(exit.status == 2);
    CHECK(exit.log == Contains(message));
    CHECK(exit.out == "");
    CHECK(!exists(folder / "out"));
  }
  CHECK(scvhost({"run", "none.json"}).status == 2);
  CHECK(scvhost({"solve"}).status == 2);
  CHECK(scvhost({"--help"}).status == 0);
}

TEST_CASE_FIXTURE(Project, "limits: what is too large is refused, within 2 GB of data" *
                               doctest::skip(is_sanitized)) {
  std::string tangle = R"(define={"f0": "x*y")";
  for (int k = 1; k <= 60; ++k)
    tangle += fmt::format(R"j(, "f{0}": "sin(f{1})*tanh(f{1} + x)")j", k, k - 1);
  const std::vector<std::pair<Names, const char*>> cases = {
      {{tangle + "}", "equation.source=d(f60, x, x, x, x, x, x, x, x, y, y, y, y, y, y, y, y)",
        "domain.y=[0, 1]"},
       "over 500000 operations"},
      {{fmt::format("network.hidden={}", std::vector(65, 2))}, "give 1 to 64 widths"},
      {{"network.hidden=[5000]"}, "from 1 to 4096"},
      {{"network.hidden=[4096, 4096, 4096]"}, "the limit is 20000000"},
      {{"network.hidden=[1000, 1000]"}, "lm on "},
      {{"network.hidden=[1000, 1000]", "train=ssbroyden"}, "ssbroyden on "},
      {{"sampling.points=1e9"}, "from 1 to 20000000"},
      {{"sampling.points=2e7", "sampling.adaptive=rad", "sampling.adaptive.candidates=1000"},
       "candidates"},
      {{"sampling.points=2e7", "sampling.adaptive=null"}, "Use fewer points"},
      {{"sampling.points=4e4", "sampling.adaptive=rad", "sampling.adaptive.candidates=1000"},
       "fewer candidates"},
      {{"network.hidden=[3000, 3000]", "train=adam"}, "Use a smaller network"},
      {{"network.hidden=[4096]", "train=adam", "threads=64"}, "fewer threads"},
      {{"equation.source=sum(n, 1, 1e9, n)"}, "over 200000 characters"},
      {{"network.hidden=[100, 100]", "sampling.points=30000"}, "lm on "},
      {{"equation.source=" + std::string(100'001, '1')}, "100000"},
      {{"equation.source=" + std::string(201, '(') + "x" + std::string(201, ')')}, "200"},
      {{"equation.source=u_xxxxx"}, "order"}};
  for (const auto& [settings, message] : cases) {
    const Exit exit = under_cap(*this, 2'000'000'000, settings);
    CHECK(exit.status == 2);
    CHECK(exit.log == Contains(message));
  }
}

TEST_CASE_FIXTURE(Project, "limits: the most points that a cap lets through do fit under it" *
                               doctest::skip(is_sanitized)) {
  const auto with = [&](std::size_t points) {
    return under_cap(*this, 800'000'000,
                     {fmt::format("sampling.points={}", points), "network.hidden=[1]",
                      R"(train={"type": "adam", "steps": 2, "resample": 1})"});
  };
  std::size_t points = 1'000'000;
  Exit exit = with(points);
  REQUIRE(exit.log == Contains("Use fewer points"));
  while (exit.log == Contains("Use fewer points")) exit = with(points = points * 3 / 4);
  CHECK_MESSAGE(exit.status <= 1, exit.log);
  CHECK(points > 100'000);
}

TEST_CASE_FIXTURE(Project, "check shows the problem as understood, and trains nothing") {
  write("u.csv", "x,t,u\n1,0.5,0.25\n2,0.75,-3\n");
  const Exit exit = scvhost({"check", write("m.json", heat), "--set", "data.file=u.csv", "--set",
                             "conditions.0.points=17"});
  CHECK(exit.status == 0);
  for (const char* line :
       {"equation: 200 points inside", "u_t - u_xx = 0", "initial: 17 points at t = 0",
        "x_min  (-1)", "100%     dirichlet", "u - observed(u) = 0", "-3 to 0.25",
        "NOT MET, least of all at x = 2, t = 0.75"}) {
    CHECK(exit.out == Contains(line));
  }
  CHECK(!exists(folder / "runs"));
}

TEST_CASE_FIXTURE(Project,
                  "check finds a wrong sign on a hole, and reads both sides of an interface") {
  const auto is_met = [&](const std::string& manifest, const std::string& setting) {
    const Exit exit = scvhost({"check", manifest, "--set", setting});
    REQUIRE(exit.out == Contains("  met"));
    return exit.out != Contains("NOT MET");
  };
  const std::string hole = SCV_SOURCE_DIR "/manifests/helmholtz_hole.json";
  CHECK(is_met(hole, "conditions.1.values.u=-4*(x*exact_x + y*exact_y)"));
  CHECK(!is_met(hole, "conditions.1.values.u=4*(x*exact_x + y*exact_y)"));

  const std::string layers = write("layers.json", layered);
  CHECK(is_met(layers, "reference.values.u=x/k"));
  CHECK(is_met(layers, "reference.values.u=where(x < 0, x, x/4)"));
  CHECK(!is_met(layers, "reference.values.u=x"));
}

}  // namespace
}  // namespace scvhost
