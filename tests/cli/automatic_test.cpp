// What the host decides by itself: scales, windows, the verdict and the unknowns' errors.
#include <fmt/format.h>

#include <cmath>
#include <random>

#include "tests/cli/program.hpp"

namespace scvhost {
namespace {

using doctest::Contains;

/// A rod of length L, heated along it, with ends at 300 K.
const std::string heated_rod = R"json({
  "domain": {"x": [0, "L"]},
  "define": {"L": 0.02, "k": 40, "q": "2e3*k/L^2"},
  "equation": {"type": "formula", "fields": ["T"], "residuals": ["-k*T_xx = q*exp(x/L)"]},
  "conditions": [{"type": "dirichlet", "values": {"T": 300}}],
  "reference": {"values": {"T": "300 + 2e3*(1 - exp(x/L) + (exp(1) - 1)*x/L)"}}
})json";

const std::string decay = R"json({
  "domain": {"t": [0, 2]},
  "unknowns": {"k": {"guess": 1}},
  "equation": {"type": "formula", "fields": ["u"], "residuals": ["u_t = -k*u"]},
  "conditions": [{"type": "initial", "values": {"u": 1}}],
  "data": [{"file": "u.csv"}],
  "network": {"hidden": [4, 4]},
  "stop": {"steps": 60}
})json";

/// exp(-1.5 t), with normal noise.
std::string observations(double noise, unsigned seed) {
  std::mt19937 random(seed);
  std::normal_distribution<double> normal;
  std::string text = "t,u\n";
  for (int n = 1; n <= 40; ++n)
    text += fmt::format("{},{}\n", n / 20.0, std::exp(-1.5 * n / 20) + noise * normal(random));
  return text;
}

TEST_CASE_FIXTURE(Project, "a problem has the same error in metres and in millimetres") {
  const double in_metres = error_of(run(heated_rod, "m", {"stop.steps=10"}), "T");
  const double in_millimetres =
      error_of(run(heated_rod, "mm", {"stop.steps=10", "define.L=20", "define.k=0.04"}), "T");
  CHECK(in_metres < 1e-3);
  CHECK(in_millimetres / in_metres == doctest::Approx(1).epsilon(1e-3));
}

TEST_CASE_FIXTURE(Project, "a starved run exits with 1 and says why, and a finished one with 0") {
  const Exit starved = attempt(heated_rod, "starved", {"stop.steps=1"});
  REQUIRE(error_of(result("starved"), "T") > 1e-2);
  CHECK(starved.status == 1);
  CHECK(starved.out == Contains("the term \""));
  CHECK(starved.out == Contains(" at x = "));
  CHECK(starved.out == Contains("Raise stop.steps"));

  CHECK(attempt(heated_rod, "finished", {}).status == 0);
  CHECK(result("finished")["stop_reason"].text() == "converged");
  CHECK(error_of(result("finished"), "T") < 1e-7);
}

TEST_CASE_FIXTURE(Project,
                  "a long oscillation is solved in windows, and not trusted until the last") {
  const std::string spring = R"json({
    "domain": {"t": [0, 100]},
    "equation": {"type": "formula", "fields": ["u"], "residuals": ["u_tt + u = 0"]},
    "conditions": [{"type": "initial", "values": {"u": 1}, "rates": {"u": 0}}],
    "reference": {"values": {"u": "cos(t)"}}
  })json";
  CHECK(attempt(spring, "all", {}).status == 0);
  CHECK(result("all")["network"]["windows"].number() > 3);
  CHECK(error_of(result("all"), "u") < 1e-4);

  const Exit cut = attempt(spring, "cut", {"stop.steps=40"});
  CHECK(cut.status == 1);
  CHECK(cut.out == Contains("the windows reached only t = "));

  const Entry fixed = run(spring, "fixed", {"windows=4", R"(train=[{"type": "lm", "steps": 40}])"});
  CHECK(fixed["network"]["windows"].number() == 4);
}

TEST_CASE_FIXTURE(Project,
                  "an orbit that is lost as a whole starts again in windows, and resumes") {
  const std::string orbit = R"json({
    "domain": {"t": [0, 19]},
    "define": {"pull": "1/hypot(X, Y)^3"},
    "equation": {"type": "formula", "fields": ["X", "Y"],
                 "residuals": ["X_tt = -pull*X", "Y_tt = -pull*Y"]},
    "conditions": [{"type": "initial", "values": {"X": 1, "Y": 0}, "rates": {"X": 0, "Y": 1}}],
    "reference": {"values": {"X": "cos(t)"}}
  })json";
  const Entry whole = run(orbit, "whole");
  CHECK(whole["network"]["windows"].number() > 1);
  CHECK(error_of(whole, "X") < 1e-3);

  run(orbit, "parts", {fmt::format("stop.steps={}", steps_of(whole) - 20)});
  run(orbit, "parts", {}, resume);
  CHECK(weights("parts") == weights("whole"));

  run(orbit, "begun", {"stop.steps=10"});
  CHECK(run(orbit, "continued", {"start_from=begun"})["network"]["windows"].number() == 1);
}

TEST_CASE_FIXTURE(Project,
                  "a condition on the start and the sides holds on the sides of every window") {
  const Entry found = run(R"json({
    "domain": {"x": [0, 1], "t": [0, 2]},
    "equation": {"type": "formula", "fields": ["u"], "residuals": ["u_t + u_x = 0"]},
    "conditions": [{"type": "dirichlet", "on": ["x_min", "x_max", "t_min"], "values": {"u": "sin(2*(x - t))"}}],
    "reference": {"values": {"u": "sin(2*(x - t))"}},
    "network": {"hidden": [5, 5]}, "windows": 2, "train": [{"type": "lm", "steps": 40}]
  })json",
                          "out");
  CHECK(error_of(found, "u") < 1e-3);
}

TEST_CASE_FIXTURE(Project, "standard errors cover the truth on noisy replicates") {
  constexpr int replicates = 24;
  int covered = 0;
  double squares = 0;
  for (int seed = 0; seed < replicates; ++seed) {
    write("u.csv", observations(0.02, seed));
    const Entry found = run(decay, std::to_string(seed), {"stop={}"});
    const double z =
        (found["unknowns"]["k"].number() - 1.5) / found["standard_errors"]["k"].number();
    CHECK(found["status"].text() == "ok");
    covered += std::abs(z) < 2 ? 1 : 0;
    squares += z * z;
  }
  MESSAGE(covered, " of ", replicates, " within two standard errors; rms ",
          std::sqrt(squares / replicates));
  CHECK(covered >= 20);
  CHECK(std::sqrt(squares / replicates) == doctest::Approx(1).scale(0).epsilon(0.3));
}

TEST_CASE_FIXTURE(Project, "constants of which the data fix only the product are reported") {
  write("u.csv", observations(0, 0));
  CHECK(attempt(decay, "one", {}).status == 0);
  const Exit two = attempt(decay, "two", {"unknowns.m=2", "equation.residuals.0=u_t = -k*m*u"});
  CHECK(two.status == 1);
  CHECK(two.out == Contains("the data do not determine k"));
  CHECK(two.out == Contains("the data do not determine m"));
  CHECK(attempt(decay, "none", {"data=[]"}).out == Contains("the data do not determine k"));
}

TEST_CASE_FIXTURE(Project, "a run goes on after a trial step has left a table") {
  write("k.csv", "u,k\n-0.3,0.7\n0.5,1.5\n1.3,2.3\n");
  const Entry found = run(R"json({
    "domain": {"x": [0, 1]},
    "tables": {"k": {"file": "k.csv", "of": ["u"]}},
    "equation": {"type": "poisson", "conductivity": "k(u)"},
    "conditions": [{"type": "dirichlet", "values": {"u": "x"}}],
    "reference": {"values": {"u": "sqrt(1 + 3*x) - 1"}}
  })json",
                          "out", {"stop.steps=40"});
  CHECK(error_of(found, "u") < 1e-5);
}

}  // namespace
}  // namespace scvhost
